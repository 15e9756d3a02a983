; RUN: opt -S -passes=openmp-opt < %s | FileCheck %s

; A parallel kernel keeps the runtime's setup only if it may read the state.

target triple = "nvptx64"

@state = addrspace(3) global i32 poison
@__omp_reduction_warps = addrspace(3) global i32 poison

; CHECK-LABEL: define void @self_contained(
; CHECK-NOT:     @__kmpc_gpu_parallel_kernel_init
; CHECK:         ret void
define void @self_contained(ptr %launch) "kernel" {
  call void @__kmpc_gpu_parallel_kernel_init(ptr null, ptr %launch)
  call void @uses_primitives()
  ret void
}

; CHECK-LABEL: define void @asks_runtime(
; CHECK-NEXT:    call void @__kmpc_gpu_parallel_kernel_init(
define void @asks_runtime(ptr %launch) "kernel" {
  call void @__kmpc_gpu_parallel_kernel_init(ptr null, ptr %launch)
  %size = call i32 @__kmpc_gpu_region_size()
  ret void
}

; CHECK-LABEL: define void @inlined_runtime(
; CHECK-NEXT:    call void @__kmpc_gpu_parallel_kernel_init(
define void @inlined_runtime(ptr %launch) "kernel" {
  call void @__kmpc_gpu_parallel_kernel_init(ptr null, ptr %launch)
  call void @reads_state(ptr %launch)
  ret void
}

; CHECK-LABEL: define void @indirect_call(
; CHECK-NEXT:    call void @__kmpc_gpu_parallel_kernel_init(
define void @indirect_call(ptr %launch, ptr %callee) "kernel" {
  call void @__kmpc_gpu_parallel_kernel_init(ptr null, ptr %launch)
  call void %callee()
  ret void
}

; CHECK-LABEL: define void @weak_callee(
; CHECK-NEXT:    call void @__kmpc_gpu_parallel_kernel_init(
define void @weak_callee(ptr %launch) "kernel" {
  call void @__kmpc_gpu_parallel_kernel_init(ptr null, ptr %launch)
  call void @may_be_replaced()
  ret void
}

define internal void @uses_primitives() {
  %id = call i32 @__kmpc_gpu_thread_id()
  store i32 %id, ptr addrspacecast (ptr addrspace(3) @__omp_reduction_warps to ptr)
  call void @__kmpc_gpu_block_barrier()
  ret void
}

define internal void @reads_state(ptr %to) {
  %value = load i32, ptr addrspacecast (ptr addrspace(3) @state to ptr)
  store i32 %value, ptr %to
  ret void
}

define weak void @may_be_replaced() {
  ret void
}

declare void @__kmpc_gpu_parallel_kernel_init(ptr, ptr)
declare i32 @__kmpc_gpu_thread_id()
declare i32 @__kmpc_gpu_region_size()
declare void @__kmpc_gpu_block_barrier()

!llvm.module.flags = !{!0, !1}
!nvvm.annotations = !{!2, !3, !4, !5, !6}

!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
!2 = !{ptr @self_contained, !"kernel", i32 1}
!3 = !{ptr @asks_runtime, !"kernel", i32 1}
!4 = !{ptr @inlined_runtime, !"kernel", i32 1}
!5 = !{ptr @indirect_call, !"kernel", i32 1}
!6 = !{ptr @weak_callee, !"kernel", i32 1}
