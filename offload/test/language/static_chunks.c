// Each iteration of a static schedule runs once, and one thread has the last,
// with any counter and chunk size.

// RUN: %libomptarget-compile-run-and-check-generic
// RUN: %libomptarget-compileopt-run-and-check-generic
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

#include <limits.h>

#define CHECK_LOOPS(Type)                                                      \
  for (int C = 0; C < 5; ++C) {                                                \
    const Type N = 1000, Chunk = (int[]){1, 7, 999, 1 << 28, INT_MAX}[C];      \
    Type Last[3] = {0}, L;                                                     \
    int Runs = 0;                                                              \
    PRAGMA(omp target map(L, Runs))                                            \
    PRAGMA(omp teams distribute parallel for lastprivate(L) num_teams(3)       \
               dist_schedule(static, Chunk) thread_limit(48))                  \
    for (Type I = 0; I < N; ++I) {                                             \
      L = I;                                                                   \
      PRAGMA(omp atomic)                                                       \
      ++Runs;                                                                  \
    }                                                                          \
    Last[0] = L;                                                               \
    PRAGMA(omp target map(Last, Runs)) {                                       \
      Type M;                                                                  \
      PRAGMA(omp parallel for lastprivate(M) schedule(static, Chunk)           \
                 num_threads(24))                                              \
      for (Type I = 0; I < N; ++I) {                                           \
        M = I;                                                                 \
        PRAGMA(omp atomic)                                                     \
        ++Runs;                                                                \
      }                                                                        \
      Last[1] = M;                                                             \
      PRAGMA(omp parallel for lastprivate(M) schedule(dynamic, Chunk)          \
                 num_threads(24))                                              \
      for (Type I = 0; I < N; ++I) {                                           \
        M = I + 1;                                                             \
        PRAGMA(omp atomic)                                                     \
        ++Runs;                                                                \
      }                                                                        \
      Last[2] = M;                                                             \
    }                                                                          \
    EXPECT(Runs, 3000);                                                        \
    EXPECT(Last[0], 999);                                                      \
    EXPECT(Last[1], 999);                                                      \
    EXPECT(Last[2], 1000);                                                     \
  }

int main(void) {
  CHECK_LOOPS(int)
  CHECK_LOOPS(unsigned)
  CHECK_LOOPS(unsigned long)
  return report();
}
