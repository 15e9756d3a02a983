// Neither a GPU nor the host's fallback must vectorize a target region's loops.

// REQUIRES: x86-registered-target, nvptx-registered-target
// RUN: %clang_cc1 -fopenmp -triple x86_64-unknown-linux-gnu -O2 -verify=host \
// RUN:   -vectorize-loops -fopenmp-targets=nvptx64-nvidia-cuda -emit-llvm-bc %s -o %t.bc
// RUN: %clang_cc1 -fopenmp -triple nvptx64-nvidia-cuda -O2 -verify=gpu %s \
// RUN:   -fopenmp-is-target-device -fopenmp-host-ir-file-path %t.bc -emit-llvm-only
// gpu-no-diagnostics

#pragma omp declare target
float other(float);
#pragma omp end declare target

void inTarget(float *A, int N) {
#pragma omp target teams distribute parallel for simd simdlen(8)
  for (int I = 0; I < N; ++I)
    A[I] = other(A[I]);
#pragma omp target teams distribute
  for (int I = 0; I < N; ++I)
#pragma omp simd
    for (int J = 0; J < N; ++J)
      A[I * N + J] = other(A[I * N + J]);
}

// host-warning@+1 {{loop not vectorized}}
void onHost(float *A, int N) {
#pragma omp simd
  for (int I = 0; I < N; ++I)
    A[I] = other(A[I]);
}
