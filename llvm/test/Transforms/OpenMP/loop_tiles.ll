; RUN: opt -S -passes=openmp-loop-tiles %s | FileCheck %s --implicit-check-not=@__omp_tile
; RUN: opt -S -passes=openmp-loop-tiles -openmp-tile-bytes=16 %s | FileCheck %s --check-prefix=SMALL

target triple = "nvptx64-nvidia-cuda"

@consecutive_kernel_environment = constant i8 0

; The host runtime learns the size of a kernel's tiles.
; CHECK: @consecutive_iterations_per_thread = {{.*}}constant i32 8
; SMALL: @consecutive_iterations_per_thread = {{.*}}constant i32 2

declare i64 @__omp_tile_size(i64) memory(none) nounwind willreturn
declare i64 @__omp_tile_iteration(i64, i64, i64, i64, i64, i64, i64) memory(none) nounwind willreturn

; Eight doubles come in four wide loads, or singly if they are not aligned.
; CHECK-LABEL: define double @consecutive(
; CHECK-COUNT-4: load <2 x double>, ptr {{.*}}, align 16
; CHECK-COUNT-8: load double, ptr {{.*}}, align 8
; CHECK-NOT:     load
; CHECK-COUNT-8: fadd double
define double @consecutive(ptr %x, i64 %base, i64 %lane, i64 %n) "kernel" {
entry:
  %size = call i64 @__omp_tile_size(i64 0)
  br label %loop
loop:
  %item = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %new, %loop ]
  %i = call i64 @__omp_tile_iteration(i64 %base, i64 %item, i64 %lane, i64 32, i64 %n, i64 32, i64 0)
  %address = getelementptr inbounds double, ptr %x, i64 %i
  %value = load double, ptr %address, align 8
  %new = fadd double %sum, %value
  %next = add nuw i64 %item, 1
  %more = icmp ult i64 %next, %size
  br i1 %more, label %loop, label %exit
exit:
  ret double %new
}

; Every third element: the loads are made ahead, one by one.
; CHECK-LABEL: define double @strided(
; CHECK-NOT:     load <
; CHECK-COUNT-8: load double
; CHECK-COUNT-8: fadd double
define double @strided(ptr %x, i64 %base, i64 %lane, i64 %n) {
entry:
  %size = call i64 @__omp_tile_size(i64 0)
  br label %loop
loop:
  %item = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %new, %loop ]
  %i = call i64 @__omp_tile_iteration(i64 %base, i64 %item, i64 %lane, i64 32, i64 %n, i64 32, i64 0)
  %address = getelementptr inbounds [3 x double], ptr %x, i64 %i
  %value = load double, ptr %address, align 8
  %new = fadd double %sum, %value
  %next = add nuw i64 %item, 1
  %more = icmp ult i64 %next, %size
  br i1 %more, label %loop, label %exit
exit:
  ret double %new
}

; The arrays must be disjoint or the same. Otherwise a copy of the loop runs.
; CHECK-LABEL: define void @may_overlap(
; CHECK-COUNT-2: icmp ule i64
; CHECK:         icmp eq i64
; CHECK:         loop.single:
; CHECK:         load double
; CHECK:         store double
; CHECK-COUNT-2: load <2 x double>
; CHECK-COUNT-2: store <2 x double>
define void @may_overlap(ptr %x, ptr %y, i64 %base, i64 %lane, i64 %n) {
entry:
  %size = call i64 @__omp_tile_size(i64 0)
  br label %loop
loop:
  %item = phi i64 [ 0, %entry ], [ %next, %loop ]
  %i = call i64 @__omp_tile_iteration(i64 %base, i64 %item, i64 %lane, i64 32, i64 %n, i64 32, i64 0)
  %from = getelementptr inbounds double, ptr %x, i64 %i
  %value = load double, ptr %from, align 8
  %to = getelementptr inbounds double, ptr %y, i64 %i
  store double %value, ptr %to, align 8
  %next = add nuw i64 %item, 1
  %more = icmp ult i64 %next, %size
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: define void @cannot_overlap(
; CHECK-NOT:     loop.single
; CHECK-COUNT-2: load <2 x double>
; CHECK-COUNT-2: store <2 x double>
define void @cannot_overlap(ptr noalias %x, ptr noalias %y, i64 %base, i64 %lane, i64 %n) {
entry:
  %size = call i64 @__omp_tile_size(i64 0)
  br label %loop
loop:
  %item = phi i64 [ 0, %entry ], [ %next, %loop ]
  %i = call i64 @__omp_tile_iteration(i64 %base, i64 %item, i64 %lane, i64 32, i64 %n, i64 32, i64 0)
  %from = getelementptr inbounds double, ptr %x, i64 %i
  %value = load double, ptr %from, align 8
  %to = getelementptr inbounds double, ptr %y, i64 %i
  store double %value, ptr %to, align 8
  %next = add nuw i64 %item, 1
  %more = icmp ult i64 %next, %size
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Without adjacent items, the loads are made ahead and the stores stay.
; CHECK-LABEL: define void @single_iterations(
; CHECK-COUNT-8: load double
; CHECK-COUNT-8: store double
define void @single_iterations(ptr noalias %x, ptr noalias %y, i64 %base, i64 %lane, i64 %n) {
entry:
  %size = call i64 @__omp_tile_size(i64 0)
  br label %loop
loop:
  %item = phi i64 [ 0, %entry ], [ %next, %loop ]
  %i = call i64 @__omp_tile_iteration(i64 %base, i64 %item, i64 %lane, i64 32, i64 %n, i64 1, i64 0)
  %from = getelementptr inbounds double, ptr %x, i64 %i
  %value = load double, ptr %from, align 8
  %to = getelementptr inbounds double, ptr %y, i64 %i
  store double %value, ptr %to, align 8
  %next = add nuw i64 %item, 1
  %more = icmp ult i64 %next, %size
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; An iteration stores what a later one loads, so the size is one.
; CHECK-LABEL: define void @recurrence(
; CHECK:     load double
; CHECK-NOT: load
; CHECK:     icmp ult i64 %next, 1
define void @recurrence(ptr %x, i64 %base, i64 %lane, i64 %n) {
entry:
  %size = call i64 @__omp_tile_size(i64 0)
  br label %loop
loop:
  %item = phi i64 [ 0, %entry ], [ %next, %loop ]
  %i = call i64 @__omp_tile_iteration(i64 %base, i64 %item, i64 %lane, i64 32, i64 %n, i64 32, i64 0)
  %y = getelementptr inbounds double, ptr %x, i64 32
  %from = getelementptr inbounds double, ptr %x, i64 %i
  %value = load double, ptr %from, align 8
  %to = getelementptr inbounds double, ptr %y, i64 %i
  store double %value, ptr %to, align 8
  %next = add nuw i64 %item, 1
  %more = icmp ult i64 %next, %size
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: define void @divides(
; CHECK:         loop.single:
; CHECK:         sdiv i64
; CHECK:         udiv i64
; CHECK-COUNT-2: call i32 @llvm.nvvm.mulhi.ui
define void @divides(ptr %y, i64 %columns, i64 %base, i64 %lane, i64 %n) {
entry:
  %size = call i64 @__omp_tile_size(i64 0)
  br label %loop
loop:
  %item = phi i64 [ 0, %entry ], [ %next, %loop ]
  %i = call i64 @__omp_tile_iteration(i64 %base, i64 %item, i64 %lane, i64 32, i64 %n, i64 32, i64 0)
  %row = sdiv i64 %i, %columns
  %to = getelementptr inbounds double, ptr %y, i64 %row
  store double 0.0, ptr %to, align 8
  %next = add nuw i64 %item, 1
  %more = icmp ult i64 %next, %size
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
