// omp_alloc and its kin, in a heap that is smaller than all that is allocated.
// REQUIRES: gpu

// RUN: %libomptarget-compileopt-generic
// RUN: env LIBOMPTARGET_HEAP_SIZE=1048576 %libomptarget-run-generic | %fcheck-generic
// RUN: env LIBOMPTARGET_HEAP_SIZE=1048576 LIBOMPTARGET_VGPU_SEED=1 \
// RUN:   %libomptarget-run-generic | %fcheck-generic
// CHECK: 0 wrong in one thread, 0 in many

#include <omp.h>
#include <stdint.h>
#include <stdio.h>

int main(void) {
  const omp_allocator_handle_t Default = omp_default_mem_alloc;
  int Alone = 0;
#pragma omp target map(Alone)
  {
    Alone += omp_alloc(0, Default) != 0;
    Alone += omp_alloc((size_t)1 << 39, Default) != 0;
    Alone += omp_alloc(SIZE_MAX, Default) != 0;
    Alone += omp_calloc((size_t)1 << 32, ((size_t)1 << 32) + 1, Default) != 0;
    omp_free(0, Default);

    for (size_t Alignment = 1; Alignment <= 4096; Alignment *= 4) {
      char *P = omp_aligned_alloc(Alignment, Alignment, omp_null_allocator);
      Alone += (uintptr_t)P % Alignment != 0;
      P[Alignment - 1] = 1;
      omp_free(P, omp_null_allocator);
      P = omp_aligned_calloc(Alignment, 1, Alignment, Default);
      Alone += (uintptr_t)P % Alignment != 0 || P[Alignment - 1];
      omp_free(P, Default);
    }

    int *Grown = 0;
    for (int I = 0; I < 40; ++I) {
      Grown = omp_realloc(Grown, (I + 1) * sizeof(int), Default, Default);
      Grown[I] = I;
    }
    for (int I = 0; I < 40; ++I)
      Alone += Grown[I] != I;
    Alone += omp_realloc(Grown, 0, Default, Default) != 0;
  }

  int Many = 0;
#pragma omp target teams distribute parallel for reduction(+ : Many)           \
    num_teams(2) thread_limit(64)
  for (int I = 0; I < 2000; ++I) {
    volatile int *P = omp_alloc(1000 + I % 3 * 500, omp_thread_mem_alloc);
    P[0] = I;
    // Other threads allocate meanwhile.
    omp_free(omp_alloc(1000, Default), Default);
    Many += P[0] != I;
    omp_free((void *)P, omp_thread_mem_alloc);
  }
  printf("%d wrong in one thread, %d in many\n", Alone, Many);
}
