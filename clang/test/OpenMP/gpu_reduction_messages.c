// RUN: %clang_cc1 -fopenmp -fopenmp-extensions -triple x86_64-unknown-linux-gnu \
// RUN:   -fopenmp-targets=amdgcn-amd-amdhsa -emit-llvm-bc %s -o %t.bc
// DEFINE: %{device} = %clang_cc1 -fopenmp -fopenmp-extensions -triple amdgcn-amd-amdhsa %s \
// DEFINE:   -fopenmp-is-target-device -fopenmp-host-ir-file-path %t.bc \
// DEFINE:   -emit-llvm-only -verify
// RUN: %{device} -DBARE
// RUN: %{device} -DSCAN

// No code is generated after the first error.
#ifndef SCAN
void refused(int N) {
  // expected-error@+1 {{a reduction needs the runtime that 'ompx_bare' leaves out}}
#pragma omp target teams ompx_bare num_teams(2) thread_limit(2) reduction(+ : N)
  ++N;
}
#endif

#ifndef BARE
void scanned(int *Sums, int N) {
#pragma omp target
  // expected-error@+1 {{an exclusive scan of 'simd' needs an array length that is a constant}}
#pragma omp simd reduction(inscan, + : Sums[ : N])
  for (int I = 0; I < N; ++I) {
#pragma omp scan exclusive(Sums[ : N])
    ++Sums[I];
  }
}
#endif
