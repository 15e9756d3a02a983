// With memory for only some private copies, a construct runs on fewer threads.
// Only an item that does not fit even once stops the program.

// DEFINE: %{run} = %libomptarget-run-generic | %fcheck-generic
// RUN: %libomptarget-compile-generic
// RUN: env LIBOMPTARGET_REDUCTION_MEMORY=20000 %{run}
// RUN: %libomptarget-compileopt-generic
// RUN: env LIBOMPTARGET_REDUCTION_MEMORY=4900 %{run}
// RUN: env LIBOMPTARGET_REDUCTION_MEMORY=20000 LIBOMPTARGET_VGPU_SEED=1 %{run}
// RUN: env LIBOMPTARGET_REDUCTION_MEMORY=340000 LIBOMPTARGET_VGPU_PTX=1 %{run}
// RUN: env LIBOMPTARGET_REDUCTION_MEMORY=4000 %libomptarget-run-fail-generic 2>&1 \
// RUN:   | %fcheck-generic --check-prefix=FULL
// REQUIRES: vgpu
// CHECK: 6 checks, 0 failed
// FULL: error: one thread's private copy in a reduction needs 4800 bytes and 8 for alignment, but the device has 4000 for copies. Raise LIBOMPTARGET_REDUCTION_MEMORY.

#include "Inputs/check.h"

#include <omp.h>

enum { Length = 600, N = 2 * Length, Threads = 100 };

// Products have no atomic instruction, so each thread needs a copy.
static long Products[Length];

static int countWrong(long Factor) {
  int Wrong = 0;
  for (int I = 0; I < Length; ++I) {
    Wrong += Products[I] != Factor * I;
    Products[I] = I;
  }
  return Wrong;
}

int main(void) {
  countWrong(0);
#pragma omp target teams distribute parallel for reduction(* : Products)       \
    num_teams(3) thread_limit(Threads)
  for (int I = 0; I < N; ++I)
    Products[I % Length] *= 3;
  EXPECT(countWrong(9), 0);

  // The region has all its threads again after the loop.
  int Present = 0;
  int Size = 0;
#pragma omp target parallel map(Products, Size) reduction(+ : Present)         \
    num_threads(Threads)
  {
#pragma omp for reduction(* : Products)
    for (int I = 0; I < N; ++I)
      Products[I % Length] *= 2;
    ++Present;
#pragma omp single
    Size = omp_get_num_threads();
  }
  EXPECT(countWrong(4), 0);
  EXPECT(Present, Size);

  // Barriers, loops and the routines all agree on the smaller region.
#pragma omp target teams distribute reduction(* : Products)                    \
    reduction(+ : Present) num_teams(2) thread_limit(Threads)
  for (int Round = 0; Round < 2; ++Round) {
#pragma omp parallel reduction(* : Products) reduction(+ : Present)
    {
#pragma omp for
      for (int I = 0; I < Length; ++I)
        Products[I] *= 5;
      Present += omp_get_thread_num() == omp_get_num_threads() - 1;
    }
  }
  EXPECT(countWrong(25), 0);
  EXPECT(Present, Size + 2);

#pragma omp target teams distribute parallel for reduction(* : Products)       \
    num_teams(2) thread_limit(Threads)                                         \
    dist_schedule(static, 7) if (parallel : Size)
  for (int I = 0; I < N; ++I)
    Products[I % Length] *= 3;
  EXPECT(countWrong(9), 0);
  return report();
}
