; RUN: opt -S -passes=openmp-reductions -pass-remarks=openmp-opt %s 2>%t \
; RUN:   | FileCheck %s --implicit-check-not='@__omp_reduction_{{begin|item|end}}'
; RUN: FileCheck %s --check-prefix=REMARK --input-file=%t

; Each function has one parallel construct with one item of i32. The item's
; third operand is its length, and the sixth its operator: 1 is +, and 3 is max.

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; REMARK-DAG: Reduction of 'scalar' uses registers.
; CHECK-LABEL: define void @scalar(
; CHECK:       call i32 @__kmpc_gpu_shuffle_down(
define void @scalar(ptr %original, i64 %k, i32 %x) {
entry:
  %construct = call ptr (...) @__omp_reduction_begin(i32 3, i32 0, i1 false)
  %h = call ptr (...) @__omp_reduction_item(ptr %construct, ptr %original, i64 1, i64 4, i64 4, i32 1, i32 1, i1 true, ptr @initialize, i1 false, ptr @combine, ptr null, i32 0), !omp.text !{!"scalar"}
  store i32 %x, ptr %h
  call void (...) @__omp_reduction_end(ptr %construct)
  ret void
}

; The same computation on the identity gives the atomic's operand.
; REMARK-DAG: Reduction of 'subtracts' uses atomics in shared memory.
; CHECK-LABEL: define void @subtracts(
; CHECK:       %new = sub i32 0, %x
; CHECK:       atomicrmw add ptr %e, i32 %new monotonic
define void @subtracts(ptr %original, i64 %k, i32 %x) {
entry:
  %construct = call ptr (...) @__omp_reduction_begin(i32 3, i32 0, i1 false)
  %h = call ptr (...) @__omp_reduction_item(ptr %construct, ptr %original, i64 100, i64 4, i64 4, i32 1, i32 1, i1 true, ptr @initialize, i1 false, ptr @combine, ptr null, i32 0), !omp.text !{!"subtracts"}
  %e = getelementptr i32, ptr %h, i64 %k
  %old = load i32, ptr %e
  %new = sub nsw i32 %old, %x
  store i32 %new, ptr %e
  call void (...) @__omp_reduction_end(ptr %construct)
  ret void
}

; REMARK-DAG: Reduction of 'through_helper' uses atomics on the original.
; CHECK-LABEL: define void @through_helper(
; CHECK-NOT:   call void @count
; CHECK:       atomicrmw add
define void @through_helper(ptr %original, i64 %k, i32 %x) {
entry:
  %construct = call ptr (...) @__omp_reduction_begin(i32 3, i32 0, i1 false)
  %h = call ptr (...) @__omp_reduction_item(ptr %construct, ptr %original, i64 2000000, i64 4, i64 4, i32 1, i32 1, i1 true, ptr @initialize, i1 false, ptr @combine, ptr null, i32 0), !omp.text !{!"through_helper"}
  call void @count(ptr %h, i64 %k, i32 %x)
  call void (...) @__omp_reduction_end(ptr %construct)
  ret void
}

; REMARK-DAG: Reduction of 'branches' uses atomics in shared memory.
; CHECK-LABEL: define void @branches(
; CHECK:       atomicrmw max ptr %e, i32 %x monotonic
define void @branches(ptr %original, i64 %k, i32 %x) {
entry:
  %construct = call ptr (...) @__omp_reduction_begin(i32 3, i32 0, i1 false)
  %h = call ptr (...) @__omp_reduction_item(ptr %construct, ptr %original, i64 100, i64 4, i64 4, i32 3, i32 1, i1 true, ptr @initialize, i1 false, ptr @combine, ptr null, i32 0), !omp.text !{!"branches"}
  %e = getelementptr i32, ptr %h, i64 %k
  %old = load i32, ptr %e
  %wins = icmp sgt i32 %x, %old
  br i1 %wins, label %update, label %done
update:
  store i32 %x, ptr %e
  br label %done
done:
  call void (...) @__omp_reduction_end(ptr %construct)
  ret void
}

; REMARK-DAG: Reduction of 'branch_has_effect' uses a copy on each thread's stack
; CHECK-LABEL: define void @branch_has_effect(
; CHECK-NOT:   atomicrmw
define void @branch_has_effect(ptr %original, i64 %k, i32 %x, ptr %where) {
entry:
  %construct = call ptr (...) @__omp_reduction_begin(i32 3, i32 0, i1 false)
  %h = call ptr (...) @__omp_reduction_item(ptr %construct, ptr %original, i64 100, i64 4, i64 4, i32 3, i32 1, i1 true, ptr @initialize, i1 false, ptr @combine, ptr null, i32 0), !omp.text !{!"branch_has_effect"}
  %e = getelementptr i32, ptr %h, i64 %k
  %old = load i32, ptr %e
  %wins = icmp sgt i32 %x, %old
  br i1 %wins, label %update, label %done
update:
  store i32 %x, ptr %e
  store i64 %k, ptr %where
  br label %done
done:
  call void (...) @__omp_reduction_end(ptr %construct)
  ret void
}

; REMARK-DAG: Reduction of 'doubles' uses a copy on each thread's stack
; CHECK-LABEL: define void @doubles(
; CHECK-NOT:   atomicrmw
define void @doubles(ptr %original, i64 %k, i32 %x) {
entry:
  %construct = call ptr (...) @__omp_reduction_begin(i32 3, i32 0, i1 false)
  %h = call ptr (...) @__omp_reduction_item(ptr %construct, ptr %original, i64 100, i64 4, i64 4, i32 1, i32 1, i1 true, ptr @initialize, i1 false, ptr @combine, ptr null, i32 0), !omp.text !{!"doubles"}
  %e = getelementptr i32, ptr %h, i64 %k
  %old = load i32, ptr %e
  %new = add i32 %old, %old
  store i32 %new, ptr %e
  call void (...) @__omp_reduction_end(ptr %construct)
  ret void
}

; REMARK-DAG: Reduction of 'moves' uses a copy on each thread's stack
; CHECK-LABEL: define void @moves(
; CHECK-NOT:   atomicrmw
define void @moves(ptr %original, i64 %k, i32 %x) {
entry:
  %construct = call ptr (...) @__omp_reduction_begin(i32 3, i32 0, i1 false)
  %h = call ptr (...) @__omp_reduction_item(ptr %construct, ptr %original, i64 100, i64 4, i64 4, i32 1, i32 1, i1 true, ptr @initialize, i1 false, ptr @combine, ptr null, i32 0), !omp.text !{!"moves"}
  %e = getelementptr i32, ptr %h, i64 %k
  %old = load i32, ptr %h
  %new = add i32 %old, %x
  store i32 %new, ptr %e
  call void (...) @__omp_reduction_end(ptr %construct)
  ret void
}

; Threads without a copy skip the construct's code.
; REMARK-DAG: Reduction of 'escapes' uses a copy for each thread in global memory
; CHECK-LABEL: define void @escapes(
; CHECK:       call i64 @__kmpc_gpu_count_copies(
; CHECK:       call void @__kmpc_gpu_narrow_region(
; CHECK:       call void @unknown(
; CHECK:       call void @__kmpc_gpu_widen_region(
define void @escapes(ptr %original, i64 %k, i32 %x) {
entry:
  %construct = call ptr (...) @__omp_reduction_begin(i32 3, i32 0, i1 false)
  %h = call ptr (...) @__omp_reduction_item(ptr %construct, ptr %original, i64 2000000, i64 4, i64 4, i32 1, i32 1, i1 true, ptr @initialize, i1 false, ptr @combine, ptr null, i32 0), !omp.text !{!"escapes"}
  %takes = call i1 (...) @__omp_reduction_takes_part(ptr %construct)
  br i1 %takes, label %body, label %done
body:
  call void @unknown(ptr %h)
  br label %done
done:
  call void (...) @__omp_reduction_end(ptr %construct)
  ret void
}

define void @count(ptr %h, i64 %k, i32 %x) {
  %e = getelementptr i32, ptr %h, i64 %k
  %old = load i32, ptr %e
  %new = add i32 %old, %x
  store i32 %new, ptr %e
  ret void
}

declare void @unknown(ptr)
declare void @initialize(ptr, ptr)
declare void @combine(ptr, ptr)
declare ptr @__omp_reduction_begin(...)
declare ptr @__omp_reduction_item(...)
declare i1 @__omp_reduction_takes_part(...)
declare void @__omp_reduction_end(...)
