// Runs each of a solver's nine loops once, to have it counted. The results are
// exact in any order, and are checked.

#include "solver_loops.h"

#include <cstdio>
#include <vector>

constexpr int Side = 512;
constexpr int Edge = 64;
constexpr int Count = Side * Side;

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
