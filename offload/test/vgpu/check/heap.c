// Blocks from NVPTX's malloc, which its driver provides.

// RUN: %libomptarget-compile-generic -g
// RUN: %not %t p 2>&1 | %fcheck-generic --check-prefix=PAST
// RUN: %not env LIBOMPTARGET_VGPU_PTX=1 %t p 2>&1 | %fcheck-generic --check-prefix=PAST
// RUN: %not %t u 2>&1 | %fcheck-generic --check-prefix=FREED
// RUN: %not %t t 2>&1 | %fcheck-generic --check-prefix=TWICE
// RUN: %t -
// REQUIRES: nvidiagpu

#include <stdlib.h>

int main(int Count, char **Arguments) {
  const char Case = Arguments[Count - 1][0];
#pragma omp target teams distribute parallel for num_teams(3)
  for (int I = 0; I < 300; ++I) {
    volatile char *Block = malloc(5);
    // PAST: the address is at offset 5 of 5 bytes from malloc
    Block[Case == 'p' ? 5 : 4] = 1;
    free((char *)Block);
    // FREED: the address is at offset 0 of 5 bytes that have been freed
    if (Case == 'u')
      Block[0] = 1;
    // TWICE:      free by team {{.*}}heap.c:[[#@LINE+3]]
    // TWICE-NEXT: the pointer is not from malloc, or was freed before
    if (Case == 't')
      free((char *)Block);
  }
}
