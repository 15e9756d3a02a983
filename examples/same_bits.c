// One sum on two grids. A plain reduction adds in another order on each, and
// the last bits differ. With -mllvm -openmp-reproducible-sums they do not.

#include <stdio.h>

enum { N = 100000 };
static double X[N];

static double sum(int Teams, int Threads) {
  double S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S) map(to : X)  \
    num_teams(Teams) thread_limit(Threads)
  for (int I = 0; I < N; ++I)
    S += X[I];
  return S;
}

int main(void) {
  for (int I = 0; I < N; ++I)
    X[I] = (I % 2 ? -1.0 : 1.0) / (I + 1);

  const double Small = sum(2, 32);
  const double Large = sum(64, 256);
  printf(" 2 x  32 threads: %.17g\n64 x 256 threads: %.17g\n%s\n", Small, Large,
         Small == Large ? "the same" : "different");
}
