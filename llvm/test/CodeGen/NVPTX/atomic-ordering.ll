; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_70 -O0 | FileCheck %s --implicit-check-not=membar
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 -O2 | FileCheck %s --implicit-check-not=membar

; CHECK-LABEL: .func {{.*}}acquire(
; CHECK: ld.volatile.u32
; CHECK: membar.sys
define i32 @acquire(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  ret i32 %v
}

; CHECK-LABEL: .func {{.*}}release(
; CHECK: membar.sys
; CHECK: st.volatile.u8
define void @release(ptr %p) {
  store atomic i8 1, ptr %p release, align 1
  ret void
}

; CHECK-LABEL: .func {{.*}}sequential(
; CHECK: membar.sys
; CHECK: st.volatile.{{[fu]}}64
; CHECK: membar.sys
; CHECK: ld.volatile.{{[fu]}}64
; CHECK: membar.sys
define double @sequential(ptr %p, ptr %q, double %x) {
  store atomic double %x, ptr %p seq_cst, align 8
  %v = load atomic double, ptr %q seq_cst, align 8
  ret double %v
}

; CHECK-LABEL: .func {{.*}}fences(
; CHECK: membar.sys
define void @fences() {
  fence acq_rel
  fence syncscope("singlethread") seq_cst
  ret void
}

; CHECK-LABEL: .func {{.*}}updates(
; CHECK: atom.add.u32
; CHECK: membar.sys
; CHECK: atom.or.b32
; CHECK: atom.cas.b32
; CHECK: membar.sys
define void @updates(ptr %p) {
  %a = atomicrmw add ptr %p, i32 1 monotonic
  %b = atomicrmw or ptr %p, i32 1 release
  %c = cmpxchg ptr %p, i32 0, i32 1 monotonic acquire
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
