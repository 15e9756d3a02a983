// The active lanes are those that a GPU would have together.

// RUN: %libomptarget-compile-run-and-check-generic
// RUN: %libomptarget-compileopt-run-and-check-generic
// RUN: env LIBOMPTARGET_VGPU_SEED=5 %libomptarget-run-generic | %fcheck-generic
// REQUIRES: vgpu

#include <omp.h>
#include <stdio.h>

#pragma omp begin declare target
__attribute__((noinline)) static unsigned long getActiveLanes(void) {
#if defined(__NVPTX__)
  return __nvvm_activemask();
#elif defined(__AMDGCN__)
  return __builtin_amdgcn_read_exec();
#else
  return 0;
#endif
}
#pragma omp end declare target

int main(void) {
  unsigned long Seen[8][8] = {{0}};
#pragma omp target parallel num_threads(8) map(Seen)
  {
    const int Lane = omp_get_thread_num();
    unsigned long *Own = Seen[Lane];
    Own[0] = getActiveLanes();
    if (Lane % 2)
      Own[1] = getActiveLanes();
    Own[2] = getActiveLanes();
    // Lanes that skip the end of a round wait for the others to finish it.
    for (int Round = 0; Round < 2 + (Lane > 5); ++Round) {
      Own[3 + Round] = getActiveLanes();
      if (Lane < 2)
        Own[6] = getActiveLanes();
    }
    Own[7] = getActiveLanes();
  }
  for (int Lane = 1; Lane < 8; Lane += 6)
    for (int I = 0; I < 8; ++I)
      printf("%lx%c", Seen[Lane][I], I == 7 ? '\n' : ' ');
}

// CHECK:      ff aa ff ff ff 0 3 ff
// CHECK-NEXT: ff aa ff ff ff c0 0 ff
