// A sum on each construct that takes a reduction clause, in SPMD and in generic
// kernels.

// RUN: %libomptarget-compile-run-and-check-generic
// RUN: %libomptarget-compileopt-run-and-check-generic
// RUN: %under-seeds
// RUN: %libomptarget-compileopt-generic -g -mllvm -openmp-opt-disable-spmdization \
// RUN:   -Xoffload-linker -mllvm=-openmp-opt-disable-spmdization
// RUN: %libomptarget-run-generic | %fcheck-generic
// REQUIRES: gpu
// CHECK: 30 checks, 0 failed

#include "Inputs/check.h"

#include <omp.h>

enum { N = 1237, Start = 7, Total = Start + N * (N - 1) / 2 };

#define LOOP                                                                   \
  for (int I = 0; I < N; ++I)                                                  \
    S += I;

#define CHECK_SUM(Region)                                                      \
  do {                                                                         \
    long S = Start;                                                            \
    Region EXPECT(S, Total);                                                   \
  } while (0)

#define OMP(...) PRAGMA(omp __VA_ARGS__)
#define SUM(...) PRAGMA(omp __VA_ARGS__ reduction(+ : S))
#define TARGET OMP(target map(tofrom : S))

// clang-format off
static void combined(int False) {
  CHECK_SUM(SUM(target teams distribute parallel for) LOOP);
  CHECK_SUM(SUM(target teams distribute parallel for simd) LOOP);
  CHECK_SUM(SUM(target teams distribute parallel for num_threads(45)) LOOP);
  CHECK_SUM(SUM(target teams distribute parallel for if(parallel: False)) LOOP);
  CHECK_SUM(SUM(target teams distribute) LOOP);
  CHECK_SUM(SUM(target teams distribute simd) LOOP);
  CHECK_SUM(SUM(target teams loop) LOOP);
  CHECK_SUM(SUM(target parallel for) LOOP);
  CHECK_SUM(SUM(target parallel for simd) LOOP);
  CHECK_SUM(SUM(target parallel loop) LOOP);
  CHECK_SUM(SUM(target simd) LOOP);
}

static void separate(void) {
  CHECK_SUM(TARGET SUM(teams distribute parallel for) LOOP);
  CHECK_SUM(TARGET SUM(teams distribute parallel for num_threads(45)) LOOP);
  CHECK_SUM(TARGET SUM(teams loop) LOOP);
  CHECK_SUM(SUM(target teams) SUM(distribute parallel for) LOOP);
  CHECK_SUM(SUM(target teams) SUM(distribute parallel for simd) LOOP);
  CHECK_SUM(SUM(target teams) OMP(distribute) LOOP);
  CHECK_SUM(SUM(target parallel) OMP(for) LOOP);
  CHECK_SUM(OMP(target parallel map(tofrom : S)) SUM(for) LOOP);
}
// clang-format on

#pragma omp begin declare target
static long Shared;

static void orphaned(void) {
#pragma omp for reduction(+ : Shared)
  for (int I = 0; I < N; ++I)
    Shared += I;
}
#pragma omp end declare target

static void generic(void) {
  long S = 0;
#pragma omp target map(tofrom : S)
  {
    Shared = Start;
#pragma omp parallel
    orphaned();
    S = Shared;
  }
  EXPECT(S, Total);

  S = Start;
#pragma omp target teams distribute reduction(+ : S) num_teams(9)
  for (int Row = 0; Row < N; Row += 100) {
    long Part = 0;
#pragma omp parallel for reduction(+ : Part)
    for (int I = Row; I < Row + 100; ++I)
      Part += I < N ? I : 0;
    S += Part;
  }
  EXPECT(S, Total);

  // Each team's copy counts once, however many threads it has.
  S = 0;
#pragma omp target teams reduction(+ : S) num_teams(9)
  S += 1;
  EXPECT(S, 9);
}

static void sectionsAndNowait(void) {
  long S = 0;
#pragma omp target map(tofrom : S)
#pragma omp parallel sections reduction(+ : S)
  {
    S += 10;
#pragma omp section
    S += 200;
  }
  EXPECT(S, 210);

  S = 0;
#pragma omp target parallel map(tofrom : S)
  for (int Round = 0; Round < 5; ++Round) {
#pragma omp for reduction(+ : S) nowait
    for (int I = 0; I < N; ++I)
      S += Round;
  }
  EXPECT(S, 10L * N);
}

// The body of a combined construct is still in a parallel region.
static void runtimeInLoop(void) {
  long Wrong = 0, S = Start;
#pragma omp target teams distribute parallel for reduction(+ : Wrong, S)       \
    num_teams(3) thread_limit(40)
  for (int I = 0; I < N; ++I) {
    Wrong += omp_get_level() != 1 || !omp_in_parallel() ||
             omp_get_num_threads() != 40 || omp_get_num_teams() != 3 ||
             omp_get_thread_num() != I % 40;
    long Inner = 0;
#pragma omp parallel for reduction(+ : Inner)
    for (int J = 0; J < 2; ++J)
      Inner += J * I;
    S += Inner;
  }
  EXPECT(Wrong, 0);
  EXPECT(S, Total);
}

// Each call gives the construct fewer threads than the block has.
static void smallRegions(int NumThreads, int IsParallel) {
  long S = Start;
  int Asked[2] = {128, 1};
#pragma omp target data map(to : Asked)
  {
    // The host sizes the block by its own copy.
#pragma omp target
    Asked[0] = NumThreads, Asked[1] = IsParallel;
#pragma omp target map(tofrom : S)
#pragma omp teams reduction(+ : S) num_teams(3) thread_limit(128)
#pragma omp distribute parallel for reduction(+ : S)                           \
    num_threads(Asked[0]) if (Asked[1])
    LOOP
  }
  EXPECT(S, Total);
}

int main(void) {
  combined(0);
  separate();
  generic();
  sectionsAndNowait();
  runtimeInLoop();
  smallRegions(1, 1);
  smallRegions(33, 1);
  smallRegions(70, 1);
  smallRegions(128, 0);
  return report();
}
