// Scans of any length by any team, against the same loop run serially.

// RUN: %libomptarget-compilexx-run-and-check-generic
// RUN: %libomptarget-compileoptxx-run-and-check-generic
// RUN: %under-seeds
// REQUIRES: gpu
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "Inputs/check.h"

#include <vector>

/// x -> A x + B. Composing these is associative, and not commutative.
struct Line {
  unsigned A = 1;
  unsigned B = 0;

  void then(const Line &Next) { *this = {A * Next.A, B * Next.A + Next.B}; }
};
#pragma omp declare reduction(then:Line : omp_out.then(omp_in))

#pragma clang diagnostic ignored "-Wopenmp-mapping"
struct Class {
  Class() = default;
  Class(const Class &Other) : Sum(Other.Sum) {}
  Class &operator=(const Class &) = default;
  int Sum = 0;
};
#pragma omp declare reduction(add:Class : omp_out.Sum += omp_in.Sum)

static void checkInclusive(int Threads, int N) {
  std::vector<unsigned> Storage(N + 1);
  unsigned *Out = Storage.data();
  Line L = {3, 4};
  short Sum = 5;
  int Last = -1;
#pragma omp target map(L, Sum, Last, Out[ : N]) thread_limit(Threads)
#pragma omp parallel for reduction(inscan, then : L)                           \
    reduction(inscan, + : Sum) lastprivate(Last) num_threads(Threads)
  for (int I = 0; I < N; ++I) {
    L.then({2U * I + 3, 1U * I});
    Sum += I % 3;
#pragma omp scan inclusive(L, Sum)
    Out[I] = L.B + Sum;
    Last = I;
  }
  Line Serial = {3, 4};
  short SerialSum = 5;
  int Wrong = 0;
  for (int I = 0; I < N; ++I) {
    Serial.then({2U * I + 3, 1U * I});
    SerialSum += I % 3;
    Wrong += Out[I] != Serial.B + SerialSum;
  }
  EXPECT(Wrong, 0);
  EXPECT(L.B + Sum, Serial.B + SerialSum);
  EXPECT(Last, N - 1);
}

#pragma omp begin declare target
static void offsets(long *Out, int N, long *Sums) {
#pragma omp for simd reduction(inscan, + : Sums[ : 2])
  for (int I = 0; I < N; ++I) {
    Out[I] = Sums[0] + Sums[1];
#pragma omp scan exclusive(Sums[ : 2])
    Sums[I % 2] += I;
  }
}
#pragma omp end declare target

static int countWrongOffsets(const long *Out, int N) {
  int Wrong = 0;
  for (long I = 0; I < N; ++I)
    Wrong += Out[I] != 7 + I * (I - 1) / 2;
  return Wrong;
}

static void checkExclusive(int Threads, int N) {
  std::vector<long> Storage(N + 1);
  long *Out = Storage.data();
  long Sums[2] = {7, 0};
#pragma omp target parallel map(Sums, Out[ : N]) num_threads(Threads)
  offsets(Out, N, Sums);
  EXPECT(countWrongOffsets(Out, N), 0);
  EXPECT(Sums[0] + Sums[1], 7 + N * (N - 1L) / 2);
}

static long Global = 7;

static void checkGlobal() {
  long Out[100];
#pragma omp target map(Global) map(from : Out)
#pragma omp parallel for reduction(inscan, + : Global)
  for (int I = 0; I < 100; ++I) {
    Out[I] = Global;
#pragma omp scan exclusive(Global)
    Global += I;
  }
  EXPECT(countWrongOffsets(Out, 100), 0);
  EXPECT(Global, 4957);
}

static void checkNested() {
  long Rows[6][50];
#pragma omp target teams distribute parallel for map(from : Rows) num_teams(2)
  for (int Row = 0; Row < 3; ++Row) {
    long Sums[2] = {7, 0};
#pragma omp parallel
    offsets(Rows[Row], 50, Sums);
    long Sum = 7;
#pragma omp simd reduction(inscan, + : Sum)
    for (int I = 0; I < 50; ++I) {
      Rows[Row + 3][I] = Sum;
#pragma omp scan exclusive(Sum)
      Sum += I;
    }
  }
  for (const long *Row : Rows)
    EXPECT(countWrongOffsets(Row, 50), 0);
}

// One thread runs these.
static void checkSerial(int Length) {
  long Out[3][40];
  long Sums[2] = {7, 0};
  long Again[2] = {7, 0};
  Class C;
  C.Sum = 7;
#pragma omp target map(Sums, Again, C) map(from : Out)
  {
#pragma omp parallel for reduction(inscan, + : Sums[ : Length])
    for (int I = 0; I < 40; ++I) {
      Out[0][I] = Sums[0] + Sums[1];
#pragma omp scan exclusive(Sums[ : Length])
      Sums[I % 2] += I;
    }
#pragma omp parallel for reduction(inscan, add : C)
    for (int I = 0; I < 40; ++I) {
      C.Sum += I;
#pragma omp scan inclusive(C)
      Out[1][I] = C.Sum - I;
    }
#pragma omp simd reduction(inscan, + : Again[ : Length])
    for (int I = 0; I < 40; ++I) {
      Again[I % 2] += I;
#pragma omp scan inclusive(Again[ : Length])
      Out[2][I] = Again[0] + Again[1] - I;
    }
  }
  for (const long *Row : Out)
    EXPECT(countWrongOffsets(Row, 40), 0);
  EXPECT(Sums[0] + Sums[1], C.Sum);
}

int main() {
  for (const int Threads : {1, 5, 64, 130})
    for (const int N : {0, 1, 65, 400}) {
      checkInclusive(Threads, N);
      checkExclusive(Threads, N);
    }
  checkGlobal();
  checkNested();
  checkSerial(2);
  return report();
}
