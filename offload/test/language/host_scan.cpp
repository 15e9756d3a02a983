// A scan on the host starts from the original, at any length and team size, and
// wherever its `for` stands.

// RUN: %libomptarget-compileoptxx-run-and-check-generic
// UNSUPPORTED: gpu
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

#include <string>
#include <vector>

#pragma omp declare reduction(join : std::string : omp_out += omp_in)

static long Sum;

static void orphaned(int N, long *Out) {
#pragma omp for simd reduction(inscan, + : Sum)
  for (int I = 0; I < N; ++I) {
    Out[I] = Sum;
#pragma omp scan exclusive(Sum)
    Sum += I;
  }
}

static void checkNumbers(int N, int Threads) {
  std::vector<long> Out(N);
  Sum = 100;
#pragma omp parallel num_threads(Threads)
  orphaned(N, Out.data());
  int Wrong = 0;
  for (long I = 0; I < N; ++I)
    Wrong += Out[I] != 100 + I * (I - 1) / 2;
  EXPECT(Wrong, 0);
  EXPECT(Sum, 100 + N * (N - 1L) / 2);
}

static void checkOthers(int N, int Threads, int Length) {
  std::vector<std::string> Out(N);
  std::vector<int> Seen(N);
  std::string Text = "x", Expected = Text;
  int Counts[4] = {0, 10, 20, 30}, Last = -1;
#pragma omp parallel for reduction(inscan, join : Text)                        \
    reduction(inscan, + : Counts[1 : Length]) lastprivate(Last)                \
    num_threads(Threads)
  for (int I = 0; I < N; ++I) {
    Text += static_cast<char>('a' + I);
    Counts[2] += 2;
    Last = I;
#pragma omp scan inclusive(Text, Counts[1 : Length])
    Out[I] = Text;
    Seen[I] = Counts[1] + Counts[2];
  }
  for (int I = 0; I < N; ++I) {
    Expected += static_cast<char>('a' + I);
    EXPECT(Out[I] == Expected, true);
    EXPECT(Seen[I], 32 + 2 * I);
  }
  EXPECT(Text == Expected, true);
  EXPECT(Last, N - 1);
}

static void checkRange() {
  long Values[4] = {1, 2, 3, 4};
  Sum = 0;
#pragma omp parallel for reduction(inscan, + : Sum) num_threads(3)
  for (long &Value : Values) {
    Sum += Value;
#pragma omp scan inclusive(Sum)
    Value = Sum;
  }
  EXPECT(Values[2], 6);
  EXPECT(Sum, 10);
}

int main() {
  checkRange();
  for (const int Threads : {1, 3})
    for (const int N : {0, 1, 2, 20}) {
      checkNumbers(N, Threads);
      checkOthers(N, Threads, 2);
    }
  // More than a stack holds.
  checkNumbers(3000000, 2);
  return report();
}
