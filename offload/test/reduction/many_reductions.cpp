// Many cross-team reductions in one file, which must not disturb each other.

// RUN: %libomptarget-compilexx-run-and-check-generic
// RUN: %libomptarget-compileoptxx-run-and-check-generic
// RUN: %under-seeds
// CHECK: 30 checks, 0 failed

#include "Inputs/check.h"

#include <vector>

constexpr int N = 20011;

template <typename T> static void reduceInEveryShape() {
  std::vector<T> Xs(N), Ys(N);
  T Sum = 0, Dot = 0, Max = 0;
  for (int I = 0; I < N; ++I) {
    Xs[I] = static_cast<T>(I * 37 % 1009);
    Ys[I] = static_cast<T>(I % 11);
    Sum += Xs[I];
    Dot += Xs[I] * Ys[I];
    Max = Xs[I] > Max ? Xs[I] : Max;
  }
  const T *X = Xs.data();
  T *Y = Ys.data();
#pragma omp target enter data map(to : X[0 : N], Y[0 : N])

  T S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)
  for (int I = 0; I < N; ++I)
    S += X[I];
  EXPECT(S, Sum);

  S = 0;
  auto Add = [](T &To, T Value) { To += Value; };
#pragma omp target teams distribute parallel for reduction(+ : S)
  for (int I = 0; I < N; ++I)
    Add(S, X[I]);
  EXPECT(S, Sum);

  S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)
  for (int I = 0; I < N; ++I)
    S += X[I] * Y[I];
  EXPECT(S, Dot);

  S = 0;
  T M = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)              \
    reduction(max : M)
  for (int I = 0; I < N; ++I) {
    S += X[I];
    M = X[I] > M ? X[I] : M;
  }
  EXPECT(S, Sum);
  EXPECT(M, Max);

  S = M = 0;
#pragma omp target teams num_teams(150) reduction(+ : S) reduction(max : M)
  {
#pragma omp distribute parallel for reduction(+ : S)
    for (int I = 0; I < N; ++I)
      S += X[I];
#pragma omp distribute parallel for reduction(max : M)
    for (int I = 0; I < N; ++I)
      M = X[I] > M ? X[I] : M;
  }
  EXPECT(S, Sum);
  EXPECT(M, Max);

  S = 0;
#pragma omp target teams num_teams(150) reduction(+ : S)
  {
#pragma omp distribute parallel for reduction(+ : S)
    for (int I = 0; I < N; ++I)
      S += X[I];
#pragma omp distribute parallel for
    for (int I = 0; I < N; ++I)
      Y[I] = X[I] + 1;
  }
#pragma omp target exit data map(release : X[0 : N]) map(from : Y[0 : N])
  EXPECT(S, Sum);
  EXPECT(Y[0], X[0] + 1);
  EXPECT(Y[N - 1], X[N - 1] + 1);
}

int main() {
  reduceInEveryShape<double>();
  reduceInEveryShape<unsigned>();
  reduceInEveryShape<unsigned long>();
  return report();
}
