; RUN: opt -S -passes=openmp-inline-regions -pass-remarks-missed=openmp-opt %s 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t

target triple = "nvptx64-nvidia-cuda"

%Configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
%Environment = type { %Configuration, ptr, ptr }

; The modes are generic-SPMD and generic.
; CHECK: @flat_kernel_environment = {{.*}} { i8 1, i8 1, i8 3,
; CHECK: @calls_kernel_environment = {{.*}} { i8 1, i8 1, i8 1,
; CHECK: @__omp_reduction_written{{.*}} = internal addrspace(3) global [4 x i8]
; CHECK: @flat_any_team_size = {{.*}} constant i32 1
@flat_kernel_environment = weak_odr constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }
@calls_kernel_environment = weak_odr constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()
declare ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_parallel_51(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64)
declare void @unknown()

; The variable that the region only reads is gone. Each step then waits for the
; one before, and only thread 0 stores.
; CHECK-LABEL: define void @flat(ptr %launch, ptr %out)
; CHECK:         call void @__kmpc_gpu_parallel_kernel_init
; CHECK-NOT:     call {{.*}}{{barrier|parallel_51|alloc_shared}}
; CHECK:         store i32 7, ptr {{.*}}@__omp_reduction_written
; CHECK:         call void @__kmpc_gpu_block_barrier()
; CHECK-NEXT:    %result = load i32, ptr {{.*}}@__omp_reduction_written
; CHECK-NEXT:    call void @__kmpc_gpu_block_barrier()
; CHECK-NEXT:    [[THREAD:%.*]] = call i32 @__kmpc_gpu_thread_id()
; CHECK-NEXT:    icmp eq i32 [[THREAD]], 0
; CHECK:         store i32 %result, ptr %out
; CHECK:         call void @llvm.sideeffect()
; CHECK-NOT:     @__kmpc_target_deinit
define void @flat(ptr %launch, ptr noalias %out) "kernel" {
entry:
  %arguments = alloca [2 x ptr]
  %thread = call i32 @__kmpc_target_init(ptr @flat_kernel_environment, ptr %launch)
  %is_main = icmp eq i32 %thread, -1
  br i1 %is_main, label %main, label %exit
main:
  %read = call ptr @__kmpc_alloc_shared(i64 4)
  %written = call ptr @__kmpc_alloc_shared(i64 4)
  store i32 7, ptr %read
  store ptr %read, ptr %arguments
  %second = getelementptr ptr, ptr %arguments, i64 1
  store ptr %written, ptr %second
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %arguments, i64 2)
  %result = load i32, ptr %written
  store i32 %result, ptr %out
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; REMARK: The kernel forks: it has a call that only one thread may make
; CHECK-LABEL: define void @calls(
; CHECK:         call i32 @__kmpc_target_init
; CHECK:         call void @__kmpc_parallel_51
define void @calls(ptr %launch, ptr %arguments) "kernel" {
entry:
  %thread = call i32 @__kmpc_target_init(ptr @calls_kernel_environment, ptr %launch)
  %is_main = icmp eq i32 %thread, -1
  br i1 %is_main, label %main, label %exit
main:
  call void @unknown()
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %arguments, i64 2)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

define internal void @region(ptr %global_thread, ptr %bound_thread, ptr %from, ptr %to) {
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  ret void
}
