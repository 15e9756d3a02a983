// A program that has no code for the machine's GPU says so.
// REQUIRES: x86_64-pc-linux-gnu

// RUN: rm -rf %t.dir && mkdir %t.dir
// RUN: %clang -shared -fPIC %S/../Inputs/stub_cuda.c -o %t.dir/libcuda.so.1
// DEFINE: %{build} = %clang %openmp_flags %flags %s -lomptarget.devicertl
// DEFINE: %{run} = env LD_LIBRARY_PATH=%t.dir STUB_SM=80 ROCR_VISIBLE_DEVICES=-1

// RUN: %{build} --offload-arch=sm_90 -fopenmp-target-jit -o %t
// RUN: %{run} OMP_TARGET_OFFLOAD=default %t 2>&1 | %fcheck-generic -DCODE=sm_90
// RUN: %{build} --offload-arch=gfx90a -o %t
// RUN: %{run} OMP_TARGET_OFFLOAD=default %t 2>&1 | %fcheck-generic -DCODE=gfx90a
// CHECK: omptarget warning: the sm_80 GPU is not used, because the device code is for [[CODE]]; compile with --offload-arch=sm_80
// CHECK-NEXT: finished

// RUN: %not --crash %{run} %t 2>&1 | %fcheck-generic --check-prefix=MANDATORY
// MANDATORY: the sm_80 GPU is not used
// MANDATORY: Found 1 image(s): (gfx90a)

// RUN: %{run} OMP_TARGET_OFFLOAD=disabled %t 2>&1 \
// RUN:   | %fcheck-generic --check-prefix=DISABLED --implicit-check-not=warning
// DISABLED: finished

#include <stdio.h>

int main(void) {
#pragma omp target
  ;
  puts("finished");
}
