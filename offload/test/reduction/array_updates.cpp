// The updates that let threads share an array, against the same loop run
// serially, and some that look like them and do not.

// RUN: %libomptarget-compilexx-generic -Rpass=openmp-opt 2>&1 \
// RUN:   | %fcheck-generic --check-prefix=REMARK --implicit-check-not='Reduction of'
// RUN: %libomptarget-run-generic | %fcheck-generic
// RUN: %libomptarget-compileoptxx-run-and-check-generic
// RUN: %under-seeds
// REQUIRES: gpu
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "Inputs/check.h"

#include <algorithm>

constexpr int Size = 301;
constexpr int N = 1000;

#define LOOP(H, ...)                                                           \
  for (int I = 0; I < N; ++I) {                                                \
    const int K = I * 7 % (Size - 1);                                          \
    const Element X = static_cast<Element>(I * 13 % 23 - 5);                   \
    __VA_ARGS__;                                                               \
  }

#define COMPARE(Type, Operator, ...)                                           \
  {                                                                            \
    using Element = Type;                                                      \
    Element Serial[Size];                                                      \
    Element H[Size];                                                           \
    for (int I = 0; I < Size; ++I)                                             \
      Serial[I] = H[I] = static_cast<Element>(I % 9);                          \
    [](Element *H) { LOOP(H, __VA_ARGS__) }(Serial);                           \
    PRAGMA(omp target teams distribute parallel for num_teams(2)               \
           thread_limit(40) reduction(Operator : H))                           \
    LOOP(H, __VA_ARGS__)                                                       \
    EXPECT(std::equal(H, H + Size, Serial), true);                             \
  }

static void add(long &Bin, long X) { Bin += X; }

static void addTwice(long *Bins, int K, long X) {
  add(Bins[K], X);
  add(Bins[K], X);
}

int main() {
  // REMARK-COUNT-18: Reduction of 'H' uses atomics in shared memory.
  COMPARE(int, +, H[K] += X; H[K]++; --H[K + 1]; H[K] -= I)
  COMPARE(unsigned char, +, H[K] = H[K] + X; H[K] = X + H[K]; H[K] = H[K] - 3)
  COMPARE(double, +, if (I % 2) H[K] += X; else H[K] -= 2)
  COMPARE(float, -, for (int J = 0; J < 2; ++J) H[K + J] -= X)
  COMPARE(short, &, H[K] &= X)
  COMPARE(long, |, H[K] = H[K] | X)
  COMPARE(unsigned, ^, H[K] ^= X)
  COMPARE(bool, ||, H[K] = H[K] || (X && I % 5 == 0))
  COMPARE(bool, &&, H[K] = I % 50 && H[K])
  COMPARE(double, +, H[K] = __builtin_fma(X, 2, H[K]))
  COMPARE(int, min, if (X < H[K]) H[K] = X)
  COMPARE(unsigned, max, H[K] = H[K] >= X ? H[K] : X)
  COMPARE(float, max, H[K] = std::max(H[K], X); H[K] = __builtin_fmaxf(1, H[K]))
  COMPARE(double, min, if (H[K] > X) { H[K] = X; })
  COMPARE(int, +, const int Old = H[K]; H[K] = Old + X)
  COMPARE(long, +, addTwice(H + 1, K, X))
  COMPARE(int, max, int &Bin = H[K]; [&] { Bin = std::max(Bin, X); }())
  // Only the short circuit keeps the second update from a null pointer.
  COMPARE(bool, &&, const int *P = I % 4 ? &K : nullptr; H[K] = H[K] && P;
          H[K] = H[K] && *P % 3)

  // REMARK-COUNT-3: Reduction of 'H' uses a copy on each thread's stack, which is slow: line
  COMPARE(int, +, H[K] = 2 * H[K] + X - H[K])
  COMPARE(
      int, max, if (X > H[K]) {
        H[K] = X - 1;
        ++H[K];
      })
  COMPARE(unsigned char, max, if (X % 100 - 7 > H[K]) H[K] = X % 100 - 7)
  // REMARK: Reduction of 'H' uses a copy on each thread's stack, which is slow: its operator
  COMPARE(unsigned, *, H[K] *= X)
  return report();
}
