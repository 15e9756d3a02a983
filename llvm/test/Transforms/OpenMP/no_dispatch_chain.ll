; RUN: opt -S -passes=openmp-opt < %s | FileCheck %s

; A call through an argument is left to the inliner where that is sure to run,
; and is specialized elsewhere.

target triple = "nvptx64"

; CHECK-LABEL: define internal void @fork_inlined(
; CHECK-NOT:     icmp
; CHECK:         call void %region()
; CHECK-NEXT:    ret void
define internal void @fork_inlined(ptr %region) alwaysinline {
  call void %region()
  ret void
}

; CHECK-LABEL: define internal void @fork_called(
; CHECK:         icmp eq ptr %region, @
define internal void @fork_called(ptr %region) {
  call void %region()
  ret void
}

define void @kernel() "kernel" {
  call void @fork_inlined(ptr @first)
  call void @fork_inlined(ptr @second)
  call void @fork_called(ptr @first)
  call void @fork_called(ptr @second)
  ret void
}

declare void @first()
declare void @second()

!llvm.module.flags = !{!0, !1}
!nvvm.annotations = !{!2}

!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
!2 = !{ptr @kernel, !"kernel", i32 1}
