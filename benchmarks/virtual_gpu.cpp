// The time of a triad and of a sum on the virtual GPU, and on one host thread.
// The argument is the number of doubles. The data is on the device already.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <omp.h>
#include <sys/resource.h>
#include <vector>

/// The least seconds that \p Run takes.
template <typename Fn> static double measure(Fn Run) {
  double Best = 1e9;
  for (int Round = 0; Round != 3; ++Round) {
    const double Start = omp_get_wtime();
    Run();
    Best = std::min(Best, omp_get_wtime() - Start);
  }
  return Best;
}

int main(int Argc, char **Argv) {
  const long N = Argc > 1 ? std::atol(Argv[1]) : 1 << 22;
  std::vector<double> X(N), Y(N, 1), Z(N, 2);
  double *A = X.data(), *B = Y.data(), *C = Z.data(), Host = 0, Device = 0;

  const double HostTriad = measure([&] {
    for (long I = 0; I < N; ++I)
      A[I] = B[I] + 3 * C[I];
  });
  const double HostSum = measure([&] {
    for (long I = 0; I < N; ++I)
      Host += A[I];
  });

#pragma omp target enter data map(alloc : A[ : N]) map(to : B[ : N], C[ : N])
  const double Triad = measure([=] {
#pragma omp target teams distribute parallel for
    for (long I = 0; I < N; ++I)
      A[I] = B[I] + 3 * C[I];
  });
  const double Sum = measure([=, &Device] {
    double S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)
    for (long I = 0; I < N; ++I)
      S += A[I];
    Device += S;
  });

  rusage Usage;
  getrusage(RUSAGE_SELF, &Usage);
  std::printf("%f %f %f %f %ld\n", HostTriad, HostSum, Triad, Sum,
              Usage.ru_maxrss);
  return Device != Host;
}
