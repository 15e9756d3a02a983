; RUN: opt -S -passes=openmp-opt < %s | FileCheck %s

; The runtime gets a region of the type that it calls, and no wrapper from a
; kernel that was made SPMD.

target triple = "nvptx64"

%Configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
%Environment = type { %Configuration, ptr, ptr }

@made_spmd_kernel_environment = constant %Environment {
  %Configuration { i8 0, i8 0, i8 3, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0 },
  ptr null, ptr null }

; CHECK-LABEL: define void @takes_integer(
; CHECK:         call void @__kmpc_parallel_51({{.*}}, ptr @by_value_adapter, ptr @wrapper,
define void @takes_integer(ptr %args) {
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @by_value, ptr @wrapper, ptr %args, i64 1)
  ret void
}

; CHECK-LABEL: define void @made_spmd(
; CHECK:         call void @__kmpc_parallel_51({{.*}}, ptr @by_reference, ptr null,
define void @made_spmd(ptr %args) {
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @by_reference, ptr @wrapper, ptr %args, i64 1)
  ret void
}

define weak void @__kmpc_parallel_51(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64) {
  ret void
}

declare void @by_value(ptr, ptr, i64)
declare void @by_reference(ptr, ptr, ptr)
declare void @wrapper(i16, i32)

; CHECK-LABEL: define internal void @by_value_adapter(ptr %0, ptr %1, ptr %2)
; CHECK:         [[VALUE:%.*]] = ptrtoint ptr %2 to i64
; CHECK-NEXT:    call void @by_value(ptr %0, ptr %1, i64 [[VALUE]])

!llvm.module.flags = !{!0, !1}

!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
