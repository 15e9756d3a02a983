// The images of a program and of its shared libraries use one heap.
// REQUIRES: vgpu

// RUN: %offload-cc -fopenmp-target-jit -O1 %s -fPIC -shared -o %t.so
// RUN: %libomptarget-compile-generic -O1 -DMAIN %t.so
// RUN: %libomptarget-run-generic | %fcheck-generic
// CHECK: 1 2 3

#include <stdio.h>
#include <stdlib.h>

#ifdef MAIN
#define KEEP inProgram
#else
#define KEEP inLibrary
#endif

int *KEEP(int Value) {
  int *P = 0;
#pragma omp target map(from : P)
  {
    P = malloc(sizeof(int));
    *P = Value;
  }
  return P;
}

#ifdef MAIN
int *inLibrary(int Value);

int main(void) {
  int *Kept[] = {inLibrary(1), inProgram(2), inLibrary(3)};
  int Values[3];
#pragma omp target map(to : Kept) map(from : Values)
  for (int I = 0; I < 3; ++I)
    Values[I] = *Kept[I];
  printf("%d %d %d\n", Values[0], Values[1], Values[2]);
}
#endif
