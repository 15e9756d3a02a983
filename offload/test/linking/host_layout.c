// A structure with a type that the device lacks has the host's layout.

// RUN: %libomptarget-compile-run-and-check-generic
// CHECK: 8

#include <stdio.h>

int main(void) {
  struct {
    long double Wide;
    int After;
  } S = {0, 7};
#pragma omp target map(S)
  ++S.After;
  printf("%d\n", S.After);
}
