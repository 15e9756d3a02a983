// Each unit's static variables can be updated, and so can hidden ones.

// RUN: %clang-generic -O2 -fvisibility=hidden -DSECOND -c %s -o %t.o
// RUN: %libomptarget-compile-generic -fvisibility=hidden %t.o
// RUN: %libomptarget-run-generic | %fcheck-generic
// CHECK: 4 checks, 0 failed

#pragma omp declare target
static int Scale = 1;
#pragma omp end declare target

static int scale(int By) {
  int Result = 0;
  Scale = By;
#pragma omp target update to(Scale)
#pragma omp target map(from : Result)
  Result = Scale++;
  return Result;
}

static int fetch(void) {
#pragma omp target update from(Scale)
  return Scale;
}

#ifdef SECOND
int scaleSecond(int By) { return scale(By) + fetch(); }
#else
#include "../reduction/Inputs/check.h"

int scaleSecond(int By);

int Hidden[2];
#pragma omp declare target(Hidden)

int main(void) {
  const int First = scale(3), Second = scaleSecond(10);
  EXPECT(First, 3);
  EXPECT(Second, 21);
  EXPECT(fetch(), 4);
  Hidden[0] = 7;
#pragma omp target map(always, tofrom : Hidden)
  Hidden[1] = Hidden[0];
  EXPECT(Hidden[1], 7);
  return report();
}
#endif
