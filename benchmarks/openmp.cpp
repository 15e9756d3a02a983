// Plain OpenMP reductions, over data that is on the device already.
//
// -DREDUCTIONS=N makes a file with so many reduction kernels, and measures only
// the first. -DCLAUSES=... adds clauses to every kernel.

#include "harness.h"

#include <omp.h>
#include <utility>

#ifndef CLAUSES
#define CLAUSES
#endif

template <typename T, int Factor = 1> static T sum(const T *X, long N) {
  T S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S) CLAUSES
  for (long I = 0; I < N; ++I)
    S += Factor * X[I];
  return S;
}

template <typename T, bool IsLarge = false> static T *makeArray(long N) {
  auto *X = static_cast<T *>(
      omp_target_alloc(N * sizeof(T), omp_get_default_device()));
  if (!X) {
    std::fprintf(stderr, "the device has no room for %ld elements\n", N);
    std::exit(1);
  }
#pragma omp target teams distribute parallel for is_device_ptr(X)
  for (long I = 0; I < N; ++I)
    X[I] = static_cast<T>(IsLarge ? largeValue(I) : smallValue(I));
  return X;
}

#ifdef REDUCTIONS

using Kernel = double (*)(const double *, long);

template <int... Others>
static std::vector<Kernel> listKernels(std::integer_sequence<int, Others...>) {
  return {sum<double, Others + 1>...};
}

int main(int Argc, char **Argv) {
  const long Largest = getLargestLength(Argc, Argv);
  const double *X = makeArray<double, true>(Largest);
  const Kernel First =
      listKernels(std::make_integer_sequence<int, REDUCTIONS>()).front();
  forEachLength(Largest, [&](const Answers &Right) {
    const long N = Right.Length;
    measure("sum double", N, 8, Right.LargeSum, [&] { return First(X, N); });
  });
}

#else

static double dot(const double *X, const double *Y, long N) {
  double S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S) CLAUSES
  for (long I = 0; I < N; ++I)
    S += X[I] * Y[I];
  return S;
}

static double largest(const double *X, long N) {
  double M = -1e300;
#pragma omp target teams distribute parallel for reduction(max : M) CLAUSES
  for (long I = 0; I < N; ++I)
    M = X[I] > M ? X[I] : M;
  return M;
}

static SumAndMax sumAndMax(const double *X, long N) {
  double S = 0;
  double M = -1e300;
#pragma omp target teams distribute parallel for reduction(+ : S)              \
    reduction(max : M) CLAUSES
  for (long I = 0; I < N; ++I) {
    S += X[I];
    M = X[I] > M ? X[I] : M;
  }
  return {S, M};
}

int main(int Argc, char **Argv) {
  const long Largest = getLargestLength(Argc, Argv);
  const double *X = makeArray<double, true>(Largest);
  const double *Y = makeArray<double>(Largest);
  const float *Floats = makeArray<float>(Largest);
  const int *Ints = makeArray<int>(Largest);
  double *Copy = makeArray<double>(Largest);
  const int Device = omp_get_default_device();

  forEachLength(Largest, [&](const Answers &Right) {
    const long N = Right.Length;
    measure("sum double", N, 8, Right.LargeSum, [&] { return sum(X, N); });
    measure("sum float", N, 4, Right.SmallSum, [&] { return sum(Floats, N); });
    measure("sum int", N, 4, Right.SmallSum, [&] { return sum(Ints, N); });
    measure("dot", N, 16, Right.Dot, [&] { return dot(X, Y, N); });
    measure("max", N, 8, Right.Max, [&] { return largest(X, N); });
    measure("sum and max", N, 8, Right.getSumAndMax(),
            [&] { return sumAndMax(X, N); });
    // A copy reads each byte and writes it.
    measureAndCheck(
        "copy", N, 16,
        [&] { return omp_target_memcpy(Copy, X, N * 8, 0, 0, Device, Device); },
        [&](int Status) {
          return !Status && sumAndMax(Copy, N) == Right.getSumAndMax();
        });
  });
}

#endif
