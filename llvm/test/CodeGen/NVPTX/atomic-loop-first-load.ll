; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 | FileCheck %s

; CHECK-LABEL: largest(
; CHECK:       ld.volatile.f64
; CHECK:       atom.cas.b64
define void @largest(ptr %p, double %x) {
  atomicrmw fmax ptr %p, double %x monotonic
  ret void
}

; CHECK-LABEL: swap_byte(
; CHECK:       ld.volatile.u32
; CHECK:       atom.cas.b32
define void @swap_byte(ptr %p, i8 %old, i8 %new) {
  cmpxchg ptr %p, i8 %old, i8 %new monotonic monotonic
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
