// A trip count at the limit of the counter's type: no index may wrap.

// RUN: %libomptarget-compileopt-run-and-check-generic
// REQUIRES: gpu
// CHECK: 2 checks, 0 failed

#include "Inputs/check.h"

#include <limits.h>

static void count(int N) {
  long S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)
  for (int I = 0; I < N; ++I)
    S += 1;
  EXPECT(S, N);

  S = 0;
#pragma omp target parallel for reduction(+ : S) schedule(static, 1 << 24)
  for (int I = 0; I < N; ++I)
    S += 1;
  EXPECT(S, N);
}

int main(void) {
  count(INT_MAX);
  return report();
}
