// Reductions of wide types link without -latomic.

// RUN: %libomptarget-compile-run-and-check-generic
// UNSUPPORTED: gpu
// CHECK: 45 90 45

#include <stdio.h>

int main(void) {
  double _Complex Z = 0;
  __int128 Wide = 0;
#pragma omp parallel for reduction(+ : Z, Wide) num_threads(2)
  for (int I = 0; I < 10; ++I) {
    Z += __builtin_complex(1.0 * I, 2.0 * I);
    Wide += (__int128)I << 64;
  }
  printf("%g %g %d\n", __real__ Z, __imag__ Z, (int)(Wide >> 64));
}
