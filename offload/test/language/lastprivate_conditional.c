// The last iteration that assigns gives the value, each time that a loop runs
// and in each team that runs it.

// RUN: %libomptarget-compile-run-and-check-generic
// RUN: %libomptarget-compileopt-run-and-check-generic
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

static int findLast(int N, int Divisor) {
  int Found = -1;
#pragma omp parallel for lastprivate(conditional : Found) schedule(dynamic, 3) \
    num_threads(5)
  for (int I = 1; I < N; ++I)
    if (I % Divisor == 0)
      Found = I;
  return Found;
}

int main(void) {
  for (int N = 1000; N > 0; N /= 10) {
    int Found[4];
#pragma omp target teams distribute map(from : Found) num_teams(4)
    for (int T = 0; T < 4; ++T)
      Found[T] = findLast(N, 7 + 2 * T);
    for (int T = 0; T < 4; ++T) {
      const int Divisor = 7 + 2 * T;
      EXPECT(Found[T], N > Divisor ? (N - 1) / Divisor * Divisor : -1);
    }
  }

  double Value = 0.5;
  char Letter = 'a';
#pragma omp target parallel for firstprivate(Value)                            \
    lastprivate(conditional : Value, Letter)
  for (unsigned I = 0; I < 500; ++I) {
    if (I == 123)
      Value += I;
#pragma omp simd lastprivate(conditional : Letter)
    for (int J = 0; J < 8; ++J)
      if (I < 3 && J < 6 - (int)I)
        Letter = (char)('a' + J);
  }
  EXPECT(Value, 123.5);
  EXPECT(Letter, 'd');

  int Section = 0;
#pragma omp target map(Section)
#pragma omp parallel sections lastprivate(conditional : Section) num_threads(3)
  {
    Section = 1;
#pragma omp section
    Section = 2;
#pragma omp section
    if (Value < 0)
      Section = 3;
  }
  EXPECT(Section, 2);
  return report();
}
