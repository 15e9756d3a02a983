// A shuffle may read a lane that takes no part, as long as the value is dropped.

// RUN: %libomptarget-compile-generic -g
// RUN: %not %t u 2>&1 | %fcheck-generic
// RUN: %t -
// RUN: %libomptarget-compileopt-generic -g
// RUN: %not %t u 2>&1 | %fcheck-generic
// RUN: %not env LIBOMPTARGET_VGPU_PTX=1 %t u 2>&1 | %fcheck-generic
// RUN: %t -

#include <ompx.h>

enum { Lanes = 10 };

int main(int Count, char **Arguments) {
  const int Receivers = Arguments[Count - 1][0] == 'u' ? Lanes : Lanes - 1;
  int Sums[Lanes];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(Lanes)            \
    map(from : Sums)
  {
    const int Lane = ompx_thread_id_x();
    const int Next = ompx_shfl_down_sync_i((1 << Lanes) - 1, Lane, 1, 32);
    const int Sum = Lane < Receivers ? Lane + Next : Lane;
    // CHECK:      use of a value from an inactive lane in kernel main (line
    // CHECK-NEXT: used by team 0, thread 9 at {{.*}}shuffles.c:[[#@LINE+2]]
    // CHECK-NEXT: read by a shuffle at {{.*}}shuffles.c:[[#@LINE-4]]
    Sums[Lane] = Sum;
  }
  return Sums[3] != 7;
}
