// Units that hold the same kernel link to one kernel and one environment.

// RUN: %clang_cc1 -fopenmp -triple x86_64-unknown-linux-gnu -fopenmp-targets=nvptx64,amdgcn -emit-llvm-bc %s -o %t.bc
// DEFINE: %{device} = -fopenmp -fopenmp-is-target-device -fopenmp-host-ir-file-path %t.bc -emit-llvm %s -o -
// RUN: %clang_cc1 -triple nvptx64-nvidia-cuda %{device} | FileCheck %s
// RUN: %clang_cc1 -triple amdgcn-amd-amdhsa -debug-info-kind=limited %{device} | FileCheck %s

// CHECK: @[[KERNEL:__omp_offloading_.*_l[0-9]+]]_dynamic_environment = weak_odr protected
// CHECK: @[[KERNEL]]_kernel_environment = weak_odr protected
// CHECK: define weak_odr protected {{.*}}@[[KERNEL]](
template <typename T> void run() {
#pragma omp target
  {
  }
}
void use() { run<int>(); }
