// A generic team whose block has no room for a warp of workers.

// RUN: %libomptarget-compile-run-and-check-generic
// REQUIRES: gpu

#include <omp.h>
#include <stdio.h>

int main(void) {
  int Limit = 0, Runs = 0;
#pragma omp target teams num_teams(1) thread_limit(8) map(Limit, Runs)
  {
    Limit = omp_get_thread_limit();
#pragma omp parallel
    {
#pragma omp atomic
      ++Runs;
    }
  }
  // CHECK: {{^}}limit [[LIMIT:[1-8]]], ran [[LIMIT]]{{$}}
  printf("limit %d, ran %d\n", Limit, Runs);
}
