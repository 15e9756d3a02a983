// Explicit schedules put each iteration on the team and thread that they name.

// RUN: %libomptarget-compile-run-and-check-generic
// RUN: %libomptarget-compileopt-run-and-check-generic
// RUN: %under-seeds
// REQUIRES: gpu
// CHECK: 33 checks, 0 failed

#include "Inputs/check.h"

#include <limits.h>
#include <omp.h>

enum { N = 1003, Teams = 3, Threads = 40 };

static int Owner[N];

/// Who gets \p Index when \p Length is dealt to \p Count members in chunks, or
/// in even parts if \p Chunk is zero. Both then describe the place in its chunk.
static int deal(long *Index, long *Length, long Count, long Chunk) {
  long Member = 0, Begin = 0;
  for (;; Member = (Member + 1) % Count) {
    long Size = Chunk ? Chunk : *Length / Count + (Member < *Length % Count);
    Size = Size < *Length - Begin ? Size : *Length - Begin;
    if (*Index < Begin + Size) {
      *Index -= Begin;
      *Length = Size;
      return (int)Member;
    }
    Begin += Size;
  }
}

static int countMisplaced(long TeamChunk, long ThreadChunk) {
  int Wrong = 0;
  for (int I = 0; I < N; ++I) {
    long Index = I, Length = N;
    const int Team = deal(&Index, &Length, Teams, TeamChunk);
    Wrong +=
        Owner[I] != 1000 * Team + deal(&Index, &Length, Threads, ThreadChunk);
  }
  return Wrong;
}

#define GRID num_teams(Teams) thread_limit(Threads) reduction(+ : S)
#define OMP(...) PRAGMA(omp __VA_ARGS__)
#define RUN(Directives)                                                        \
  S = 0;                                                                       \
  Directives for (long I = 0; I < N; ++I) {                                    \
    Owner[I] = 1000 * omp_get_team_num() + omp_get_thread_num();               \
    S += I;                                                                    \
  }                                                                            \
  EXPECT(S, (long)N *(N - 1) / 2)
#define COMBINED(...)                                                          \
  RUN(OMP(target teams distribute parallel for GRID __VA_ARGS__))
#define SEPARATE(...)                                                          \
  RUN(OMP(target teams GRID)                                                   \
          OMP(distribute parallel for reduction(+ : S) __VA_ARGS__))

static void checkChunks(long TeamChunk, long ThreadChunk) {
  long S = 0;
  COMBINED(dist_schedule(static, TeamChunk) schedule(static, ThreadChunk));
  EXPECT(countMisplaced(TeamChunk, ThreadChunk), 0);
  SEPARATE(dist_schedule(static, TeamChunk) schedule(static, ThreadChunk));
  EXPECT(countMisplaced(TeamChunk, ThreadChunk), 0);
}

static void checkKinds(void) {
  long S = 0;
  COMBINED(dist_schedule(static) schedule(static));
  EXPECT(countMisplaced(0, 0), 0);
  SEPARATE(dist_schedule(static) schedule(static, 1));
  EXPECT(countMisplaced(0, 1), 0);
  COMBINED(dist_schedule(static, 100) schedule(static));
  EXPECT(countMisplaced(100, 0), 0);
  COMBINED(dist_schedule(static, 100) schedule(static, 1));
  EXPECT(countMisplaced(100, 1), 0);
  COMBINED(dist_schedule(static, Threads) schedule(static, 1));
  EXPECT(countMisplaced(Threads, 1), 0);
  COMBINED(schedule(dynamic));
  COMBINED(schedule(nonmonotonic : dynamic, 7));
  COMBINED(schedule(guided, 3));
  COMBINED(schedule(auto));
  COMBINED(schedule(runtime));
}

// Loops with and without a reduction agree on the default schedule.
static void checkDefault(void) {
  static int Plain[N];
#pragma omp target teams num_teams(Teams) thread_limit(Threads)
#pragma omp distribute parallel for
  for (long I = 0; I < N; ++I)
    Plain[I] = 1000 * omp_get_team_num() + omp_get_thread_num();
  long S = 0;
  SEPARATE();
  int Wrong = 0;
  for (int I = 0; I < N; ++I)
    Wrong += Plain[I] != Owner[I];
  EXPECT(Wrong, 0);
}

int main(void) {
  checkChunks(100, 7);
  checkChunks(1, 1);
  checkChunks(LONG_MAX, 5);
  checkChunks(300, LONG_MAX);
  checkKinds();
  checkDefault();
  return report();
}
