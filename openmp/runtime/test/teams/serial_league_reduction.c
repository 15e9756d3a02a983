// A league of one team of one thread reduces on its own, whatever team the
// thread that met it is in.

// RUN: %libomp-compile
// RUN: env OMP_NUM_TEAMS=1 OMP_TEAMS_THREAD_LIMIT=1 %libomp-run
// UNSUPPORTED: gcc, icc, windows

#include <stdio.h>
#include <unistd.h>

int main(void) {
  // A league that waits for the threads of the outer team would wait for ever.
  alarm(60);

  // The outer team is that of the hidden helper threads.
  int Deferred = 0;
#pragma omp target teams distribute parallel for reduction(+ : Deferred) nowait
  for (int I = 0; I < 1000; ++I)
    Deferred += 1;
#pragma omp taskwait

  int Nested = 0;
#pragma omp parallel num_threads(8)
#pragma omp single
#pragma omp target teams distribute parallel for reduction(+ : Nested)
  for (int I = 0; I < 1000; ++I)
    Nested += 2;

  printf("%d %d\n", Deferred, Nested);
  return Deferred != 1000 || Nested != 2000;
}
