// Loops with a dynamic schedule that only some threads of a block run.

// RUN: %libomptarget-compile-generic
// RUN: env LIBOMPTARGET_VGPU_CHECK=1 %libomptarget-run-generic | %fcheck-generic
// RUN: %libomptarget-compileopt-generic
// RUN: env LIBOMPTARGET_VGPU_CHECK=1 %libomptarget-run-generic | %fcheck-generic
// REQUIRES: gpu

#include <omp.h>
#include <stdio.h>

enum { N = 500, Rows = 4 };

static void visit(int *Counts) {
#pragma omp for schedule(dynamic, 3)
  for (int I = 0; I < N; ++I)
    ++Counts[I];
}

int main(void) {
  int Counts[Rows][N] = {{0}};
#pragma omp target teams num_teams(1) thread_limit(256) map(Counts)
  {
    // The main thread alone, part of the block, and single threads in it.
    visit(Counts[0]);
#pragma omp parallel num_threads(64)
    visit(Counts[1]);
#pragma omp parallel num_threads(64)
    {
      const int Thread = omp_get_thread_num();
      if (Thread == 2 || Thread == 3) {
#pragma omp parallel
        visit(Counts[Thread]);
      }
    }
  }
  int Wrong = 0;
  for (int Row = 0; Row < Rows; ++Row)
    for (int I = 0; I < N; ++I)
      Wrong += Counts[Row][I] != 1;
  // CHECK: {{^}}0 wrong
  printf("%d wrong\n", Wrong);
}
