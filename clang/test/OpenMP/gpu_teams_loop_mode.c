// A separate 'teams loop' that leaves its threads to a region in its body would,
// in an SPMD kernel, run each iteration once for each thread.

// RUN: %clang_cc1 -fopenmp -triple x86_64-unknown-linux-gnu \
// RUN:   -fopenmp-targets=nvptx64-nvidia-cuda -emit-llvm-bc %s -o %t.bc
// RUN: %clang_cc1 -fopenmp -triple nvptx64-nvidia-cuda -emit-llvm %s -o - \
// RUN:   -fopenmp-is-target-device -fopenmp-host-ir-file-path %t.bc \
// RUN:   | FileCheck %s

void visit(int *);

// The third field is the execution mode: 1 is generic, and 2 is SPMD.
// CHECK: _visitAll_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 1, i8 1, i8 1,
void visitAll(int *Values) {
#pragma omp target
#pragma omp teams loop
  for (int I = 0; I < 100; ++I)
#pragma omp parallel
    visit(Values + I);
}

// CHECK: _increment_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 0, i8 1, i8 2,
// CHECK: define {{.*}}_increment_l
// CHECK: call void @__kmpc_gpu_parallel_kernel_init(
void increment(int *Values) {
#pragma omp target
#pragma omp teams loop
  for (int I = 0; I < 100; ++I)
    visit(Values + I);
}
