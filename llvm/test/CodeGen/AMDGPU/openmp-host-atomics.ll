; At system scope, only the atomics of PCI express may reach global memory.

; RUN: llc < %s -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a \
; RUN:   | FileCheck %s --implicit-check-not=_atomic_

; CHECK-LABEL:   {{^}}system:
; CHECK-COUNT-9: flat_atomic_cmpswap
define void @system(ptr %p, i32 %x) {
  atomicrmw and ptr %p, i32 %x monotonic
  atomicrmw or ptr %p, i32 %x monotonic
  atomicrmw xor ptr %p, i32 %x monotonic
  atomicrmw min ptr %p, i32 %x monotonic
  atomicrmw max ptr %p, i32 %x monotonic
  atomicrmw umin ptr %p, i32 %x monotonic
  atomicrmw umax ptr %p, i32 %x monotonic
  atomicrmw uinc_wrap ptr %p, i32 %x monotonic
  atomicrmw udec_wrap ptr %p, i32 %x monotonic
  ret void
}

; CHECK-LABEL:   {{^}}bytes:
; CHECK-COUNT-3: global_atomic_cmpswap
define void @bytes(ptr addrspace(1) %p, i8 %x) {
  atomicrmw or ptr addrspace(1) %p, i8 %x monotonic
  atomicrmw and ptr addrspace(1) %p, i8 %x monotonic
  atomicrmw sub ptr addrspace(1) %p, i8 %x monotonic
  ret void
}

; CHECK-LABEL: {{^}}subtract:
; CHECK:       v_sub_u32
; CHECK:       flat_atomic_add
define void @subtract(ptr %p, i32 %x) {
  atomicrmw sub ptr %p, i32 %x monotonic
  ret void
}

; CHECK-LABEL: {{^}}near:
; CHECK:       flat_atomic_or
; CHECK:       ds_or
define void @near(ptr %p, ptr addrspace(3) %shared, i32 %x) {
  atomicrmw or ptr %p, i32 %x syncscope("agent") monotonic
  atomicrmw or ptr addrspace(3) %shared, i32 %x monotonic
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
