// The runtime's atomic product returns the value that it found.

// RUN: %libomptarget-compileoptxx-generic
// RUN: env LIBOMPTARGET_VGPU_PTX=1 %libomptarget-run-generic | %fcheck-generic
// REQUIRES: gpu

#include <cstdio>

namespace ompx::atomic {
enum OrderingTy { Relaxed = __ATOMIC_RELAXED };
int mul(int *Address, int Factor, OrderingTy Ordering);
#pragma omp begin declare variant match(device = {kind(host)})
// NOLINTNEXTLINE(readability-identifier-naming)
int mul(int *, int, OrderingTy) { return 0; }
#pragma omp end declare variant
} // namespace ompx::atomic

int main() {
  int Product = 7, Found = 0;
#pragma omp target map(Product, Found)
  Found = ompx::atomic::mul(&Product, 6, ompx::atomic::Relaxed);
  // CHECK: found 7, left 42
  std::printf("found %d, left %d\n", Found, Product);
}
