// Collapsed nests whose bounds depend on outer counters, against the same nests
// run in order.

// RUN: %libomptarget-compilexx-run-and-check-generic
// RUN: %libomptarget-compileoptxx-run-and-check-generic
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

#include <initializer_list>

#define NEST(Type, Loops, ...)                                                 \
  for (Type N : {0, 1, 2, 12}) {                                               \
    Type I = 0, J = 0, K = 0;                                                  \
    long Sum = 0, Last = -1;                                                   \
    __VA_ARGS__ {                                                              \
      Last = 1 + I * 10000 + J * 100 + K;                                      \
      Sum += Last * Last;                                                      \
    }                                                                          \
    const long Expected[] = {Sum, Last, (long)J};                              \
    Sum = 0;                                                                   \
    PRAGMA(omp target teams distribute parallel for collapse(Loops)            \
               reduction(+ : Sum) num_teams(2) thread_limit(32))               \
    __VA_ARGS__ {                                                              \
      const long Value = 1 + I * 10000 + J * 100 + K;                          \
      Sum += Value * Value;                                                    \
    }                                                                          \
    EXPECT(Sum, Expected[0]);                                                  \
    Last = -1;                                                                 \
    J = 77;                                                                    \
    PRAGMA(omp target parallel for collapse(Loops) lastprivate(Last, J)        \
               map(Last, J) num_threads(5))                                    \
    __VA_ARGS__ { Last = 1 + I * 10000 + J * 100 + K; }                        \
    EXPECT(Last, Expected[1]);                                                 \
    if (Sum)                                                                   \
      EXPECT((long)J, Expected[2]);                                            \
  }

template <typename T> static int countPairs(T *Begin, T *End) {
  int Pairs = 0;
#pragma omp parallel for simd collapse(2) reduction(+ : Pairs) num_threads(3)
  for (T *P = Begin; P != End; ++P)
    for (T *Q = P + 1; Q != End; ++Q)
      ++Pairs;
  return Pairs;
}

int main() {
  // clang-format off
  NEST(int, 3, for (I = 0; I < N; ++I) for (J = I + 1; J < N; ++J) for (K = J + 1; K < N; ++K))
  NEST(int, 2, for (I = 0; I < N; ++I) for (J = 20; J < I; ++J))
  NEST(long, 3, for (I = N; I >= -3; I -= 2) for (J = -I; J <= 2 * I; J += 3) for (K = 0; K < 2; ++K))
  NEST(unsigned, 3, for (I = 0; I < N; ++I) for (J = I; J > 0; --J) for (K = 0; K < I; K += 2))
  // clang-format on
  double Points[9];
  EXPECT(countPairs(Points, Points + 9), 36);
  EXPECT(countPairs(Points, Points), 0);
  return report();
}
