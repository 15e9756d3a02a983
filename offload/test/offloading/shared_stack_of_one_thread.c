// The only thread of a team may use the whole of the runtime's shared stack.
// Its variables must not overlap, however much of that they take.

// RUN: %libomptarget-compile-run-and-check-generic
// REQUIRES: gpu

#include <stdio.h>

// Each call's array is on that stack, since its address escapes.
static int countDamaged(int Depth, char **Innermost) {
  char Bytes[64];
  *Innermost = &Bytes[0];
  Bytes[0] = (char)Depth;
  const int Inner = Depth ? countDamaged(Depth - 1, Innermost) : 0;
  return Inner + (Bytes[0] != Depth);
}

int main(void) {
  int Damaged = -1;
#pragma omp target parallel num_threads(1) thread_limit(1) map(Damaged)
  {
    char *Innermost;
    Damaged = countDamaged(10, &Innermost);
  }
  // CHECK: 0 damaged
  printf("%d damaged\n", Damaged);
}
