// The plugin gives an image the arena that it names, and teams that do not all
// fit in it take turns.
// REQUIRES: gpu

// RUN: %libomptarget-compileopt-generic
// RUN: env LIBOMPTARGET_REDUCTION_MEMORY=2100 %t | %fcheck-generic
// CHECK: 2 copies fit, total 5376

// RUN: %not --crash env LIBOMPTARGET_REDUCTION_MEMORY=1000 %t 2>&1 \
// RUN:   | %fcheck-generic --check-prefix=SMALL
// SMALL: needs 1024 bytes and 8 for alignment, but the device has 1000 for copies. Raise LIBOMPTARGET_REDUCTION_MEMORY.

#include <omp.h>
#include <stdint.h>
#include <stdio.h>

enum { Teams = 6, Length = 256, Bytes = Length * sizeof(int) };

#if defined(__NVPTX__) || defined(__AMDGCN__)
#pragma omp begin declare target device_type(nohost)
// NOLINTNEXTLINE(readability-identifier-naming)
__attribute__((used, retain, weak,
               visibility("protected"))) void *__omp_reduction_arena_teams;
#pragma omp end declare target

uint64_t __kmpc_gpu_count_copies(void **Arena, uint64_t Bytes, uint64_t Padding,
                                 uint64_t Wanted);
int *__kmpc_gpu_acquire_copies(void **Arena, uint64_t Bytes);
void __kmpc_gpu_release_copies(void **Arena, int *Block);
void __kmpc_gpu_lock_originals(void **Arena);
void __kmpc_gpu_unlock_originals(void **Arena);

static int countCopies(void) {
  return __kmpc_gpu_count_copies(&__omp_reduction_arena_teams, Bytes,
                                 /*Padding=*/8, /*Wanted=*/Teams);
}

static void addCopy(int *Total) {
  void **Arena = &__omp_reduction_arena_teams;
  volatile int *Copy = __kmpc_gpu_acquire_copies(Arena, Bytes);
  for (int I = 0; I < Length; ++I)
    Copy[I] = omp_get_team_num() + 1;
  __kmpc_gpu_lock_originals(Arena);
  for (int I = 0; I < Length; ++I)
    *Total += Copy[I];
  __kmpc_gpu_unlock_originals(Arena);
  __kmpc_gpu_release_copies(Arena, (int *)Copy);
}
#else
static int countCopies(void) { return 0; }
static void addCopy(int *Total) {}
#endif

int main(void) {
  int Fit = 0, Total = 0;
#pragma omp target map(Fit)
  Fit = countCopies();
#pragma omp target teams num_teams(Teams) map(Total)
  addCopy(&Total);
  printf("%d copies fit, total %d\n", Fit, Total);
}
