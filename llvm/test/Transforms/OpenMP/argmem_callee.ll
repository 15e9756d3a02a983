; Constant propagation makes the callee's access one to a global, which its
; attribute rules out. The first call then seemed to access nothing.

; RUN: opt -S -passes=openmp-opt < %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

@lock = global i32 0

; CHECK-LABEL: define {{.*}} @kernel(
; CHECK-COUNT-2: call void @unlock(
define amdgpu_kernel void @kernel() "kernel" {
  call void @unlock(ptr @lock)
  call void @unlock(ptr @lock)
  ret void
}

define internal void @unlock(ptr %word) nounwind willreturn memory(argmem: readwrite) {
  %old = atomicrmw xchg ptr %word, i32 0 acq_rel
  ret void
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
