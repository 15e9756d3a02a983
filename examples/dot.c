// A dot product on the GPU.

#include <stdio.h>
#include <stdlib.h>

int main(void) {
  const long N = 1 << 20;
  double *X = malloc(N * sizeof(double));
  for (long I = 0; I < N; ++I)
    X[I] = I % 2 ? 1 : 3;

  double Sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)            \
    map(to : X[0 : N])
  for (long I = 0; I < N; ++I)
    Sum += X[I] * X[I];

  free(X);
  printf("%.0f %s\n", Sum, Sum == 5 * N ? "PASS" : "FAIL");
  return Sum != 5 * N;
}
