// With defaultmap(present), a scalar or a pointer is the mapped one.

// RUN: %libomptarget-compile-run-and-check-generic
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

int main(void) {
  int Scalar = 1, Array[2] = {1, 1}, *Pointer = Array;
#pragma omp target enter data map(to : Scalar, Array)
#pragma omp target enter data map(to : Pointer, Pointer[ : 2])
  Scalar = 10;
#pragma omp target defaultmap(present : scalar)
  Scalar += 1;
#pragma omp target defaultmap(present)
  Pointer[1] = Scalar *= 3;
#pragma omp target update from(Scalar, Array)
  EXPECT(Scalar, 6);
  EXPECT(Array[1], 6);
  return report();
}
