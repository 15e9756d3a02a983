// When all threads of a team run its sequential code, thread 0 does not write a
// value that the others have yet to read.

// RUN: %libomptarget-compileopt-generic
// RUN: env LIBOMPTARGET_VGPU_CHECK=1 %libomptarget-run-generic | %fcheck-generic
// REQUIRES: gpu

#include <stdio.h>

enum { Threads = 128 };

int main(void) {
  int Counter = 3;
  int Seen[Threads];
#pragma omp target teams num_teams(1) thread_limit(Threads) map(Counter, Seen)
  for (int Step = Counter++; Step < 4; ++Step) {
#pragma omp parallel for
    for (int I = 0; I < Threads; ++I)
      Seen[I] = Counter;
  }
  int Wrong = 0;
  for (int I = 0; I < Threads; ++I)
    Wrong += Seen[I] != 4;
  // CHECK: {{^}}0 wrong
  printf("%d wrong\n", Wrong);
}
