// A million bins take no memory for each thread. Without an atomic, teams take
// turns in a bounded arena.

// RUN: %libomptarget-compileopt-generic
// RUN: env LIBOMPTARGET_REDUCTION_MEMORY=1400000 %libomptarget-run-generic | %fcheck-generic
// RUN: env LIBOMPTARGET_REDUCTION_MEMORY=1400000 LIBOMPTARGET_VGPU_SEED=1 \
// RUN:   %libomptarget-run-generic | %fcheck-generic
// REQUIRES: vgpu
// CHECK: 4 checks, 0 failed

#include "Inputs/check.h"

enum { Million = 1000000, Some = 2000, N = 4000 };

static int Constant[Million];
static double Variable[Million];
static long Products[Some];

int main(int Argc, char **Argv) {
  const int Length = Argc * Million;
#pragma omp target teams distribute parallel for reduction(+ : Constant)       \
    reduction(max : Variable[ : Length])
  for (int I = 0; I < N; ++I) {
    ++Constant[I / 2 * 499];
    Variable[Million - 1 - I % 3] =
        Variable[Million - 1 - I % 3] > I ? Variable[Million - 1 - I % 3] : I;
  }
  long Total = 0;
  for (int I = 0; I < Million; ++I)
    Total += Constant[I];
  EXPECT(Total, N);
  EXPECT(Constant[499], 2);
  EXPECT(Variable[Million - 1], N - 1);

  for (int I = 0; I < Some; ++I)
    Products[I] = I;
#pragma omp target teams distribute parallel for reduction(* : Products)       \
    num_teams(7) thread_limit(40)
  for (int I = 0; I < N; ++I)
    Products[I % Some] *= 3;
  int Wrong = 0;
  for (int I = 0; I < Some; ++I)
    Wrong += Products[I] != 9 * I;
  EXPECT(Wrong, 0);
  return report();
}
