// On the host, a league of one team of one thread reduces on its own, whatever
// team the thread that met it is in.

// RUN: %libomptarget-compile-generic
// RUN: env OMP_NUM_TEAMS=1 OMP_TEAMS_THREAD_LIMIT=1 %libomptarget-run-generic | %fcheck-generic
// CHECK: 1000 2000 3000

#include <stdio.h>

int main(void) {
  int A = 0;
  int B = 0;
  int C = 0;
#pragma omp target teams distribute parallel for reduction(+ : A) nowait
  for (int I = 0; I < 1000; ++I)
    A += 1;
#pragma omp target teams distribute parallel for reduction(+ : B)              \
    nowait if (target : 0)
  for (int I = 0; I < 1000; ++I)
    B += 2;
#pragma omp taskwait

#pragma omp parallel num_threads(8)
#pragma omp single
#pragma omp target teams distribute parallel for reduction(                    \
        + : C) if (target : 0)
  for (int I = 0; I < 1000; ++I)
    C += 3;
  printf("%d %d %d\n", A, B, C);
}
