// A seed picks the order of teams, warps and lanes, and always the same one.

// RUN: %libomptarget-compileopt-generic
// RUN: env LIBOMPTARGET_VGPU_SEED=1 %t > %t.first
// RUN: env LIBOMPTARGET_VGPU_SEED=" 1 " %t | diff %t.first -
// RUN: env LIBOMPTARGET_VGPU_SEED=2 %t > %t.second
// RUN: %not diff %t.first %t.second > /dev/null
// RUN: %fcheck-generic < %t.first
// RUN: %t | %fcheck-generic --check-prefix=PLAIN
// REQUIRES: vgpu

// CHECK: out of order: teams 1, warps 1, lanes 1
// PLAIN: out of order: teams 0, warps 0, lanes 0

#include <stdio.h>

enum { Teams = 6, Threads = 256 };

int main(void) {
  int Next = 0, Turn[Teams][Threads];
#pragma omp target teams distribute parallel for collapse(2) map(Next, Turn)   \
    num_teams(Teams) thread_limit(Threads)
  for (int Team = 0; Team < Teams; ++Team)
    for (int Thread = 0; Thread < Threads; ++Thread) {
#pragma omp atomic capture
      Turn[Team][Thread] = Next++;
    }

  int Swapped[3] = {0};
  for (int Team = 1; Team < Teams; ++Team) {
    Swapped[0] |= Turn[Team][0] < Turn[Team - 1][0];
    Swapped[1] |= Turn[Team][128] < Turn[Team][64];
    Swapped[2] |= Turn[Team][1] < Turn[Team][0];
    printf("%d ", Turn[Team][0]);
  }
  printf("\nout of order: teams %d, warps %d, lanes %d\n", Swapped[0],
         Swapped[1], Swapped[2]);
}
