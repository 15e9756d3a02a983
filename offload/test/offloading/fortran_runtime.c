// DeviceRTL's part of Flang's runtime, called as Flang's code calls it.
// REQUIRES: gpu

// RUN: %libomptarget-compile-generic
// RUN: %not --crash %t 2>&1 | %fcheck-generic

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/// CFI_cdesc_t, for an array of rank one.
struct Descriptor {
  int *Base;
  uint64_t ElementSize;
  int32_t Version;
  uint8_t Rank, Type, Attribute, HasAddendum;
  int64_t LowerBound, Extent, ByteStride;
};

#if defined(__NVPTX__) || defined(__AMDGCN__)
void _FortranAAssign(struct Descriptor *To, struct Descriptor *From,
                     const char *File, int Line);
void _FortranACopyInAssign(struct Descriptor *Copy, struct Descriptor *Variable,
                           const char *File, int Line);
void _FortranACopyOutAssign(struct Descriptor *Variable,
                            struct Descriptor *Copy, const char *File,
                            int Line);
bool _FortranAIsContiguous(struct Descriptor *Array);
void _FortranAStopStatement(int Code, bool IsError, bool Quiet);

static struct Descriptor section(int *First, int64_t Extent, int64_t Step) {
  return (struct Descriptor){.Base = First,
                             .ElementSize = sizeof(int),
                             .Rank = 1,
                             .LowerBound = 1,
                             .Extent = Extent,
                             .ByteStride = Step * (int64_t)sizeof(int)};
}

static void show(const char *Name, int *A) {
  printf("%s %d %d %d %d\n", Name, A[0], A[1], A[2], A[3]);
}

static void run(void) {
  int A[4] = {1, 2, 3, 4};

  // CHECK: reversed in place 4 3 2 1
  struct Descriptor Whole = section(A, 4, 1), Reversed = section(A + 3, 4, -1);
  _FortranAAssign(&Whole, &Reversed, __FILE__, __LINE__);
  show("reversed in place", A);

  // CHECK: contiguous: section 0, copy 1
  // CHECK: copied out 4 3 20 1
  struct Descriptor Odd = section(A, 2, 2), Copy;
  _FortranACopyInAssign(&Copy, &Odd, __FILE__, __LINE__);
  printf("contiguous: section %d, copy %d\n", _FortranAIsContiguous(&Odd),
         _FortranAIsContiguous(&Copy));
  Copy.Base[1] *= 10;
  _FortranACopyOutAssign(&Odd, &Copy, __FILE__, __LINE__);
  show("copied out", A);

  // CHECK: Fortran ERROR STOP on the device: code 7
  _FortranAStopStatement(7, /*IsError=*/true, /*Quiet=*/false);
}
#else
static void run(void) {}
#endif

int main(void) {
#pragma omp target
  run();
}
