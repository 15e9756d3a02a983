// A given grid gives the same bits, whichever team comes last.

// RUN: %libomptarget-compileopt-generic && %libomptarget-run-generic > %t.out
// RUN: env LIBOMPTARGET_VGPU_SEED=1 %libomptarget-run-generic | diff %t.out -
// RUN: env LIBOMPTARGET_VGPU_SEED=2 %libomptarget-run-generic | diff %t.out -
// RUN: env LIBOMPTARGET_VGPU_SEED=3 %libomptarget-run-generic | diff %t.out -
// RUN: %fcheck-generic < %t.out
// REQUIRES: gpu
// CHECK-COUNT-2: 12.090

#include <stdio.h>

int main(void) {
  float Combined = 0, Generic = 0;
#pragma omp target teams distribute parallel for reduction(+ : Combined)       \
    num_teams(7) schedule(static, 3)
  for (int I = 1; I <= 100000; ++I)
    Combined += 1.0F / (float)I;
#pragma omp target teams distribute reduction(+ : Generic) num_teams(70)
  for (int I = 1; I <= 100000; ++I)
    Generic += 1.0F / (float)I;
  printf("%f %a\n%f %a\n", Combined, Combined, Generic, Generic);
}
