// Nine loops of a solver, in plain OpenMP.

#include "solver_loops.h"

#include <cmath>

void triad(double *A, const double *B, const double *C, double K, long N) {
#pragma omp target teams distribute parallel for
  for (long I = 0; I < N; ++I)
    A[I] = B[I] + K * C[I];
}

void scale_simd(float *A, const float *B, int N) {
#pragma omp target teams distribute parallel for simd
  for (int I = 0; I < N; ++I)
    A[I] = 2 * B[I];
}

double plain_sum(const double *X, long N) {
  double Sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)
  for (long I = 0; I < N; ++I)
    Sum += X[I];
  return Sum;
}

double scheduled_sum(const double *X, long N) {
  double Sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)            \
    schedule(static, 1)
  for (long I = 0; I < N; ++I)
    Sum += X[I];
  return Sum;
}

double cg_update(double *X, double *R, const double *P, const double *W,
                 double Alpha, int N) {
  double Norm = 0;
#pragma omp target teams distribute parallel for reduction(+ : Norm)
  for (int I = 0; I < N; ++I) {
    X[I] += Alpha * P[I];
    R[I] -= Alpha * W[I];
    Norm += R[I] * R[I];
  }
  return Norm;
}

double jacobi(double *New, const double *Old, int Width, int Height) {
  double Change = 0;
#pragma omp target teams distribute parallel for collapse(2)                   \
    reduction(max : Change)
  for (int Y = 1; Y < Height - 1; ++Y)
    for (int X = 1; X < Width - 1; ++X) {
      const int I = Y * Width + X;
      New[I] = (Old[I - 1] + Old[I + 1] + Old[I - Width] + Old[I + Width]) / 4;
      Change = std::fmax(Change, std::fabs(New[I] - Old[I]));
    }
  return Change;
}

double interior_sum(const double *U, int Width, int Height, int Depth) {
  double Sum = 0;
#pragma omp target teams distribute parallel for collapse(3) reduction(+ : Sum)
  for (int Z = 1; Z < Depth - 1; ++Z)
    for (int Y = 1; Y < Height - 1; ++Y)
      for (int X = 1; X < Width - 1; ++X)
        Sum += U[(static_cast<long>(Z) * Height + Y) * Width + X];
  return Sum;
}

void row_sums(double *Sums, const double *A, int Rows, int Columns) {
#pragma omp target teams distribute
  for (int Row = 0; Row < Rows; ++Row) {
    double Sum = 0;
#pragma omp parallel for reduction(+ : Sum)
    for (int Column = 0; Column < Columns; ++Column)
      Sum += A[static_cast<long>(Row) * Columns + Column];
    Sums[Row] = Sum;
  }
}

double two_level_sum(const double *A, int Rows, int Columns) {
  double Sum = 0;
#pragma omp target teams distribute reduction(+ : Sum)
  for (int Row = 0; Row < Rows; ++Row) {
#pragma omp parallel for reduction(+ : Sum)
    for (int Column = 0; Column < Columns; ++Column)
      Sum += A[static_cast<long>(Row) * Columns + Column];
  }
  return Sum;
}
