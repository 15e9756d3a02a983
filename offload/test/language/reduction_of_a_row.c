// A reduction of a section or an element behind two pointers.

// RUN: %libomptarget-compile-run-and-check-generic
// RUN: %libomptarget-compileopt-run-and-check-generic
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

int main(void) {
  int Storage[3][100] = {{0}}, *Rows[3] = {Storage[0], Storage[1], Storage[2]};
  int **P = Rows;
#pragma omp target teams distribute parallel for reduction(+ : P[1][10 : 20])
  for (int I = 0; I < 1000; ++I)
    P[1][10 + I % 20] += 1;
  EXPECT(Storage[1][10], 50);
  EXPECT(Storage[1][29], 50);
  EXPECT(Storage[0][10], 0);

#pragma omp target map(Storage)
  {
    int *Local[2] = {Storage[0], Storage[2]}, **Q = Local;
#pragma omp parallel for reduction(+ : Q[1][ : 100])                           \
    reduction(max : Local[0][5])
    for (int I = 0; I < 1000; ++I) {
      Q[1][I % 100] += 1;
      Local[0][5] = I > Local[0][5] ? I : Local[0][5];
    }
  }
  EXPECT(Storage[2][99], 10);
  EXPECT(Storage[0][5], 999);
  return report();
}
