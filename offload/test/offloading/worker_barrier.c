// The barrier of a generic kernel's workers orders their memory accesses.

// RUN: %libomptarget-compile-generic
// RUN: env LIBOMPTARGET_VGPU_CHECK=1 %libomptarget-run-generic | %fcheck-generic
// REQUIRES: gpu

#include <omp.h>
#include <stdio.h>

enum { Threads = 128 };

int main(void) {
  int Slots[Threads], Seen[Threads], Size = 0;
#pragma omp target teams num_teams(1) thread_limit(256) map(Slots, Seen, Size)
  {
    Size = Threads;
#pragma omp parallel num_threads(Threads)
    {
      const int Own = omp_get_thread_num();
      Slots[Own] = Own;
#pragma omp barrier
      Seen[Own] = Slots[Size - 1 - Own];
    }
  }
  // CHECK: {{^}}127 ... 0
  printf("%d ... %d\n", Seen[0], Seen[Threads - 1]);
}
