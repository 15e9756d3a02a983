// Locks and critical sections admit one thread, which sees what the last wrote.

// RUN: %libomptarget-compile-generic
// RUN: env LIBOMPTARGET_VGPU_CHECK=1 %libomptarget-run-generic | %fcheck-generic
// RUN: %libomptarget-compileopt-generic
// RUN: env LIBOMPTARGET_VGPU_CHECK=1 %libomptarget-run-generic | %fcheck-generic
// REQUIRES: gpu

#include <omp.h>
#include <stdio.h>

int main(void) {
  omp_lock_t Lock;
  int Free = 0, Taken = 1, Locked = 0, Critical = 0;
#pragma omp target data map(alloc : Lock)
  {
#pragma omp target map(Free, Taken)
    {
      omp_init_lock(&Lock);
      Free = omp_test_lock(&Lock);
      Taken = omp_test_lock(&Lock);
      omp_unset_lock(&Lock);
    }
#pragma omp target teams num_teams(3) thread_limit(64) map(Locked, Critical)
#pragma omp parallel
    {
      omp_set_lock(&Lock);
      ++Locked;
      omp_unset_lock(&Lock);
#pragma omp critical
      ++Critical;
    }
  }
  // CHECK: free 1, taken 0, locked 192, critical 192
  printf("free %d, taken %d, locked %d, critical %d\n", Free, Taken, Locked,
         Critical);
}
