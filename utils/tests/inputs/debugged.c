// A kernel for a debugger to stop in.

#include <stdio.h>

int Scale = 3;
#pragma omp declare target(Scale)

struct Point {
  int X;
  double Y;
};

static double weigh(struct Point P) {
  const double Weight = P.Y * Scale;
  return Weight + P.X; // In the function.
}

int main(void) {
  double Values[256], Sum = 0;
  for (int I = 0; I < 256; ++I)
    Values[I] = I + 0.5;
#pragma omp target enter data map(to : Values)
#pragma omp target teams distribute parallel for reduction(+ : Sum)            \
    num_teams(4) thread_limit(64) schedule(static, 1)
  for (int I = 0; I < 256; ++I) {
    const struct Point P = {I, Values[I]};
    Sum += weigh(P); // In the kernel.
  }
  printf("Sum is %g\n", Sum);
}
