// Each iteration of a separate `teams loop` runs once, on any thread.

// RUN: %libomptarget-compile-run-and-check-generic
// RUN: %libomptarget-compileopt-run-and-check-generic

#include <stdio.h>

enum { Rows = 30, Columns = 37 };

static void increment(int *Count) { ++*Count; }

int main(void) {
  int Counts[Rows][Columns] = {{0}}, I, J, Step;
#pragma omp target map(Counts, I, J)
#pragma omp teams loop collapse(2) private(Step) lastprivate(I, J)
  for (I = 0; I < Rows; ++I)
    for (J = 0; J < Columns; ++J) {
      Step = I + 1;
      Counts[I][J] += Step;
    }
#pragma omp target map(Counts)
#pragma omp teams loop
  for (int Row = 0; Row < Rows; ++Row)
    increment(&Counts[Row][0]);
  // The region's threads must reach a variable of the team's main thread.
#pragma omp target teams loop map(Counts)
  for (int Row = 0; Row < Rows; ++Row) {
    int Weights[2] = {Row, 0};
#pragma omp parallel for
    for (int Column = 0; Column < Columns; ++Column)
      Counts[Row][Column] += Weights[Column % 2];
  }

  int Wrong = 0;
  for (int Row = 0; Row < Rows; ++Row)
    for (int Column = 0; Column < Columns; ++Column)
      Wrong +=
          Counts[Row][Column] != Row + 1 + !Column + (Column % 2 ? 0 : Row);
  // CHECK: {{^}}0 wrong, ended at 30 37
  printf("%d wrong, ended at %d %d\n", Wrong, I, J);
}
