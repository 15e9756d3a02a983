// Kernels whose parts must be planned together.

// RUN: %libomptarget-compile-run-and-check-generic
// RUN: %libomptarget-compileopt-run-and-check-generic
// RUN: %under-seeds
// REQUIRES: gpu
// CHECK: 5 checks, 0 failed

#include "Inputs/check.h"

enum { Rows = 300, Columns = 7, Length = 32 };

// The body is emitted twice, and each copy evaluates the type's length.
static void variablyModifiedType(int Width) {
  static int Flat[Rows * Columns];
  for (int I = 0; I < Rows * Columns; ++I)
    Flat[I] = I / Columns;
  long Sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)            \
    map(to : Flat) num_teams(2) thread_limit(32)
  for (int R = 0; R < Rows; ++R) {
    int(*Matrix)[Width] = (int(*)[Width])Flat;
    Sum += Matrix[R][Width - 1] + (long)sizeof(*Matrix);
  }
  EXPECT(Sum, Rows * (Rows - 1) / 2 + Rows * Columns * (long)sizeof(int));
}

#define REDUCE_ROW                                                             \
  PRAGMA(omp for reduction(+ : Row))                                           \
  for (int I = 0; I < Rows; ++I)                                               \
    Row[I % Length] += 1;

// Each construct takes a fifth of a GPU's static shared memory.
static void manyConstructs(void) {
  double Row[Length] = {0};
#pragma omp target parallel map(Row) num_threads(70)
  {
    REDUCE_ROW REDUCE_ROW REDUCE_ROW REDUCE_ROW;
    REDUCE_ROW REDUCE_ROW REDUCE_ROW;
  }
  EXPECT(Row[0], 7 * 10);
  EXPECT(Row[Length - 1], 7 * 9);
}

#define COUNT_IN_BINS                                                          \
  PRAGMA(omp target parallel for reduction(+ : Bins) num_threads(40))          \
  for (int I = 0; I < Rows; ++I)                                               \
    Bins[I] += 1;

// Without optimization, any kernel that forks might reach all of these regions.
static void manyKernels(void) {
  int Bins[3000] = {0};
  COUNT_IN_BINS
  COUNT_IN_BINS
  COUNT_IN_BINS
  COUNT_IN_BINS
  COUNT_IN_BINS
  EXPECT(Bins[Rows - 1], 5);
}

// The optimizer removes parameters of the fork that these regions share.
static void nestedRegions(void) {
  int Count = 0;
#pragma omp target teams distribute reduction(+ : Count) num_teams(2)
  for (int I = 0; I < 3; ++I) {
#pragma omp parallel for reduction(+ : Count)
    for (int J = 0; J < 5; ++J) {
#pragma omp parallel for reduction(+ : Count)
      for (int K = 0; K < 7; ++K)
        ++Count;
    }
  }
  EXPECT(Count, 3 * 5 * 7);
}

int main(int Argc, char **Argv) {
  variablyModifiedType(Argc * Columns);
  manyConstructs();
  manyKernels();
  nestedRegions();
  return report();
}
