// A combined target construct maps its lastprivate and linear variables back.

// RUN: %libomptarget-compile-run-and-check-generic
// RUN: %libomptarget-compileopt-run-and-check-generic
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

int main(void) {
  int Last = -1, I = -1;
#pragma omp target teams distribute parallel for lastprivate(Last, I)
  for (I = 0; I < 1000; ++I)
    Last = 2 * I;
  EXPECT(Last, 1998);
  EXPECT(I, 1000);

#pragma omp target teams distribute lastprivate(Last) num_teams(3)
  for (int J = 0; J < 10; ++J)
    Last = J;
  EXPECT(Last, 9);

  long Step = 5;
#pragma omp target parallel for linear(Step : 3)
  for (int J = 0; J < 100; ++J)
    Step += 3;
  EXPECT(Step, 305);
#pragma omp target simd linear(Step : 1) lastprivate(Last)
  for (int J = 0; J < 10; ++J)
    Last = (int)Step++;
  EXPECT(Step, 315);
  EXPECT(Last, 314);

  int Both = 7, Pair[2] = {1, 2};
#pragma omp target parallel for firstprivate(Both, Pair)                       \
    lastprivate(Both, Pair) nowait
  for (int J = 0; J < 100; ++J)
    if (J == 99) {
      Both += J;
      Pair[1] += J;
    }
#pragma omp taskwait
  EXPECT(Both, 106);
  EXPECT(Pair[0], 1);
  EXPECT(Pair[1], 101);
  return report();
}
