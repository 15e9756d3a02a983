// RUN: %libomp-compile-and-run
// UNSUPPORTED: gcc

// The thread with the last iteration runs no earlier one after it.

#include <stdio.h>
#include <unistd.h>

int main(void) {
  int Last = -1;
#pragma omp parallel for lastprivate(Last) schedule(nonmonotonic : dynamic)    \
    num_threads(2)
  for (int I = 0; I < 100; ++I) {
    if (I < 3)
      usleep(50000);
    Last = I;
  }
  printf("%d\n", Last);
  return Last != 99;
}
