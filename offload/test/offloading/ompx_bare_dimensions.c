// A bare kernel runs on a grid of three dimensions, and any other refuses one.
// Clang's clauses have one dimension, so this adds the rest to the launch.

// RUN: %libomptarget-compileopt-generic -Wl,--wrap=__tgt_target_kernel
// RUN: %libomptarget-run-fail-generic 2>&1 | %fcheck-generic
// REQUIRES: nvidiagpu || vgpu

#include <ompx.h>
#include <stdint.h>
#include <stdio.h>

struct KernelArguments {
  uint64_t Before[9];
  uint32_t Teams[3];
  uint32_t Threads[3];
};

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
int __real___tgt_target_kernel(void *, int64_t, int32_t, int32_t, void *,
                               struct KernelArguments *);

int __wrap___tgt_target_kernel(void *Place, int64_t Device, int32_t Teams,
                               int32_t Threads, void *Kernel,
                               struct KernelArguments *Arguments) {
  Arguments->Teams[1] = 3, Arguments->Teams[2] = 4;
  Arguments->Threads[1] = 6, Arguments->Threads[2] = 7;
  return __real___tgt_target_kernel(Place, Device, Teams, Threads, Kernel,
                                    Arguments);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

int main(void) {
  enum { N = 2 * 3 * 4 * 5 * 6 * 7 };
  int Counts[N] = {0};
#pragma omp target teams ompx_bare num_teams(2) thread_limit(5) map(Counts)
  {
    int Index = 0;
    for (int D = 0; D < 3; ++D) {
      Index = Index * ompx_grid_dim(D) + ompx_block_id(D);
      Index = Index * ompx_block_dim(D) + ompx_thread_id(D);
    }
    ++Counts[Index];
  }
  int Once = 0;
  for (int I = 0; I < N; ++I)
    Once += Counts[I] == 1;
  // CHECK: 5040 threads ran once
  fprintf(stderr, "%d threads ran once\n", Once);

  // CHECK: cannot have several dimensions: it is not an ompx_bare kernel
#pragma omp target teams map(Once)
  Once = 0;
}
