; RUN: opt -S -passes=openmp-opt < %s | FileCheck %s

; s_barrier orders no memory by itself, so one that stays needs both its fences.

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: define void @exchange(
; CHECK:         store
; CHECK-NEXT:    fence syncscope("workgroup") release
; CHECK-NEXT:    call void @llvm.amdgcn.s.barrier()
; CHECK-NEXT:    fence syncscope("workgroup") acquire
; CHECK-NEXT:    load
define void @exchange(ptr %mine, ptr %theirs) "kernel" {
  store i32 1, ptr %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier() "llvm.assume"="ompx_aligned_barrier"
  fence syncscope("workgroup") acquire
  %value = load i32, ptr %theirs
  store i32 %value, ptr %mine
  ret void
}

; CHECK-LABEL: define void @nothing_to_acquire(
; CHECK-NEXT:    store
; CHECK-NEXT:    ret void
define void @nothing_to_acquire(ptr %mine) "kernel" {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier() "llvm.assume"="ompx_aligned_barrier"
  fence syncscope("workgroup") acquire
  store i32 1, ptr %mine
  ret void
}

; The barrier releases nothing to other teams.
; CHECK-LABEL: define void @unlock(
; CHECK:         fence syncscope("agent") release
define void @unlock(ptr %mine, ptr %lock) "kernel" {
  store i32 1, ptr %mine
  call void @llvm.amdgcn.s.barrier() "llvm.assume"="ompx_aligned_barrier"
  fence syncscope("agent") release
  store atomic i32 0, ptr %lock syncscope("agent") monotonic, align 4
  ret void
}

!llvm.module.flags = !{!0, !1}
!nvvm.annotations = !{!2, !3, !4}

!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
!2 = !{ptr @exchange, !"kernel", i32 1}
!3 = !{ptr @nothing_to_acquire, !"kernel", i32 1}
!4 = !{ptr @unlock, !"kernel", i32 1}
