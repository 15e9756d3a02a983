// The dot product of two vectors, as an ordinary OpenMP reduction on a GPU.
//
//   ./fork run examples/dot.cpp

#include <cstdio>
#include <vector>

static double dot(const double *X, const double *Y, long N) {
  double Sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)            \
    map(to : X[0 : N], Y[0 : N])
  for (long I = 0; I < N; ++I)
    Sum += X[I] * Y[I];
  return Sum;
}

int main() {
  const long N = 1L << 22;
  std::vector<double> X(N), Y(N);
  // Small whole numbers, so that every order of summation is exact.
  double Expected = 0;
  for (long I = 0; I < N; ++I) {
    X[I] = static_cast<double>(I % 1000);
    Y[I] = static_cast<double>(I % 7 - 2);
    Expected += X[I] * Y[I];
  }

  const double Result = dot(X.data(), Y.data(), N);
  std::printf("dot product of %ld elements: %.0f, expected %.0f\n%s\n", N,
              Result, Expected, Result == Expected ? "PASS" : "FAIL");
  return Result == Expected ? 0 : 1;
}
