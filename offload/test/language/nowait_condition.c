// The clauses after `nowait(condition)` count, and a false one waits.

// RUN: %libomptarget-compile-run-and-check-generic
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

int main(int Argc, char **Argv) {
  int Now = 0, Later = 0;
#pragma omp target nowait(Argc > 1) map(from : Now)
  Now = 1;
  EXPECT(Now, 1);
#pragma omp target nowait(1) map(from : Later)
  Later = 2;
#pragma omp taskwait
  EXPECT(Later, 2);
  return report();
}
