// A construct in device code uses its private copy of a global variable.

// RUN: %libomptarget-compile-run-and-check-generic
// RUN: %libomptarget-compileopt-run-and-check-generic

#include <stdio.h>

#pragma omp begin declare target
int Sum, Scratch = 5;

static void orphaned(void) {
#pragma omp for reduction(+ : Sum) private(Scratch)
  for (int I = 0; I < 1000; ++I) {
    Scratch = I;
    Sum += Scratch;
  }
}
#pragma omp end declare target

int main(void) {
#pragma omp target parallel num_threads(64)
  orphaned();
#pragma omp target update from(Sum, Scratch)
  // CHECK: 499500 5
  printf("%d %d\n", Sum, Scratch);

#pragma omp target parallel num_threads(64) private(Scratch)
#pragma omp for
  for (int I = 0; I < 1000; ++I)
    Scratch = I;
#pragma omp target update from(Scratch)
  // CHECK-NEXT: {{^}}5
  printf("%d\n", Scratch);
}
