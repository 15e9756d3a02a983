// What the CUDA plugin must carry from the image to the result.

#include <cstdio>
#include <omp.h>
#include <thread>
#include <vector>

struct Constructed {
  Constructed() : Value(omp_is_initial_device() ? 0 : 42) {}
  int Value;
};
Constructed Global;
#pragma omp declare target(Global)

/// In plugin_other.cpp. It needs the state that this unit's kernel sets up.
int getLevel();

static double sum(const double *X, long N) {
  double S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)
  for (long I = 0; I < N; ++I)
    S += X[I];
  return S;
}

static void passArguments() {
  const char Byte = -3;
  const float Real = 0.5;
  const long Long = 1L << 40;
  double Got[3];
#pragma omp target parallel num_threads(1) map(from : Got)                     \
    firstprivate(Byte, Real, Long)
  {
    Got[0] = Byte + Real + static_cast<double>(Long);
    Got[1] = Global.Value;
    Got[2] = getLevel();
  }
  std::printf("arguments %.1f, constructed %g, level %g\n", Got[0], Got[1],
              Got[2]);
}

// No kernel here is followed by a copy, which might flush its output.
static void print() {
#pragma omp target
  printf("waited for\n");
  std::printf("host\n");
#pragma omp target nowait
  printf("polled for\n");
#pragma omp taskwait
  std::printf("host\n");
}

static void overlap(const double *X, long N) {
  double S = 1, Largest = 0;
  int Bins[100] = {};
#pragma omp target teams distribute parallel for reduction(+ : S) nowait
  for (long I = 0; I < N; ++I)
    S += X[I];
#pragma omp target teams distribute parallel for nowait reduction(             \
        max : Largest) reduction(+ : Bins)
  for (long I = 0; I < N; ++I) {
    Largest = X[I] > Largest ? X[I] : Largest;
    ++Bins[I % 100];
  }
#pragma omp taskwait
  std::printf("nowait %g %g %d\n", S, Largest, Bins[99]);
}

int main() {
  constexpr long N = 5 * 128 * 8;
  const std::vector<double> Twos(N, 2);
  const double *X = Twos.data();
#pragma omp target data map(to : X[0 : N])
  {
    std::printf("sum %g\n", sum(X, N));
    // This thread has made no other call to the driver.
    std::thread([&] { std::printf("again %g\n", sum(X, N)); }).join();
    overlap(X, N);
  }
  passArguments();
  print();
}
