// RUN: %libomp-compile -fopenmp-version=51
// RUN: env KMP_TEAMS_THREAD_LIMIT=64 OMP_TEAMS_THREAD_LIMIT=8 OMP_NUM_THREADS=8 %libomp-run
// UNSUPPORTED: gcc

// The thread limit of a target construct holds for the teams inside it.

#include <omp.h>
#include <stdio.h>

int main(void) {
  int Most = 0;
#pragma omp target thread_limit(3) map(Most)
#pragma omp teams num_teams(2) reduction(max : Most)
#pragma omp parallel reduction(max : Most)
  Most = omp_get_num_threads();
  printf("%d threads\n", Most);
  return Most != 3;
}
