// The constructs that take a reduction clause, one inside another.

// RUN: %libomptarget-compilexx-run-and-check-generic
// RUN: %under-seeds

// Copies in global memory keep a kernel generic. Without them it is converted.
// RUN: %libomptarget-compileoptxx-generic -DNO_COPIES
// RUN: %libomptarget-run-generic | %fcheck-generic
// REQUIRES: gpu
// CHECK: 16 checks, 0 failed

#include "Inputs/check.h"

// A scalar, bins that threads share, and an array that they cannot share.
#ifdef NO_COPIES
#define ITEMS reduction(+ : Sum, Bins[:Length])
#define FLIP(I)
constexpr int Flipped = 2;
#else
#define ITEMS reduction(+ : Sum, Bins[:Length]) reduction(* : Signs[:Length])
#define FLIP(I) (Signs[I % Length] *= -1)
constexpr int Flipped = -2;
#endif
#define GRID num_teams(2) thread_limit(40)
#define ROWS for (int Row = 0; Row < 3; ++Row)
#define STEP(I)                                                                \
  {                                                                            \
    Sum += I;                                                                  \
    Bins[I % Length] += I;                                                     \
    FLIP(I);                                                                   \
  }
#define COLUMNS                                                                \
  for (int I = 0; I < 50; ++I)                                                 \
  STEP(I)

#define CHECK_NEST(Times, ...)                                                 \
  {                                                                            \
    long Sum = 0;                                                              \
    int Bins[2] = {};                                                          \
    int Signs[2] = {1, 2};                                                     \
    __VA_ARGS__                                                                \
    EXPECT(Sum == Times * 1225 && Bins[1] == Times * 625 &&                    \
               Signs[1] == Flipped,                                            \
           true);                                                              \
  }

int main(int Argc, char **) {
  const int Length = 2 * Argc;
  // clang-format off
  CHECK_NEST(1, PRAGMA(omp target teams loop GRID ITEMS) COLUMNS)
  CHECK_NEST(1, PRAGMA(omp target map(Sum)) PRAGMA(omp teams loop GRID ITEMS) COLUMNS)
  CHECK_NEST(3, PRAGMA(omp target teams loop GRID ITEMS) ROWS {
                  PRAGMA(omp parallel for ITEMS) COLUMNS })
  CHECK_NEST(3, PRAGMA(omp target teams distribute GRID ITEMS) ROWS {
                  PRAGMA(omp parallel loop ITEMS) COLUMNS })
  CHECK_NEST(1, PRAGMA(omp target parallel map(Sum) num_threads(40)) PRAGMA(omp loop ITEMS) COLUMNS)
  CHECK_NEST(1, PRAGMA(omp target parallel loop ITEMS) COLUMNS)
  CHECK_NEST(1, PRAGMA(omp target simd ITEMS) COLUMNS)
  CHECK_NEST(1, PRAGMA(omp target teams distribute simd GRID ITEMS) COLUMNS)
  CHECK_NEST(1, PRAGMA(omp target teams GRID ITEMS) PRAGMA(omp distribute simd ITEMS) COLUMNS)
  CHECK_NEST(1, PRAGMA(omp target teams distribute parallel for simd GRID ITEMS) COLUMNS)
  CHECK_NEST(1, PRAGMA(omp target teams GRID ITEMS)
                PRAGMA(omp distribute parallel for ITEMS) COLUMNS)
  CHECK_NEST(3, PRAGMA(omp target teams distribute parallel for GRID ITEMS) ROWS {
                  PRAGMA(omp simd ITEMS) COLUMNS })
  CHECK_NEST(3, PRAGMA(omp target teams distribute GRID ITEMS) ROWS {
                  PRAGMA(omp parallel) PRAGMA(omp for ITEMS) COLUMNS })
  CHECK_NEST(3, PRAGMA(omp target parallel for num_threads(40) ITEMS) ROWS {
                  PRAGMA(omp parallel for ITEMS) COLUMNS })
  CHECK_NEST(3, PRAGMA(omp target map(Sum)) PRAGMA(omp parallel sections num_threads(40) ITEMS) {
                  COLUMNS PRAGMA(omp section) ROWS if (Row) COLUMNS })
  CHECK_NEST(1, PRAGMA(omp target parallel for ordered num_threads(40) ITEMS) COLUMNS)
  // clang-format on
  return report();
}
