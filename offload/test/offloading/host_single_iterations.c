// On the host, a team of any size runs all of a `schedule(static, 1)` loop.

// RUN: %libomptarget-compile-run-and-check-generic

#include <stdio.h>

enum { N = 100 };

int main(void) {
  // CHECK: {{^}}1 threads, 0 wrong
  // CHECK: {{^}}2 threads, 0 wrong
  for (int Threads = 1; Threads <= 2; ++Threads) {
    int Runs[N] = {0};
#pragma omp teams distribute parallel for num_teams(2) num_threads(Threads)    \
    schedule(static, 1)
    for (int I = 0; I < N; ++I)
      ++Runs[I];
    int Wrong = 0;
    for (int I = 0; I < N; ++I)
      Wrong += Runs[I] != 1;
    printf("%d threads, %d wrong\n", Threads, Wrong);
  }
}
