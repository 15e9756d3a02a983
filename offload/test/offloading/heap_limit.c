// An allocation that the device heap cannot hold stops the kernel.

// RUN: %libomptarget-compileopt-generic
// RUN: env LIBOMPTARGET_HEAP_SIZE=1048576 %libomptarget-run-generic
// RUN: env LIBOMPTARGET_HEAP_SIZE=1040000 %libomptarget-run-fail-generic
// REQUIRES: amdgpu

#include <stdlib.h>

int main(void) {
  void *Blocks[4];
#pragma omp target map(from : Blocks)
  for (int I = 0; I < 4; ++I)
    Blocks[I] = malloc(1 << 18);
}
