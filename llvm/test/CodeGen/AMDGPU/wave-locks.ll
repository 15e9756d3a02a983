; RUN: opt < %s -mtriple=amdgcn-amd-amdhsa -passes=amdgpu-wave-locks -S | FileCheck %s

declare void @omp_set_lock(ptr)
declare void @omp_unset_lock(ptr)

define void @take(ptr %lock) noinline {
  call void @omp_set_lock(ptr %lock)
  ret void
}

; CHECK-LABEL: define i32 @section(
; CHECK:       call i64 @llvm.amdgcn.ballot.i64(i1 true)
; CHECK:       lock.turn:
; CHECK:       call void @omp_set_lock(
; CHECK:       load i32, ptr %count
; CHECK:       call void @omp_unset_lock(
; CHECK:       lock.next:
; CHECK:       call void @llvm.amdgcn.wave.barrier()
; CHECK:       br i1 {{.*}}, label %lock.turn, label %lock.done
; CHECK:       mul i32
define i32 @section(ptr %lock, ptr %count) {
  call void @take(ptr %lock)
  %old = load i32, ptr %count
  call void @omp_unset_lock(ptr %lock)
  %twice = mul i32 %old, 2
  ret i32 %twice
}

; CHECK-LABEL: define void @with_barrier(
; CHECK-NOT:   ballot
; CHECK:       ret void
define void @with_barrier(ptr %lock) {
  call void @omp_set_lock(ptr %lock)
  call void @llvm.amdgcn.s.barrier()
  call void @omp_unset_lock(ptr %lock)
  ret void
}
