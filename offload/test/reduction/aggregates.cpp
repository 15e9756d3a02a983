// User-defined combiners and arrays, below and above the size that crosses a
// team in one step.

// RUN: %libomptarget-compilexx-run-and-check-generic
// RUN: %libomptarget-compileoptxx-run-and-check-generic
// RUN: %under-seeds
// REQUIRES: gpu
// CHECK: 19 checks, 0 failed

#include "Inputs/check.h"

constexpr int N = 3000;

namespace {
struct Best {
  double Value;
  int Index;
};

template <typename T, int Size> struct Counters {
  T Count[Size];

  void add(const Counters &Other) {
    for (int I = 0; I < Size; ++I)
      Count[I] += Other.Count[I];
  }
};
} // namespace

#pragma omp declare reduction(best                                             \
:Best : omp_out = omp_in.Value < omp_out.Value ? omp_in : omp_out)             \
    initializer(omp_priv = omp_orig)

static void checkBest() {
  Best B = {1e9, -1};
#pragma omp target teams distribute parallel for reduction(best : B)
  for (int I = 0; I < N; ++I) {
    const double Distance = (I - 1613.0) * (I - 1613.0);
    if (Distance < B.Value)
      B = {Distance, I};
  }
  EXPECT(B.Value, 0);
  EXPECT(B.Index, 1613);
}

template <typename T, int Size> static int countWrong(const T (&Bins)[Size]) {
  int Wrong = 0;
  for (int I = 0; I < Size; ++I) {
    const int Hits = N / Size + (I < N % Size);
    Wrong += Bins[I] != static_cast<T>(Hits);
  }
  return Wrong;
}

template <typename T, int Size> static void checkRecord() {
  using Record = Counters<T, Size>;
#pragma omp declare reduction(add:Record : omp_out.add(omp_in))                \
    initializer(omp_priv = Record())
  Record R = {};
#pragma omp target teams distribute parallel for reduction(add : R)            \
    num_teams(3) thread_limit(130)
  for (int I = 0; I < N; ++I)
    ++R.Count[I % Size];
  EXPECT(countWrong(R.Count), 0);
}

template <typename T, int Size> static void checkArray() {
  T Bins[Size] = {};
  int Total = 0;
#pragma omp target teams distribute parallel for reduction(+ : Bins, Total)    \
    num_teams(3) thread_limit(130)
  for (int I = 0; I < N; ++I) {
    ++Bins[I % Size];
    ++Total;
  }
  EXPECT(countWrong(Bins), 0);
  EXPECT(Total, N);

  T Again[Size] = {};
#pragma omp target teams distribute reduction(+ : Again) num_teams(2)
  for (int Half = 0; Half < 2; ++Half) {
#pragma omp parallel for reduction(+ : Again)
    for (int I = Half; I < N; I += 2)
      ++Again[I % Size];
  }
  EXPECT(countWrong(Again), 0);
}

static void checkSections() {
  int Line[10] = {}, Table[2][3] = {};
#pragma omp target teams distribute parallel for map(tofrom : Line)            \
    reduction(+ : Line[2 : 3], Table)
  for (int I = 0; I < N; ++I) {
    ++Line[2 + I % 3];
    ++Table[I % 2][I % 3];
  }
  EXPECT(Line[1] + Line[5], 0);
  EXPECT(Line[2], N / 3);
  EXPECT(Line[4], N / 3);
  EXPECT(Table[1][2], N / 6);
}

int main() {
  checkBest();
  checkRecord<unsigned char, 3>();
  checkRecord<short, 7>();
  checkRecord<double, 10>();
  checkRecord<int, 100>();
  checkArray<short, 5>();
  checkArray<double, 33>();
  checkArray<long, 300>();
  checkSections();
  return report();
}
