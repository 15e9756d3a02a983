// Every built-in operator on every scalar type, against the same loop run
// serially. The values keep each result exact in any order.

// RUN: %libomptarget-compileoptxx-generic -latomic
// RUN: %libomptarget-run-generic | %fcheck-generic
// RUN: %under-seeds
// REQUIRES: gpu
// CHECK: 129 checks, 0 failed

#include "Inputs/check.h"

#include <type_traits>

constexpr int N = 1000;

template <typename T> struct Results {
  T Sum = 1, Difference = 2, Product = 3, Min = 90, Max = 4, All = 1, Any = 0;
};

template <typename T>
static void step(int I, T &Sum, T &Difference, T &Product, T &Min, T &Max,
                 T &All, T &Any) {
  const T Value = static_cast<T>(10 + (I * 7 + 3) % 61);
  Sum += static_cast<T>(I % 16 == 5);
  Difference -= static_cast<T>(I % 25 == 7);
  Product *= static_cast<T>(1 + (I % 200 == 199));
  Min = Value < Min ? Value : Min;
  Max = Value > Max ? Value : Max;
  All = All && I != 876;
  Any = Any || I == 543;
}

template <typename T> static void checkArithmetic() {
  Results<T> R;
  T Sum = R.Sum, Difference = R.Difference, Product = R.Product, Min = R.Min,
    Max = R.Max, All = R.All, Any = R.Any;
  for (int I = 0; I < N; ++I)
    step(I, R.Sum, R.Difference, R.Product, R.Min, R.Max, R.All, R.Any);
#pragma omp target teams distribute parallel for num_teams(5) thread_limit(70) \
    reduction(+ : Sum) reduction(- : Difference) reduction(* : Product)        \
    reduction(min : Min) reduction(max : Max) reduction(&& : All)              \
    reduction(|| : Any)
  for (int I = 0; I < N; ++I)
    step(I, Sum, Difference, Product, Min, Max, All, Any);
  EXPECT(Sum, R.Sum);
  EXPECT(Difference, R.Difference);
  EXPECT(Product, R.Product);
  EXPECT(Min, R.Min);
  EXPECT(Max, R.Max);
  EXPECT(All, R.All);
  EXPECT(Any, R.Any);
}

/// One bit for a few of the iterations, from the lowest bit to the highest.
template <typename T> static T getBit(int I) {
  using Unsigned = std::make_unsigned_t<T>;
  const int Bit = I / 300 * (8 * sizeof(T) - 1) / 3;
  return static_cast<T>(Unsigned(I % 300 == 99) << Bit);
}

template <typename T> static void checkInteger() {
  checkArithmetic<T>();
  T And = ~T(0), Or = 2, Xor = 3;
  T Bits = 0;
  for (int I = 0; I < N; ++I)
    Bits |= getBit<T>(I);
#pragma omp target teams distribute parallel for num_teams(5) thread_limit(70) \
    reduction(& : And) reduction(| : Or) reduction(^ : Xor)
  for (int I = 0; I < N; ++I) {
    And &= ~getBit<T>(I);
    Or |= getBit<T>(I);
    Xor ^= getBit<T>(I);
  }
  EXPECT(And, static_cast<T>(~Bits));
  EXPECT(Or, static_cast<T>(Bits | 2));
  EXPECT(Xor, static_cast<T>(Bits ^ 3));
}

static void checkOtherScalars() {
  bool All = true, Any = false, Odd = false;
  _Float16 Half = 0;
  _Complex double Complex = 0;
#pragma omp target teams distribute parallel for reduction(&& : All)           \
    reduction(|| : Any) reduction(^ : Odd) reduction(max : Half)               \
    reduction(+ : Complex)
  for (int I = 0; I < N; ++I) {
    All = All && I != 876;
    Any = Any || I == 543;
    Odd ^= I % 400 == 0;
    Half = I % 99 > Half ? static_cast<_Float16>(I % 99) : Half;
    __real__ Complex += 1;
    __imag__ Complex += I;
  }
  EXPECT(All, false);
  EXPECT(Any, true);
  EXPECT(Odd, true);
  EXPECT(Half, 98);
  EXPECT(__real__ Complex, N);
  EXPECT(__imag__ Complex, N * (N - 1.0) / 2);
}

static void checkPointers() {
  long Span = 0, Highest = 0;
  static char Bytes[N];
#pragma omp target map(from : Span, Highest) map(alloc : Bytes)
  {
    char *Low = Bytes + N / 2, *High = Low;
#pragma omp parallel for reduction(min : Low) reduction(max : High)
    for (int I = 3; I < N; ++I) {
      Low = Bytes + I < Low ? Bytes + I : Low;
      High = Bytes + I > High ? Bytes + I : High;
    }
    Span = High - Low;
    Highest = High - Bytes;
  }
  EXPECT(Span, N - 4);
  EXPECT(Highest, N - 1);
}

int main() {
  checkInteger<signed char>();
  checkInteger<unsigned char>();
  checkInteger<short>();
  checkInteger<unsigned short>();
  checkInteger<int>();
  checkInteger<unsigned>();
  checkInteger<long>();
  checkInteger<unsigned long>();
  checkInteger<long long>();
  checkInteger<wchar_t>();
  checkArithmetic<__int128>();
  checkArithmetic<float>();
  checkArithmetic<double>();
  checkOtherScalars();
  checkPointers();
  return report();
}
