// What is freed can be allocated again, in any size.

// RUN: %libomptarget-compileopt-generic
// RUN: env LIBOMPTARGET_HEAP_SIZE=1048576 %libomptarget-run-generic | %fcheck-generic
// RUN: env LIBOMPTARGET_HEAP_SIZE=1048576 LIBOMPTARGET_VGPU_SEED=1 \
// RUN:   LIBOMPTARGET_VGPU_PTX=1 %libomptarget-run-generic | %fcheck-generic
// REQUIRES: amdgpu || vgpu

#include <stdio.h>
#include <stdlib.h>

static int fits(size_t Size) {
  char *volatile Block = malloc(Size);
  free(Block);
  return Block != 0;
}

struct Link {
  struct Link *Next;
};

static int fillAndEmpty(size_t Size) {
  struct Link *Last = 0;
  int Count = 0;
  for (struct Link *New; (New = malloc(Size)); Last = New, ++Count)
    New->Next = Last;
  for (struct Link *Next; Last; Last = Next) {
    Next = Last->Next;
    free(Last);
  }
  return Count;
}

int main(void) {
  int Same = 0, Growing = 0, Small = 0, Whole = 0, Wrong = 0;
  for (int Launch = 0; Launch < 100; ++Launch) {
#pragma omp target map(Same, Growing)
    {
      Same += fits(65536);
      Growing += fits((size_t)10000 * (Launch + 1));
    }
  }
  // CHECK: same 100, growing 100
  printf("same %d, growing %d\n", Same, Growing);

#pragma omp target map(Small, Whole)
  {
    Small = fillAndEmpty(496);
    Whole = fits(1040000);
  }
  // CHECK: small {{2[0-9][0-9][0-9]}}, whole 1
  printf("small %d, whole %d\n", Small, Whole);

#pragma omp target teams distribute parallel for num_teams(3) thread_limit(64) \
    reduction(+ : Wrong)
  for (int I = 0; I < 1500; ++I) {
    const int Length = 1 + I * 37 % 300;
    volatile int *Block = malloc(Length * sizeof(int));
    Block[0] = Block[Length - 1] = I;
    Wrong += !fits(1 + I % 500) || Block[0] != I || Block[Length - 1] != I;
    free((void *)Block);
  }
#pragma omp target map(Whole)
  Whole = fits(1040000);
  // CHECK: wrong 0, whole 1
  printf("wrong %d, whole %d\n", Wrong, Whole);
}
