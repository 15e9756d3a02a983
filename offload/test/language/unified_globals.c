// With unified memory, a device function uses the host's global variables.

// RUN: %libomptarget-compile-run-and-check-generic
// REQUIRES: vgpu
// CHECK: 12 5

#include <stdio.h>

#pragma omp requires unified_shared_memory

int Counts[2];
static int Step = 1;

static void count(void) { Counts[1] += Step++; }

int main(void) {
  Counts[1] = 8;
  Step = 4;
#pragma omp target
  count();
  printf("%d %d\n", Counts[1], Step);
}
