// A thread that sets an ICV, or nests a region, does not affect other threads or
// later regions.

// RUN: %libomptarget-compile-generic
// RUN: env LIBOMPTARGET_VGPU_CHECK=1 %libomptarget-run-generic | %fcheck-generic
// RUN: %libomptarget-compileopt-generic
// RUN: env LIBOMPTARGET_VGPU_CHECK=1 %libomptarget-run-generic | %fcheck-generic
// REQUIRES: gpu

#include <omp.h>
#include <stdio.h>

enum { Threads = 64 };

static int getChunk(void) {
  omp_sched_t Kind;
  int Chunk;
  omp_get_schedule(&Kind, &Chunk);
  return Chunk;
}

int main(void) {
  int Own[Threads], Later[Threads], Levels[Threads], LastSize = 0;
#pragma omp target teams num_teams(1) thread_limit(2 * Threads)                \
    map(Own, Later, Levels, LastSize)
  {
    omp_set_schedule(omp_sched_static, 5);
#pragma omp parallel num_threads(Threads)
    {
      const int Thread = omp_get_thread_num();
      if (Thread % 2)
        omp_set_schedule(omp_sched_static, 100 + Thread);
#pragma omp barrier
      Own[Thread] = getChunk();
    }
#pragma omp parallel num_threads(Threads)
    {
      const int Thread = omp_get_thread_num();
      Later[Thread] = getChunk();
#pragma omp parallel
      Levels[Thread] = omp_get_level();
    }
#pragma omp parallel num_threads(Threads)
#pragma omp master
    LastSize = omp_get_num_threads();
  }
  int Wrong = 0;
  for (int I = 0; I < Threads; ++I)
    Wrong += Own[I] != (I % 2 ? 100 + I : 5) || Later[I] != 5 || Levels[I] != 2;
  // CHECK: {{^}}0 wrong, 64 threads in the last region
  printf("%d wrong, %d threads in the last region\n", Wrong, LastSize);
}
