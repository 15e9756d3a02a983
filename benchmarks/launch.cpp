// What a launch costs the host, on a driver that runs no kernel. For each case
// it prints the name, the nanoseconds and the allocations of one launch.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

static long NumAllocations = 0;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void *__libc_malloc(size_t Size);
extern "C" void *malloc(size_t Size) {
  ++NumAllocations;
  return __libc_malloc(Size);
}
extern "C" void *__libc_memalign(size_t Alignment, size_t Size);
extern "C" void *aligned_alloc(size_t Alignment, size_t Size) {
  ++NumAllocations;
  return __libc_memalign(Alignment, Size);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

constexpr long N = 1 << 16;

static void sum(const double *X) {
  double S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)
  for (long I = 0; I < N; ++I)
    S += X[I];
}

static void triad(double *A, const double *B, const double *C, double K) {
#pragma omp target teams distribute parallel for
  for (long I = 0; I < N; ++I)
    A[I] = B[I] + K * C[I];
}

static void update(double *X, double *R, const double *P, const double *W,
                   double Alpha, long Length) {
  double Norm = 0;
#pragma omp target teams distribute parallel for reduction(+ : Norm)
  for (long I = 0; I < Length; ++I) {
    X[I] += Alpha * P[I];
    R[I] -= Alpha * W[I];
    Norm += R[I] * R[I];
  }
}

template <typename F> static void measure(const char *Case, F Launch) {
  using Clock = std::chrono::steady_clock;
  constexpr int Rounds = 50;
  constexpr int Launches = 1000;
  Launch();
  const long Before = NumAllocations;
  auto Best = Clock::duration::max();
  for (int Round = 0; Round < Rounds; ++Round) {
    const auto Start = Clock::now();
    for (int Count = 0; Count < Launches; ++Count)
      Launch();
    Best = std::min(Best, Clock::now() - Start);
  }
  const double Allocations =
      static_cast<double>(NumAllocations - Before) / (Rounds * Launches);
  std::printf("%s %g %g\n", Case,
              std::chrono::duration<double, std::nano>(Best).count() / Launches,
              Allocations);
}

int main() {
  std::vector<double> Memory(4 * N);
  double *X = Memory.data();
#pragma omp target enter data map(alloc : X[ : 4 * N])
  measure("sum", [&] { sum(X); });
  measure("triad", [&] { triad(X, X + N, X + 2 * N, 2); });
  measure("cg_update", [&] { update(X, X + N, X + 2 * N, X + 3 * N, 2, N); });
}
