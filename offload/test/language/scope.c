// The scope construct, with each of its clauses.

// RUN: %libomptarget-compile-generic -fopenmp-version=52
// RUN: %libomptarget-run-generic | %fcheck-generic
// RUN: %libomptarget-compileopt-generic -fopenmp-version=52
// RUN: %libomptarget-run-generic | %fcheck-generic
// CHECK: 4 checks, 0 failed

#include "../reduction/Inputs/check.h"

#include <omp.h>

int main(void) {
  int Sum = 100, Threads = 0, Seen = 0, Start = 5, Own = 7;
#pragma omp target parallel map(Sum, Threads, Seen, Start, Own) num_threads(6)
  {
#pragma omp scope reduction(+ : Sum) firstprivate(Start) private(Own)
    {
      Own = ++Start;
      Sum += Own;
    }
    // The barrier at its end makes the sum complete.
#pragma omp scope reduction(+ : Seen) nowait
    Seen += Sum == 100 + 6 * omp_get_num_threads();
#pragma omp masked
    Threads = omp_get_num_threads();
  }
  EXPECT(Sum, 100 + 6 * Threads);
  EXPECT(Seen, Threads);
  EXPECT(Start, 5);
  EXPECT(Own, 7);
  return report();
}
