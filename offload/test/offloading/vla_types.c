// Device code views its memory through pointers to variable-length arrays.

// RUN: %libomptarget-compile-run-and-check-generic
// RUN: %libomptarget-compileopt-run-and-check-generic

#include <stdio.h>

enum { Rows = 6, Columns = 5 };

#pragma omp begin declare target
static int corner(int Height, int Width, int Matrix[Height][Width]) {
  return Matrix[Height - 1][Width - 1] + sizeof(*Matrix);
}
#pragma omp end declare target

static void run(int Height, int Width, int Matrix[Height][Width]) {
  int *Flat = Matrix[0];

  // CHECK: parameter 49
  int Result = 0;
#pragma omp target map(Result) map(to : Flat[0 : Height * Width])
  Result = corner(Height, Width, (int(*)[Width])Flat);
  printf("parameter %d\n", Result);

  // A team's pointer is shared with the threads of its region.
  // CHECK: team's pointer 435
  Result = 0;
#pragma omp target teams distribute map(Result)                                \
    map(to : Flat[0 : Height * Width])
  for (int Row = 0; Row < Height; ++Row) {
    int(*View)[Width] = (int(*)[Width])Flat + Row;
#pragma omp parallel for
    for (int Column = 0; Column < Width; ++Column)
#pragma omp atomic
      Result += (*View)[Column];
  }
  printf("team's pointer %d\n", Result);

  // So is the kernel's copy of the host's pointer.
  // CHECK: host's pointer 35
  Result = 0;
#pragma omp target data map(to : Matrix[0 : Height])
#pragma omp target map(Result)
  {
    ++Matrix;
#pragma omp parallel for
    for (int Column = 0; Column < Width; ++Column)
#pragma omp atomic
      Result += Matrix[0][Column];
  }
  printf("host's pointer %d\n", Result);
}

int main(void) {
  int Matrix[Rows][Columns];
  for (int I = 0; I < Rows * Columns; ++I)
    Matrix[I / Columns][I % Columns] = I;
  run(Rows, Columns, Matrix);
}
