// The device heap ends where its size says.

// RUN: %libomptarget-compileopt-generic
// RUN: env LIBOMPTARGET_HEAP_SIZE=1048832 %libomptarget-run-generic \
// RUN:   | %fcheck-generic -DBLOCKS=4
// RUN: env LIBOMPTARGET_HEAP_SIZE=1040000 %libomptarget-run-generic \
// RUN:   | %fcheck-generic -DBLOCKS=3
// REQUIRES: amdgpu || vgpu
// CHECK: got [[BLOCKS]] blocks

#include <stdio.h>
#include <stdlib.h>

int main(void) {
  void *Blocks[5];
#pragma omp target map(from : Blocks)
  for (int I = 0; I < 5; ++I)
    Blocks[I] = malloc(1 << 18);
  int Count = 0;
  for (int I = 0; I < 5; ++I)
    Count += Blocks[I] != 0;
  printf("got %d blocks\n", Count);
}
