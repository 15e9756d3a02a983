// Nested regions, and the ICVs that threads set, take nothing from the heap.

// RUN: %libomptarget-compile-generic
// RUN: env LIBOMPTARGET_HEAP_SIZE=65536 %libomptarget-run-generic | %fcheck-generic
// RUN: %libomptarget-compileopt-generic
// RUN: env LIBOMPTARGET_HEAP_SIZE=65536 %libomptarget-run-generic | %fcheck-generic
// RUN: %if vgpu %{ env LIBOMPTARGET_HEAP_SIZE=65536 LIBOMPTARGET_VGPU_PTX=1 \
// RUN:   LIBOMPTARGET_VGPU_CHECK=1 %libomptarget-run-generic | %fcheck-generic %}
// REQUIRES: gpu
// CHECK: {{^}}0 wrong

#include <omp.h>
#include <stdio.h>

enum { N = 256, Launches = 100 };
int Wrong;
#pragma omp declare target(Wrong)

static void expect(int Got, int Right) {
  if (Got == Right)
    return;
#pragma omp atomic
  ++Wrong;
}

__attribute__((noinline)) static void nest(void) {
  omp_set_num_threads(3);
#pragma omp parallel
  {
    expect(omp_get_level(), 2);
    expect(omp_get_max_threads(), 3);
    omp_set_num_threads(5);
#pragma omp task if (0)
    omp_set_num_threads(7);
#pragma omp task
    omp_set_num_threads(9);
    expect(omp_get_max_threads(), 5);
#pragma omp parallel
    expect(omp_get_level(), 3);
  }
  expect(omp_get_level(), 1);
  expect(omp_get_max_threads(), 3);
}

int main(void) {
  for (int Launch = 0; Launch < Launches; ++Launch) {
    // The second is one parallel region to its end, where nothing could free.
#pragma omp target teams distribute parallel for thread_limit(64)
    for (int I = 0; I < N; ++I)
      nest();
    int Count = 0;
#pragma omp target teams distribute parallel for thread_limit(64)              \
    reduction(+ : Count)
    for (int I = 0; I < N; ++I) {
      nest();
      ++Count;
    }
    expect(Count, N);
  }
  const int OnHost = Wrong;
#pragma omp target update from(Wrong)
  printf("%d wrong\n", OnHost + Wrong);
}
