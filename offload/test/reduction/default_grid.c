// The default grid has a team for each tile, and no more than fit on the device.
// Clauses and environment variables come first.

// RUN: %libomptarget-compileopt-generic
// DEFINE: %{grids} = rm -f %t.json && env LIBOMPTARGET_VGPU_CHECK=0 \
// DEFINE:   LIBOMPTARGET_VGPU_STATS=%t.json
// DEFINE: %{check} = %t && %fcheck-generic < %t.json --check-prefix
// RUN: %{grids} %{check} CHECK
// RUN: %{grids} OMP_NUM_TEAMS=5 OMP_TEAMS_THREAD_LIMIT=64 %{check} LIMITS
// RUN: %{grids} LIBOMPTARGET_REDUCTION_WAVES=2 %{check} WAVES
// RUN: %{grids} LIBOMPTARGET_REUSE_BLOCKS_FOR_HIGH_TRIP_COUNT=0 %{check} ALL
// RUN: %{grids} LIBOMPTARGET_MIN_THREADS_FOR_LOW_TRIP_COUNT=8 %{check} LOW
// REQUIRES: vgpu

// CHECK:      "teams":1,"threads":{{128|256}},
// CHECK-NEXT: "teams":10,"threads":128,
// CHECK-NEXT: "teams":{{2112|1760}},"threads":128,
// CHECK-NEXT: "teams":7,"threads":96,

// LIMITS:         "teams":2,"threads":64,
// LIMITS-COUNT-3: "teams":5,"threads":64,

// WAVES: "teams":{{4224|3520}},"threads":128,
// ALL:   "teams":5000,"threads":128,
// LOW:   "teams":125,"threads":8,

#include <stdlib.h>

enum { Tile = 128 * 8, Most = 5000 * Tile };

int main(void) {
  double *X = calloc(Most, sizeof(double));
  double S = 0;
  X[999] = 1;
#pragma omp target data map(to : X[0 : Most])
  {
#pragma omp target teams distribute parallel for reduction(+ : S)
    for (int I = 0; I < 1000; ++I)
      S += X[I];
    for (long N = 10L * Tile; N <= Most; N *= 500) {
#pragma omp target teams distribute parallel for reduction(+ : S)              \
    thread_limit(128)
      for (int I = 0; I < N; ++I)
        S += X[I];
    }
#pragma omp target teams distribute parallel for reduction(+ : S) num_teams(7) \
    thread_limit(96)
    for (int I = 0; I < 1000; ++I)
      S += X[I];
  }
  free(X);
  return S != 4;
}
