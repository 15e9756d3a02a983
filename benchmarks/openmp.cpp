// Plain OpenMP reductions, over data that is on the device already.
//
// -DREDUCTIONS=N makes a file with so many reduction kernels, and measures only
// the first. -DCLAUSES=... adds clauses to every kernel. -DFORTRAN measures
// only the dot product of dot.f90, -DSOLVER only the loops of solver_loops.cpp,
// and -DREPRODUCIBLE only the sums, for -openmp-reproducible-sums.

#include "harness.h"
#ifdef SOLVER
#include "solver_harness.h"
#endif

#include <omp.h>
#include <utility>

#ifndef CLAUSES
#define CLAUSES
#endif

template <typename T, int Factor> static T sum(const T *X, long N) {
  T S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S) CLAUSES
  for (long I = 0; I < N; ++I)
    S += Factor * X[I];
  return S;
}

template <typename T> static T *makeArray(long N, Values Kind) {
  auto *X = static_cast<T *>(
      omp_target_alloc(N * sizeof(T), omp_get_default_device()));
  if (!X) {
    std::fprintf(stderr, "the device has no room for %ld elements\n", N);
    std::exit(1);
  }
#pragma omp target teams distribute parallel for is_device_ptr(X)
  for (long I = 0; I < N; ++I)
    X[I] = getValue<T>(Kind, I);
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
  const double *X = makeArray<double>(Largest, Values::Large);
  const Kernel First =
      listKernels(std::make_integer_sequence<int, REDUCTIONS>()).front();
  forEachLength(Largest, [&](const Answers &Right) {
    const long N = Right.Length;
    measure("sum double", N, 8, Right.LargeSum, [&] { return First(X, N); });
  });
}

#elif defined(SOLVER)

int main(int Argc, char **Argv) { measureSolver(getLargestLength(Argc, Argv)); }

#elif defined(REPRODUCIBLE)

int main(int Argc, char **Argv) {
  measureReproducibleSums(getLargestLength(Argc, Argv));
}

#elif defined(FORTRAN)

extern "C" double fortranDot(const double *X, const double *Y, long N);

int main(int Argc, char **Argv) {
  const long Largest = getLargestLength(Argc, Argv);
  double *X = makeArray<double>(Largest, Values::Large);
  double *Y = makeArray<double>(Largest, Values::Small);
  // Fortran maps its arrays, so make these present at their own addresses.
  for (double *Array : {X, Y})
    omp_target_associate_ptr(Array, Array, Largest * sizeof(double), 0,
                             omp_get_default_device());
  forEachLength(Largest, [&](const Answers &Right) {
    const long N = Right.Length;
    measure("dot", N, 16, Right.Dot, [&] { return fortranDot(X, Y, N); });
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

static Histogram histogram(const unsigned char *X, long N) {
  Histogram Result = {};
  int *Bins = Result.data();
#pragma omp target teams distribute parallel for reduction(+ : Bins[ : 256])   \
    CLAUSES
  for (long I = 0; I < N; ++I)
    ++Bins[X[I]];
  return Result;
}

int main(int Argc, char **Argv) {
  const long Largest = getLargestLength(Argc, Argv);
  double *Copy = makeArray<double>(Largest, Values::Small);
  const int Device = omp_get_default_device();

  measureCases(Largest, [&](const Answers &Right, const double *X) {
    const long N = Right.Length;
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
