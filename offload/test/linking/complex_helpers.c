// Complex * and / need no header, and agree with the host on special values.

// RUN: %libomptarget-compile-generic -O1 -lm && %libomptarget-run-generic | %fcheck-generic
// CHECK: double: 0 differ
// CHECK: float: 0 differ
// CHECK: 1 0, 1 0

#include <stdio.h>

enum { NumParts = 7, NumValues = NumParts * NumParts };

/// All infinities are one point, and so are all that are otherwise not numbers.
static int isSame(double _Complex A, double _Complex B) {
  const int InfA = __builtin_isinf(__real__ A) || __builtin_isinf(__imag__ A);
  const int InfB = __builtin_isinf(__real__ B) || __builtin_isinf(__imag__ B);
  if (InfA || InfB)
    return InfA == InfB;
  if (A != A || B != B)          // NOLINT(misc-redundant-expression)
    return (A != A) == (B != B); // NOLINT(misc-redundant-expression)
  return __builtin_cabs(A - B) <= 1e-6 * __builtin_cabs(B);
}

#define COMPARE(T)                                                             \
  {                                                                            \
    const T Parts[NumParts] = {0,                                              \
                               -0.0,                                           \
                               1.5,                                            \
                               -3,                                             \
                               __builtin_inf(),                                \
                               -__builtin_inf(),                               \
                               __builtin_nan("")};                             \
    T _Complex Z[NumValues];                                                   \
    T _Complex Out[NumValues][NumValues][2];                                   \
    for (int I = 0; I < NumValues; ++I)                                        \
      Z[I] = __builtin_complex(Parts[I / NumParts], Parts[I % NumParts]);      \
    _Pragma("omp target map(from : Out)") for (int I = 0; I < NumValues;       \
                                               ++I) {                          \
      for (int J = 0; J < NumValues; ++J) {                                    \
        Out[I][J][0] = Z[I] * Z[J];                                            \
        Out[I][J][1] = Z[I] / Z[J];                                            \
      }                                                                        \
    }                                                                          \
    int Differ = 0;                                                            \
    for (int I = 0; I < NumValues; ++I)                                        \
      for (int J = 0; J < NumValues; ++J)                                      \
        Differ += !isSame(Out[I][J][0], Z[I] * Z[J]) +                         \
                  !isSame(Out[I][J][1], Z[I] / Z[J]);                          \
    printf(#T ": %d differ\n", Differ);                                        \
  }

int main(void) {
  COMPARE(double)
  COMPARE(float)

  // The squares of these are out of range.
  double _Complex Z[] = {__builtin_complex(0x1p1000, 0x1p1000),
                         __builtin_complex(0x1p-1070, 0x1p-1070)};
#pragma omp target map(Z)
  for (int I = 0; I < 2; ++I)
    Z[I] /= Z[I];
  printf("%g %g, %g %g\n", __real__ Z[0], __imag__ Z[0], __real__ Z[1],
         __imag__ Z[1]);
}
