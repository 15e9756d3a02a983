// Allocators with traits, and the variables that `allocate` places.

// RUN: %libomptarget-compile-run-and-check-generic
// RUN: %libomptarget-compileopt-run-and-check-generic
// REQUIRES: gpu
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

#include <omp.h>
#include <stdint.h>

static int isAligned(const void *Address, int Alignment) {
  const volatile uintptr_t Number = (uintptr_t)Address;
  return Address && Number % Alignment == 0;
}

int main(void) {
  const omp_alloctrait_t Traits[] = {{omp_atk_alignment, 256},
                                     {omp_atk_pool_size, 4000},
                                     {omp_atk_fallback, omp_atv_null_fb}};
  omp_allocator_handle_t Pool;
  int Holds[6] = {0};
#pragma omp target uses_allocators(Pool(Traits)) map(Holds)
  {
    void *First = omp_alloc(3000, Pool);
    Holds[0] = isAligned(First, 256);
    Holds[1] = !omp_alloc(3000, Pool);
    omp_free(First, Pool);
    char Placed[3000];
#pragma omp allocate(Placed) allocator(Pool)
    Holds[2] = isAligned(Placed, 256);

    const omp_alloctrait_t Tiny[] = {{omp_atk_pool_size, 8},
                                     {omp_atk_alignment, 64}};
    const omp_allocator_handle_t Own =
        omp_init_allocator(omp_default_mem_space, 2, (omp_alloctrait_t *)Tiny);
    int *Zeros = omp_calloc(100, sizeof(int), Own);
    Holds[3] = Zeros && !Zeros[99];
    omp_free(Zeros, Own);
    omp_destroy_allocator(Own);
  }

  int Sum = 0;
#pragma omp target uses_allocators(                                            \
        omp_default_mem_alloc, omp_large_cap_mem_alloc, omp_const_mem_alloc,   \
            omp_pteam_mem_alloc) map(Holds, Sum)
  {
    int Shared[64], Wide = 0, A = 1, B = 2, C = 3;
#pragma omp allocate(Shared) allocator(omp_default_mem_alloc)
#pragma omp allocate(Wide) allocator(omp_default_mem_alloc) align(512)
    Holds[4] = isAligned(&Wide, 512);
#pragma omp parallel firstprivate(A, B, C)                                     \
    allocate(omp_large_cap_mem_alloc : A)                                      \
    allocate(allocator(omp_const_mem_alloc) : B)                               \
    allocate(omp_pteam_mem_alloc : C) num_threads(4)
    {
      A = B = C = omp_get_thread_num();
#pragma omp barrier
#pragma omp for
      for (int I = 0; I < 64; ++I)
        Shared[I] = I + A + B + C - 3 * omp_get_thread_num();
#pragma omp masked
      Wide = 1;
    }
    Holds[5] = Wide;
    for (int I = 0; I < 64; ++I)
      Sum += Shared[I];
  }
  EXPECT(Sum, 2016);
  for (int I = 0; I < 6; ++I)
    EXPECT(Holds[I], 1);
  return report();
}
