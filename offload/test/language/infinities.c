// The least and the greatest of infinities are infinite.

// RUN: %libomptarget-compileopt-run-and-check-generic
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

#include <math.h>

int main(void) {
  float Least = INFINITY;
  double Greatest = -INFINITY, Bins[100];
  for (int I = 0; I < 100; ++I)
    Bins[I] = INFINITY;
#pragma omp target teams distribute parallel for reduction(min : Least, Bins)  \
    reduction(max : Greatest)
  for (int I = 0; I < 1000; ++I) {
    Least = Least < INFINITY ? Least : INFINITY;
    Greatest = Greatest > -INFINITY ? Greatest : -INFINITY;
    if (I < Bins[I % 2])
      Bins[I % 2] = I;
  }
  EXPECT(Least, INFINITY);
  EXPECT(Greatest, -INFINITY);
  EXPECT(Bins[1], 1);
  EXPECT(Bins[2], INFINITY);
  return report();
}
