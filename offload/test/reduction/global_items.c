// A list item names a global variable that is not `declare target`.

// RUN: %libomptarget-compile-run-and-check-generic
// REQUIRES: gpu
// CHECK: 2 checks, 0 failed

#include "Inputs/check.h"

int Bins[8];
int Length = 4;

int main(void) {
#pragma omp target teams distribute parallel for map(Bins)                     \
    reduction(+ : Bins[2 : Length]) num_teams(2)
  for (int I = 0; I < 100; ++I)
    ++Bins[2 + I % Length];
  EXPECT(Bins[2], 25);
  EXPECT(Bins[6], 0);
  return report();
}
