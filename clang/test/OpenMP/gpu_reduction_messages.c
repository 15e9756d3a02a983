// RUN: %clang_cc1 -fopenmp -fopenmp-extensions -triple x86_64-unknown-linux-gnu \
// RUN:   -fopenmp-targets=amdgcn-amd-amdhsa -emit-llvm-bc %s -o %t.bc
// RUN: %clang_cc1 -fopenmp -fopenmp-extensions -triple amdgcn-amd-amdhsa %s \
// RUN:   -fopenmp-is-target-device -fopenmp-host-ir-file-path %t.bc \
// RUN:   -emit-llvm-only -verify

struct Huge {
  char Bytes[20000];
};
#pragma omp declare reduction(keep : struct Huge : omp_out = omp_in)

void refused(int *Bins, int N, struct Huge H) {
  // expected-error@+1 {{a reduction on a GPU needs an array length that is known at compile time}}
#pragma omp target teams distribute parallel for reduction(+ : Bins[0 : N])
  for (int I = 0; I < N; ++I)
    ++Bins[I];

  // expected-error@+1 {{a reduction on a GPU takes elements of up to 16384 bytes, not 20000}}
#pragma omp target parallel reduction(keep : H)
  H.Bytes[0] = 1;

  // expected-error@+1 {{a reduction needs the runtime that 'ompx_bare' leaves out}}
#pragma omp target teams ompx_bare num_teams(2) thread_limit(2) reduction(+ : N)
  ++N;
}
