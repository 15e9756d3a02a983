// Runs sums to have them counted, plain or reproducible as they are compiled.
// With an argument, it times one of them on a thread of the host instead.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <complex>
#include <cstdio>
#include <vector>

constexpr long Count = 1L << 18;

// The kernels are found by these names.
extern "C" {

double sumDoubles(const double *X, long N) {
  double S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)              \
    map(to : X[0 : N])
  for (long I = 0; I < N; ++I)
    S += X[I];
  return S;
}

float sumFloats(const float *X, long N) {
  float S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)              \
    map(to : X[0 : N])
  for (long I = 0; I < N; ++I)
    S += X[I];
  return S;
}

double dot(const double *X, const double *Y, long N) {
  double S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)              \
    map(to : X[0 : N], Y[0 : N])
  for (long I = 0; I < N; ++I)
    S += X[I] * Y[I];
  return S;
}

double sumComplex(const std::complex<double> *X, long N) {
  std::complex<double> S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)              \
    map(to : X[0 : N])
  for (long I = 0; I < N; ++I)
    S += X[I];
  return S.real() + S.imag();
}

double histogram(const double *X, long N) {
  double Bins[256] = {};
#pragma omp target teams distribute parallel for reduction(+ : Bins)           \
    map(to : X[0 : N])
  for (long I = 0; I < N; ++I)
    Bins[I % 256] += X[I];
  return Bins[0];
}
}

/// The least nanoseconds that one thread takes for a term, in many runs.
static double timeOnHost(const double *X, long N) {
  using Clock = std::chrono::steady_clock;
  double Least = INFINITY;
  for (int Run = 0; Run < 200; ++Run) {
    const auto Start = Clock::now();
    double S = 0;
#pragma omp parallel for reduction(+ : S) num_threads(1)
    for (long I = 0; I < N; ++I)
      S += X[I];
    const std::chrono::duration<double, std::nano> Time = Clock::now() - Start;
    Least = std::min(Least, std::isfinite(S) ? Time.count() : INFINITY);
  }
  return Least / static_cast<double>(N);
}

int main(int Argc, char **) {
  // The sizes span 2^40, so that a thread's window has to move.
  std::vector<double> X(Count);
  for (int I = 0; I < Count; ++I)
    X[I] = std::ldexp(std::sin(I), I % 40);
  if (Argc > 1) {
    std::printf("%.2f\n", timeOnHost(X.data(), Count));
    return 0;
  }
  const std::vector<double> Y(X.rbegin(), X.rend());
  const std::vector<float> Floats(X.begin(), X.end());
  const std::vector<std::complex<double>> Complex(X.begin(), X.end());
  std::printf("%a\n", sumDoubles(X.data(), Count));
  std::printf("%a\n", sumFloats(Floats.data(), Count));
  std::printf("%a\n", dot(X.data(), Y.data(), Count));
  std::printf("%a\n", sumComplex(Complex.data(), Count));
  std::printf("%a\n", histogram(X.data(), Count));
}
