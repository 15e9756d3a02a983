// Nine loops of a solver, each run once on data that is on the device already.
// solver.f90 has the same. The results are exact in any order, and are checked.

#include <cmath>
#include <cstdio>
#include <vector>

constexpr int Side = 512;
constexpr int Edge = 64;
constexpr int Count = Side * Side;

// The kernels take their names from these, as do those of solver.f90.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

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
}
// NOLINTEND(readability-identifier-naming)

namespace {
/// Each element starts as its position in a row.
template <typename T> struct Resident {
  Resident() {
    for (int I = 0; I < Count; ++I)
      Data[I] = I % Side;
#pragma omp target enter data map(to : Data[0 : Count])
  }

  /// The sum of the first \p Length elements on the device.
  double total(int Length = Count) {
#pragma omp target update from(Data[0 : Count])
    double Sum = 0;
    for (int I = 0; I < Length; ++I)
      Sum += Data[I];
    return Sum;
  }

  std::vector<T> Host = std::vector<T>(Count);
  T *Data = Host.data();
};
} // namespace

static int NumWrong = 0;

static void expect(const char *Loop, double Result, double Right) {
  if (Result == Right)
    return;
  std::fprintf(stderr, "%s gives %.17g, not %.17g\n", Loop, Result, Right);
  ++NumWrong;
}

int main() {
  Resident<double> A, B, C, D;
  Resident<float> E, F;
  const double All = A.total();
  triad(A.Data, B.Data, C.Data, 3, Count);
  expect("triad", A.total(), 4 * All);
  scale_simd(E.Data, F.Data, Count);
  expect("scale_simd", E.total(), 2 * All);
  expect("plain_sum", plain_sum(B.Data, Count), All);
  expect("scheduled_sum", scheduled_sum(B.Data, Count), All);
  expect("cg_update", cg_update(A.Data, D.Data, B.Data, C.Data, 2, Count),
         All * (2 * Side - 1) / 3);
  expect("cg_update", A.total(), 6 * All);
  // A ramp is smooth already. The border keeps the negated ramp from above.
  expect("jacobi", jacobi(D.Data, B.Data, Side, Side), 0);
  expect("jacobi", D.total(),
         All * (Side - 4) / Side - 2 * (Side - 1) * (Side - 2));
  double Interior = 0;
  for (int Y = 1; Y < Edge - 1; ++Y)
    for (int X = 1; X < Edge - 1; ++X)
      Interior += (Edge - 2) * B.Data[Y * Edge + X];
  expect("interior_sum", interior_sum(B.Data, Edge, Edge, Edge), Interior);
  row_sums(A.Data, B.Data, Side, Side);
  expect("row_sums", A.total(Side), All);
  expect("two_level_sum", two_level_sum(B.Data, Side, Side), All);
  return NumWrong != 0;
}
