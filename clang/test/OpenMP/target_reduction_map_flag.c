// The map type of a reduction's variable has bit 43, if a GPU may run it.

// RUN: %clang_cc1 -fopenmp -triple x86_64-unknown-linux-gnu -emit-llvm %s -o - \
// RUN:   -fopenmp-targets=amdgcn-amd-amdhsa | FileCheck %s
// RUN: %clang_cc1 -fopenmp -triple x86_64-unknown-linux-gnu -emit-llvm %s -o - \
// RUN:   -fopenmp-targets=x86_64-unknown-linux-gnu | FileCheck %s --check-prefix=CPU

// CPU-NOT: 87960930

void f(int S, int *P, int Other) {
  // CHECK: offload_maptypes{{.*}} [i64 [[#0x80000000223]], i64 [[#0x23]]]
#pragma omp target parallel reduction(+ : S) map(Other)
  S += Other;

  // CHECK: offload_maptypes{{.*}} [i64 [[#0x80000000023]]]
#pragma omp target map(P[1 : 2])
#pragma omp teams reduction(+ : P[1 : 2])
  P[1] += 1;

  // The variable is used outside the reduction too.
  // CHECK: offload_maptypes{{.*}} [i64 [[#0x23]]]
#pragma omp target map(S)
  {
    S = 0;
#pragma omp parallel reduction(+ : S)
    S += 1;
  }
}
