// Parallel regions that use only part of their block.

// RUN: %libomptarget-compile-run-and-check-generic
// RUN: %libomptarget-compileopt-run-and-check-generic
// REQUIRES: gpu

#include <omp.h>
#include <stdio.h>

// The host sizes the block by its copy of this, and the device has another.
#pragma omp begin declare target
static int Asked = 128;
#pragma omp end declare target

static void run(int NumThreads) {
  int Slots[128], Wrong = 0, Runs = 0;
#pragma omp target
  Asked = NumThreads;
#pragma omp target teams num_teams(1) thread_limit(128) map(Slots, Wrong, Runs)
#pragma omp parallel num_threads(Asked)
  {
    const int Size = omp_get_num_threads(), Own = omp_get_thread_num();
    for (int Round = 0; Round < 8; ++Round) {
      Slots[Own] = Round;
#pragma omp barrier
      if (Slots[Size - 1 - Own] != Round || omp_get_num_threads() != Size) {
#pragma omp atomic
        ++Wrong;
      }
#pragma omp barrier
    }
#pragma omp atomic
    ++Runs;
  }
  printf("%d ran, %d wrong\n", Runs, Wrong);
}

int main(void) {
  // CHECK: 70 ran, 0 wrong
  run(70);
  // CHECK: 2 ran, 0 wrong
  run(2);
  // CHECK: {{^}}1 ran, 0 wrong
  run(1);
}
