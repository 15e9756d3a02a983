// Reductions and atomics are right on memory of the host, which an AMD GPU
// reaches over PCIe, with only some of its atomics.

// RUN: %libomptarget-compileopt-run-and-check-generic
// REQUIRES: gpu
// CHECK: 12 checks, 0 failed

#include "Inputs/check.h"

#include <omp.h>

// NOLINTBEGIN(readability-identifier-naming)
void *llvm_omp_target_alloc_host(size_t Size, int Device);
void llvm_omp_target_free_host(void *Memory, int Device);
// NOLINTEND(readability-identifier-naming)

// Bins in shared memory, and too many for that.
enum { Few = 100, Many = 8192, N = 2 * Many };

#define CHECK_BINS(Operator, Update, Length, Start, Right)                     \
  for (int I = 0; I < (Length); ++I)                                           \
    H[I] = (Start);                                                            \
  PRAGMA(omp target teams distribute parallel for num_teams(3)                 \
             reduction(Operator : H[0 : Length]))                              \
  for (int I = 0; I < N; ++I)                                                  \
    Update;                                                                    \
  EXPECT(H[1], Right);

#define CHECK_OPERATORS(Length)                                                \
  CHECK_BINS(|, H[I % (Length)] |= 6, Length, 1, 7)                            \
  CHECK_BINS(&, H[I % (Length)] &= 6, Length, 3, 2)                            \
  CHECK_BINS(^, H[I % (Length)] ^= I == 1, Length, 3, 2)                       \
  CHECK_BINS(max, if (5 > H[I % (Length)]) H[I % (Length)] = 5, Length, 1, 5)  \
  CHECK_BINS(min, if (5 < H[I % (Length)]) H[I % (Length)] = 5, Length, 9, 5)

int main(void) {
  const int Device = omp_get_default_device();
  int *H = llvm_omp_target_alloc_host(Many * sizeof(int), Device);
  omp_target_associate_ptr(H, H, Many * sizeof(int), 0, Device);
  CHECK_OPERATORS(Few)
  CHECK_OPERATORS(Many)

  H[0] = H[1] = 0;
#pragma omp target teams distribute parallel for
  for (int I = 0; I < 31; ++I) {
#pragma omp atomic
    H[0] |= 1 << I;
#pragma omp atomic
    H[1] -= 2;
  }
  EXPECT(H[0], 0x7FFFFFFF);
  EXPECT(H[1], -62);
  omp_target_disassociate_ptr(H, Device);
  llvm_omp_target_free_host(H, Device);
  return report();
}
