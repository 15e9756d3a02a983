// Each captured variable is one argument, whatever else its clause lists.

// RUN: %libomptarget-compile-run-and-check-generic
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

typedef struct {
  int *Values;
} Field;

int main(void) {
  int Values[2] = {1, 2}, Others[2] = {3, 4}, *P = Others, Sum = 0;
  Field Object = {Values}, *F = &Object;
#pragma omp target map(Sum, F[ : 1]) map(to : F -> Values[ : 2]) map(P, P[ : 2])
  {
    const int First = F->Values[1];
    const int Second = P[1];
    Sum = 10 * First + Second;
  }
  EXPECT(Sum, 24);
  return report();
}
