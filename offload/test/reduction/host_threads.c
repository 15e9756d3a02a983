// Launches of one kernel from several host threads have their own scratch memory.

// RUN: %libomptarget-compileopt-run-and-check-generic
// RUN: %under-seeds
// CHECK: 4 checks, 0 failed

#include "Inputs/check.h"

enum { HostThreads = 4, Rounds = 25, N = 30000 };

int main(void) {
  int Wrong[HostThreads] = {0};
#pragma omp parallel for num_threads(HostThreads)
  for (int Thread = 0; Thread < HostThreads; ++Thread) {
    for (int Round = 0; Round < Rounds; ++Round) {
      const long Addend = 100L * Thread + Round;
      long S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)              \
    num_teams(20 + Thread)
      for (int I = 0; I < N; ++I)
        S += Addend;
      Wrong[Thread] += S != Addend * N;
    }
  }
  for (int Thread = 0; Thread < HostThreads; ++Thread)
    EXPECT(Wrong[Thread], 0);
  return report();
}
