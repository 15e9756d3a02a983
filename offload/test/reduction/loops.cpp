// The forms that a reduction's loop can take.

// RUN: %libomptarget-compilexx-run-and-check-generic
// RUN: %libomptarget-compileoptxx-run-and-check-generic
// RUN: %under-seeds
// RUN: %libomptarget-compileoptxx-generic -g
// RUN: %libomptarget-run-generic | %fcheck-generic
// CHECK: 36 checks, 0 failed

#include "Inputs/check.h"

#include <limits>

#define SUM(...)                                                               \
  PRAGMA(omp target teams distribute parallel for reduction(+ : S)             \
             num_teams(3) thread_limit(33) __VA_ARGS__)

template <typename T> static void checkLimits() {
  const T Max = std::numeric_limits<T>::max();
  const T Min = std::numeric_limits<T>::min();
  long S = 0;
  SUM()
  for (T I = Max - 200; I < Max; ++I)
    S += Max - I;
  EXPECT(S, 200 * 201 / 2);

  S = 0;
  SUM()
  for (T I = Min + 200; I > Min; I -= 4)
    S += I - Min;
  EXPECT(S, 4 * 50 * 51 / 2);

  S = 5;
  SUM()
  for (T I = Max; I < Min; ++I)
    S += 1;
  EXPECT(S, 5);
}

static void checkWideStep(int Low, int High) {
  long S = 0;
  SUM()
  for (int I = Low; I < High; I += 1 << 24)
    S += 1;
  EXPECT(S, 255);
}

static void checkCollapse(int Rows, int Columns) {
  long S = 0, Rectangle = 0, Triangle = 0;
  for (int I = 0; I < Rows; ++I)
    for (int J = 0; J < Columns; ++J) {
      Rectangle += 1000 * I + J;
      Triangle += J > I ? 1000 * I + J : 0;
    }
  SUM(collapse(2))
  for (int I = 0; I < Rows; ++I)
    for (int J = 0; J < Columns; ++J)
      S += 1000 * I + J;
  EXPECT(S, Rectangle);

  S = 0;
  SUM(collapse(2))
  for (int I = 0; I < Rows; ++I)
    for (int J = I + 1; J < Columns; ++J)
      S += 1000 * I + J;
  EXPECT(S, Triangle);
}

static void checkPrivates(int N) {
  long S = 0;
  int I = -1, Last = -1, Scratch = -1, Table[2] = {3, 4};
  SUM(lastprivate(I, Last) private(Scratch) firstprivate(Table))
  for (I = 0; I < N; ++I) {
    Scratch = Table[I % 2];
    S += Scratch;
    Last = 2 * I;
  }
  EXPECT(S, 7L * N / 2);
  EXPECT(I, N);
  EXPECT(Last, 2 * (N - 1));

  S = 0;
  I = Last = -1;
#pragma omp target teams reduction(+ : S) map(tofrom : I, Last) num_teams(3)
#pragma omp distribute parallel for simd reduction(+ : S) lastprivate(Last)
  for (I = 0; I < N; ++I) {
    S += 1;
    Last = 3 * I;
  }
  EXPECT(S, N);
  EXPECT(I, N);
  EXPECT(Last, 3 * (N - 1));
}

static void checkBodies() {
  int Values[500];
  for (int I = 0; I < 500; ++I)
    Values[I] = I;
  long S = 0;
  SUM(map(tofrom : Values))
  for (int &Value : Values) {
    if (Value % 2)
      continue;
    S += Value++;
  }
  EXPECT(S, 249 * 250);
  EXPECT(Values[498], 499);

  S = 0;
  SUM()
  for (int I = 0; I < 500; ++I) {
    if (I >= 100)
      goto Skip;
    S += 1;
  Skip:;
  }
  EXPECT(S, 100);
}

namespace {
struct Scaler {
  long Factor = 3;

  void addTo(long &S) const {
    SUM()
    for (int I = 0; I < 500; ++I)
      S += Factor;
  }
};
} // namespace

#pragma omp begin declare target
long Global = 4;
#pragma omp end declare target

static void checkGlobal() {
#pragma omp target map(always, tofrom : Global)
#pragma omp teams distribute parallel for reduction(+ : Global)
  for (int I = 0; I < 500; ++I)
    Global += 2;
  EXPECT(Global, 1004);
}

int main() {
  checkLimits<unsigned char>();
  checkLimits<short>();
  checkLimits<int>();
  checkLimits<unsigned>();
  checkLimits<long>();
  checkLimits<unsigned long>();
  checkWideStep(std::numeric_limits<int>::min(),
                std::numeric_limits<int>::max() - (1 << 24));
  checkCollapse(23, 41);
  checkCollapse(1, 1);
  checkCollapse(0, 5);
  checkPrivates(1000);
  checkBodies();
  long S = 1;
  Scaler().addTo(S);
  EXPECT(S, 1501);
  checkGlobal();
  return report();
}
