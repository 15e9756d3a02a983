; RUN: opt -S -passes=openmp-reproducible-sums -mtriple=nvptx64-nvidia-cuda %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,GPU
; RUN: opt -S -passes=openmp-reproducible-sums -mtriple=x86_64-unknown-linux-gnu %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,HOST --implicit-check-not=@__omp_reduction

; Each addition has its term, and a product is rounded first.
; CHECK-LABEL: define void @terms(
; GPU:         @__omp_reduction_item(ptr %construct, ptr %original, i64 1, i64 88, i64 8,
; CHECK:       [[PRODUCT:%.*]] = fmul double %a, %b
; CHECK:       [[NEGATED:%.*]] = fneg double %c
; CHECK:       call void @__omp_sum.add_term(ptr [[SUM:%.*]], double [[PRODUCT]])
; CHECK-NEXT:  call void @__omp_sum.add_term(ptr [[SUM]], double [[NEGATED]])
; HOST:        call i32 @__kmpc_reduce_to_primary(
; HOST:        call void @__omp_sum.finish.double(ptr %original,
define void @terms(ptr %original, double %a, double %b, double %c) {
  %construct = call ptr (...) @__omp_reduction_begin(i32 3, i32 0, i1 false)
  %s = call ptr (...) @__omp_reduction_item(ptr %construct, ptr %original, i64 1, i64 8, i64 8, i32 1, i32 3, i1 true, ptr null, i1 false, ptr null, ptr null, double 0.0) "omp-sum"="numbers"
  %old = load double, ptr %s
  %first = call double @llvm.fmuladd.f64(double %a, double %b, double %old)
  %new = fsub contract double %first, %c
  store double %new, ptr %s
  call void (...) @__omp_reduction_end(ptr %construct)
  ret void
}

; A complex float in an integer, of which only the second part changes.
; CHECK-LABEL: define void @packed(
; CHECK:       [[TERM:%.*]] = fpext float %x to double
; CHECK:       [[SECOND:%.*]] = getelementptr i8, ptr %{{.*}}, i64 88
; CHECK-NEXT:  call void @__omp_sum.add_term(ptr [[SECOND]], double [[TERM]])
; CHECK-NOT:   @__omp_sum.add_term
define void @packed(ptr %original, float %x) {
  %construct = call ptr (...) @__omp_reduction_begin(i32 3, i32 0, i1 false)
  %z = call ptr (...) @__omp_reduction_item(ptr %construct, ptr %original, i64 2, i64 4, i64 4, i32 1, i32 3, i1 true, ptr null, i1 false, ptr null, ptr null, float 0.0) "omp-sum"="numbers"
  %both = load i64, ptr %z
  %shifted = lshr i64 %both, 32
  %bits = trunc i64 %shifted to i32
  %old = bitcast i32 %bits to float
  %new = fadd float %x, %old
  %new.bits = bitcast float %new to i32
  %wide = zext i32 %new.bits to i64
  %high = shl i64 %wide, 32
  %low = and i64 %both, 4294967295
  %result = or i64 %high, %low
  store i64 %result, ptr %z
  call void (...) @__omp_reduction_end(ptr %construct)
  ret void
}

; The inner item is small, and gets the accumulators that the outer one needs. An
; offset grows with the elements.
; CHECK-LABEL: define void @nest(
; GPU:         @__omp_reduction_item(ptr %outer, ptr %original, i64 %n, i64 56,
; HOST:        call ptr @calloc(
; CHECK:       [[BYTES:%.*]] = mul i64 %k, 8
; GPU:         mul i64 [[BYTES]], 7
; HOST:        mul i64 [[BYTES]], 11
; GPU:         @__omp_reduction_item(ptr %inner, ptr "omp-inner-sum" %{{.*}}, i64 1, i64 56,
; GPU:         call void @__omp_sum.add_term_to_shared(ptr %{{.*}}, double %x)
; HOST:        call void @__omp_sum.add_total(
; HOST:        call void @__omp_sum.finish.double(
define void @nest(ptr %original, i64 %n, i64 %k, double %x) {
  %outer = call ptr (...) @__omp_reduction_begin(i32 3, i32 0, i1 false)
  %h = call ptr (...) @__omp_reduction_item(ptr %outer, ptr %original, i64 %n, i64 8, i64 8, i32 1, i32 3, i1 true, ptr null, i1 false, ptr null, ptr null, double 0.0) "omp-sum"="numbers"
  %element = getelementptr double, ptr %h, i64 %k
  %inner = call ptr (...) @__omp_reduction_begin(i32 3, i32 0, i1 false)
  %s = call ptr (...) @__omp_reduction_item(ptr %inner, ptr %element, i64 1, i64 8, i64 8, i32 1, i32 3, i1 true, ptr null, i1 false, ptr null, ptr null, double 0.0) "omp-sum"="numbers"
  %old = load double, ptr %s
  %new = fadd double %old, %x
  store double %new, ptr %s
  call void (...) @__omp_reduction_end(ptr %inner)
  call void (...) @__omp_reduction_end(ptr %outer)
  ret void
}

; A term may come from any function. Only the source's own fma stays.
; CHECK-LABEL: define double @elsewhere(
; CHECK-NEXT:  fmul double
; CHECK-NEXT:  fadd double
; CHECK-NEXT:  fmul double
; CHECK-NEXT:  call double @llvm.fma.f64(
define double @elsewhere(double %a, double %b) {
  %allowed = call double @llvm.fmuladd.f64(double %a, double %b, double %a)
  %product = fmul contract double %allowed, %b
  %asked = call double @llvm.fma.f64(double %product, double %b, double %a)
  ret double %asked
}

declare ptr @__omp_reduction_begin(...)
declare ptr @__omp_reduction_item(...)
declare void @__omp_reduction_end(...)
