// Any number of teams and threads, with more or fewer iterations than threads.

// RUN: %libomptarget-compileopt-run-and-check-generic
// RUN: %under-seeds
// REQUIRES: gpu
// CHECK: 436 checks, 0 failed

#include "Inputs/check.h"

static long getTotal(long N) { return 7 + N * (N - 1) / 2; }

static void combined(int Teams, int Threads, long N) {
  long S = 7;
#pragma omp target teams distribute parallel for reduction(+ : S)              \
    num_teams(Teams) thread_limit(Threads)
  for (long I = 0; I < N; ++I)
    S += I;
  EXPECT(S, getTotal(N));
}

static void separate(int Teams, int Threads, long N) {
  long S = 7;
#pragma omp target teams reduction(+ : S) num_teams(Teams) thread_limit(Threads)
#pragma omp distribute parallel for reduction(+ : S)
  for (long I = 0; I < N; ++I)
    S += I;
  EXPECT(S, getTotal(N));
}

#pragma omp begin declare target
// A call that OpenMPOpt cannot see through keeps a kernel generic.
static void doNothing(void) {}
static void (*volatile Opaque)(void) = doNothing;
#pragma omp end declare target

static void generic(int Teams, int Threads, long N) {
  long S = 7;
#pragma omp target teams reduction(+ : S) num_teams(Teams) thread_limit(Threads)
  {
    Opaque();
#pragma omp distribute parallel for reduction(+ : S)
    for (long I = 0; I < N; ++I)
      S += I;
  }
  EXPECT(S, getTotal(N));
}

// A constant limit is the size of the whole block, main thread included.
static void genericInOneWarp(void) {
  long S = 7;
#pragma omp target teams reduction(+ : S) num_teams(3) thread_limit(8)
  {
    Opaque();
#pragma omp distribute parallel for reduction(+ : S)
    for (long I = 0; I < 100; ++I)
      S += I;
  }
  EXPECT(S, getTotal(100));
}

int main(void) {
  const int Teams[] = {1, 2, 37};
  const int Threads[] = {1, 2, 31, 32, 33, 63, 64, 65, 100, 257, 1023, 1024};
  const long Lengths[] = {0, 1, 67, 20011};
  for (int T = 0; T < 3; ++T)
    for (int H = 0; H < 12; ++H)
      for (int L = 0; L < 4; ++L) {
        combined(Teams[T], Threads[H], Lengths[L]);
        separate(Teams[T], Threads[H], Lengths[L]);
        generic(Teams[T], Threads[H], Lengths[L]);
      }
  combined(100000, 1, 250001);
  combined(5000, 70, 250001);
  generic(100000, 1, 250001);
  genericInOneWarp();
  return report();
}
