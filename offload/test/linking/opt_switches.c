// An -openmp-opt-disable option holds whether it is given when compiling or
// when linking, and reductions are right under each.
// REQUIRES: vgpu

// DEFINE: %{cc} = %offload-cc -fopenmp-target-jit -O2 -Werror
// DEFINE: %{run} = env LIBOMPTARGET_INFO=16 %t 2>&1 | %fcheck-generic
// RUN: %{cc} -c %s -o %t.o && %{cc} %t.o -o %t
// RUN: %{run} --check-prefixes=CHECK,CONVERTED

// RUN: %{cc} %t.o -mllvm -openmp-opt-disable-spmdization -o %t
// RUN: %{run} --check-prefixes=CHECK,GENERIC
// RUN: %if amdgpu %{ %offload-cc %t.o -mllvm -openmp-opt-disable-spmdization -Werror -o %t 2>&1 \
// RUN:   | %not grep . %}

// DEFINE: %{off} = -openmp-opt-disable-spmdization
// DEFINE: %{build} = %{cc} -c %s -mllvm %{off} -o %t.o && %{cc} %t.o -o %t
// RUN: %{build} && %{run} --check-prefixes=CHECK,GENERIC
// REDEFINE: %{off} = -openmp-opt-disable
// RUN: %{build} && %{run} --check-prefixes=CHECK,GENERIC
// REDEFINE: %{off} = -openmp-opt-disable-internalization
// RUN: %{build} && %{run}
// REDEFINE: %{off} = -openmp-opt-disable-deglobalization
// RUN: %{build} && %{run}
// REDEFINE: %{off} = -openmp-opt-disable-folding
// RUN: %{build} && %{run}
// REDEFINE: %{off} = -openmp-opt-disable-state-machine-rewrite
// RUN: %{build} && %{run}
// REDEFINE: %{off} = -openmp-opt-disable-barrier-elimination
// RUN: %{build} && %{run}

#include <stdio.h>

int main(void) {
  long Flat = 0;
  // CHECK: threads in SPMD mode
#pragma omp target teams distribute parallel for reduction(+ : Flat)
  for (int I = 0; I < 1000; ++I)
    Flat += I;

  long Nested = 0;
  // CONVERTED: threads in Generic-SPMD mode
  // GENERIC: threads in Generic mode
#pragma omp target teams distribute reduction(+ : Nested) thread_limit(64)
  for (int Row = 0; Row < 3; ++Row) {
    // The clause keeps the compiler from running the region in place.
#pragma omp parallel for reduction(+ : Nested) num_threads(64)
    for (int I = 0; I < 100; ++I)
      Nested += I;
  }
  // CHECK: 499500 14850
  printf("%ld %ld\n", Flat, Nested);
}
