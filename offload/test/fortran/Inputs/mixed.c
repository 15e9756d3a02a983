#pragma omp declare target
int fortranSquare(int X);

_Complex float cTurn(_Complex float Z) { return Z * 1.0fi; }
#pragma omp end declare target

int cSumOfSquares(int N) {
  int Sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)
  for (int I = 1; I <= N; ++I)
    Sum += fortranSquare(I);
  return Sum;
}
