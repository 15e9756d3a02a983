; RUN: opt -S -passes=openmp-opt < %s | FileCheck %s

; The optimizer may remove parameters of the runtime's fork, and leave its name.
; Such a call has no region or wrapper where the declared one has them.

target triple = "nvptx64"

%Configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
%Environment = type { %Configuration, ptr, ptr }

@made_spmd_kernel_environment = constant %Environment {
  %Configuration { i8 0, i8 0, i8 3, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0 },
  ptr null, ptr null }

; CHECK-LABEL: define void @made_spmd(
; CHECK:         call void @__kmpc_parallel_51(i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr @wrapper, ptr %args, i64 1)
define void @made_spmd(ptr %args) {
  call void @__kmpc_parallel_51(i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr @wrapper, ptr %args, i64 1)
  ret void
}

define weak void @__kmpc_parallel_51(i32, i32, i32, i32, ptr, ptr, ptr, i64) {
  ret void
}

declare void @region(ptr, ptr, ptr)
declare void @wrapper(i16, i32)

!llvm.module.flags = !{!0, !1}

!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
