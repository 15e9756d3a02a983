// One thread runs a region whose condition is false, also in an SPMD kernel.

// RUN: %libomptarget-compile-run-and-check-generic
// RUN: %libomptarget-compileopt-run-and-check-generic
// REQUIRES: gpu

#include <stdio.h>

// The host sizes the block by its copy of this, and the device has another.
#pragma omp begin declare target
static int IsParallel = 1;
#pragma omp end declare target

int main(void) {
  int Runs = 0;
#pragma omp target
  IsParallel = 0;
#pragma omp target teams num_teams(1) thread_limit(128) map(Runs)
#pragma omp parallel if (IsParallel)
  {
#pragma omp atomic
    ++Runs;
  }
  // CHECK: {{^}}1 ran
  printf("%d ran\n", Runs);
}
