// From sm_80 on, one instruction folds 32-bit integers across a warp.

// RUN: %clang_cc1 -fopenmp -triple x86_64-unknown-linux-gnu \
// RUN:   -fopenmp-targets=nvptx64-nvidia-cuda -emit-llvm-bc %s -o %t.bc
// DEFINE: %{device} = %clang_cc1 -fopenmp -triple nvptx64-nvidia-cuda %s -o - \
// DEFINE:   -emit-llvm -fopenmp-is-target-device -fopenmp-host-ir-file-path %t.bc
// RUN: %{device} -target-cpu sm_80 | FileCheck %s
// RUN: %{device} -target-cpu sm_75 | FileCheck %s --check-prefix=OLD

// OLD-NOT: llvm.nvvm.redux

#pragma omp declare reduction(own:int : omp_out = omp_out + 2 * omp_in)

#pragma omp begin declare target
// CHECK-LABEL: define {{.*}}@integers(
// CHECK: call i32 @llvm.nvvm.redux.sync.add(
// CHECK: call i32 @llvm.nvvm.redux.sync.min(
// CHECK: call i32 @llvm.nvvm.redux.sync.max(
// CHECK: call i32 @llvm.nvvm.redux.sync.umin(
// CHECK: call i32 @llvm.nvvm.redux.sync.umax(
// CHECK: call i32 @llvm.nvvm.redux.sync.and(
// CHECK: call i32 @llvm.nvvm.redux.sync.or(
// CHECK: call i32 @llvm.nvvm.redux.sync.xor(
// CHECK-NOT: call i32 @__kmpc_gpu_shuffle_down(
void integers(int A, int B, int C, unsigned D, unsigned E, int F, int G,
              int H) {
#pragma omp parallel reduction(+ : A) reduction(min : B) reduction(max : C)    \
    reduction(min : D) reduction(max : E) reduction(& : F) reduction(| : G)    \
    reduction(^ : H)
  {
  }
}

// CHECK-LABEL: define {{.*}}@others(
// CHECK-NOT: call i32 @llvm.nvvm.redux
// CHECK: call i32 @__kmpc_gpu_shuffle_down(
// CHECK-NOT: call i32 @llvm.nvvm.redux
void others(float A, long B, short C, int D, int E, int F) {
#pragma omp parallel reduction(+ : A, B, C) reduction(* : D) reduction(&& : E) \
    reduction(own : F)
  {
  }
}
#pragma omp end declare target
