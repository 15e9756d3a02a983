// The back ends have __builtin_powi, with any sign of base and exponent.

// RUN: %libomptarget-compileopt-generic
// RUN: env LIBOMPTARGET_VGPU_PTX=1 %t | %fcheck-generic
// REQUIRES: gpu
// CHECK: -0.125 0.25 -0.5 1 -2 4 -8 | 243

#include <stdio.h>

int main(int Argc, char **Argv) {
  double Powers[7];
  float Small = 0;
#pragma omp target map(from : Powers) map(Small)
  for (int I = 0; I < 7 * Argc; ++I) {
    Powers[I] = __builtin_powi(-2.0 * Argc, I - 3);
    Small = __builtin_powif(3.0F * Argc, I - 1);
  }
  for (int I = 0; I < 7; ++I)
    printf("%g ", Powers[I]);
  printf("| %g\n", Small);
}
