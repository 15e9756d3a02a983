// The shape of each kind of GPU reduction.

// DEFINE: %{triple} =
// DEFINE: %{check} = %clang_cc1 -fopenmp -triple x86_64-unknown-linux-gnu \
// DEFINE:   -fopenmp-targets=%{triple} -emit-llvm-bc %s -o %t.bc && \
// DEFINE:   %clang_cc1 -fopenmp -triple %{triple} -emit-llvm %s -o - \
// DEFINE:   -fopenmp-is-target-device -fopenmp-host-ir-file-path %t.bc \
// DEFINE:   | FileCheck %s --implicit-check-not=_reduce_nowait \
// DEFINE:   --implicit-check-not=_static_init

// REDEFINE: %{triple} = nvptx64-nvidia-cuda
// RUN: %{check} -DWARPS=512
// REDEFINE: %{triple} = amdgcn-amd-amdhsa
// RUN: %{check} -DWARPS=256

// A slot a team, of a double and a short; and the same in shared memory a warp.
// CHECK: _combined_l{{[0-9]+}}_kernel_environment = {{.*}} i32 16, i32 -1 }
// CHECK: _inTeam_l{{[0-9]+}}_kernel_environment = {{.*}} i32 0, i32 0 }
// CHECK: _generic_l{{[0-9]+}}_kernel_environment = {{.*}} i32 4, i32 -1 }
// CHECK: @__omp_reduction_warps = internal addrspace(3) global [[[WARPS]] x i8]

// CHECK-LABEL: define {{.*}}_combined_l
// CHECK:         call void @__kmpc_gpu_parallel_kernel_init(
// CHECK-NOT:     call {{.*}}@__kmpc_parallel_51
// CHECK:       omp.iteration.body:
// CHECK-NOT:     @__kmpc_
// CHECK:       omp.iteration.end:
// CHECK-COUNT-2: call i32 @__kmpc_gpu_shuffle_down(
// CHECK:         call void @__omp_combine(
// CHECK:         call i32 @__kmpc_gpu_shuffle_down(
// CHECK:         call void @__kmpc_gpu_block_barrier(
// CHECK:         call i32 @__kmpc_gpu_arrive_is_last(ptr %dyn_ptr)
// CHECK-COUNT-2: call void @__kmpc_gpu_block_barrier(
// CHECK-NOT:     @__kmpc_
// CHECK:         ret void
double combined(const double *X, int N) {
  double Sum = 0;
  short Count = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum, Count)
  for (int I = 0; I < N; ++I) {
    Sum += X[I];
    ++Count;
  }
  return Sum / Count;
}

// CHECK-LABEL: define {{.*}}_inTeam_l
// CHECK:         call void @__kmpc_parallel_51(
// CHECK:       omp.iteration.end:
// CHECK:         call i32 @__kmpc_gpu_region_size(
// CHECK:         call i32 @__kmpc_gpu_shuffle_down(
// CHECK-COUNT-2: call void @__kmpc_gpu_region_barrier(
// CHECK-NOT:     @__kmpc_gpu_arrive_is_last
int inTeam(int N) {
  int Max = 0;
#pragma omp target parallel for reduction(max : Max)
  for (int I = 0; I < N; ++I)
    Max = I > Max ? I : Max;
  return Max;
}

// CHECK-LABEL: define {{.*}}_generic_l
// CHECK:         call void @__omp_reduce_teams({{.*}}) #[[#AMENABLE:]]
// CHECK:       define internal void @__omp_reduce_teams(
// CHECK:         call i32 @__kmpc_gpu_is_initial_thread(
// CHECK-NOT:     barrier
// CHECK:         call i32 @__kmpc_gpu_arrive_is_last(
// CHECK:       attributes #[[#AMENABLE]] = { "llvm.assume"="ompx_spmd_amenable" }
float generic(void) {
  float Product = 1;
#pragma omp target teams reduction(* : Product)
  Product *= 2;
  return Product;
}
