// RUN: %clang_cc1 -fopenmp -triple x86_64-unknown-linux-gnu \
// RUN:   -fopenmp-targets=nvptx64-nvidia-cuda -emit-llvm-bc %s -o %t.bc
// RUN: %clang_cc1 -fopenmp -triple nvptx64-nvidia-cuda %s -Rpass=openmp-opt \
// RUN:   -fopenmp-is-target-device -fopenmp-host-ir-file-path %t.bc \
// RUN:   -emit-llvm-only -verify

struct Class {
  ~Class() {}
};
#pragma omp declare reduction(keep:Class : omp_out = omp_in)

// clang-format off
void reduce(int N, int *Any, int (&Few)[256], int (&Many)[1 << 20], Class &C) {
  int Sum = 0;
  // expected-remark@+6 {{The kernel does not fork.}}
  // expected-remark@+5 {{The threads of all teams take single iterations in turn.}}
  // expected-remark@+4 {{Reduction of 'Sum' uses registers.}}
  // expected-remark@+3 {{Reduction of 'Few' uses atomics in shared memory.}}
  // expected-remark@+2 {{Reduction of 'Many' uses atomics on the original.}}
  // expected-remark@+1 {{Reduction of 'Any' uses atomics in shared memory up to 8192 bytes, and beyond that on the original.}}
#pragma omp target teams distribute parallel for reduction(+ : Sum, Few, Many, Any[ : N])
  for (int I = 0; I < N; ++I) {
    ++Few[I];
    ++Many[I];
    ++Any[I];
  }

  // expected-remark@+3 {{Reduction of 'Few' uses a copy on each thread's stack, which is slow: line 32 does more with it than update an element.}}
  // expected-remark@+2 {{Reduction of 'Any' uses a copy for each thread in global memory, which is slow: its operator and type have no atomic instruction.}}
  // expected-remark@+1 {{Reduction of 'C' uses a copy for each thread in global memory, which is slow: its class cannot be copied as bytes.}}
#pragma omp target parallel reduction(+ : Few) reduction(* : Any[ : N]) reduction(keep : C)
  Any[0] = Few[0]++;

#pragma omp target
  {
    // expected-remark@+1 {{Reduction of 'Sum' is a scan by the whole team.}}
#pragma omp parallel for reduction(inscan, + : Sum)
    for (int I = 0; I < N; ++I) {
#pragma omp scan inclusive(Sum)
    }
    // expected-remark@+1 {{Reduction of 'Few' is a scan by one thread, which is slow: the items are too large.}}
#pragma omp parallel for reduction(inscan, + : Few)
    for (int I = 0; I < N; ++I) {
#pragma omp scan inclusive(Few)
    }
  }
}
