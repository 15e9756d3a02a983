// An update of a section with gaps moves its elements and no others.

// RUN: %libomptarget-compile-run-and-check-generic
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

#include <string.h>

enum { Rows = 6, Columns = 7 };

typedef struct {
  int Before;
  int Cells[Rows][Columns];
  int *Flat;
} Grid;

// The device has ones and the host zeros, before each update.
#define UPDATE(Item, Moved, ...)                                               \
  {                                                                            \
    memset(G.Cells, 0, sizeof(G.Cells));                                       \
    PRAGMA(omp target update from(Item) __VA_ARGS__)                           \
    PRAGMA(omp taskwait)                                                       \
    int Wrong = 0;                                                             \
    for (int R = 0; R < Rows; ++R)                                             \
      for (int C = 0, I = R * Columns; C < Columns; ++C, ++I)                  \
        Wrong += G.Cells[R][C] != (Moved);                                     \
    EXPECT(Wrong, 0);                                                          \
  }

int main(int Argc, char **Argv) {
  Grid G;
  int *Flat = G.Flat = G.Cells[0];
  const int Two = Argc + 1, Width = Columns * Argc;
  int(*Variable)[Width] = G.Cells;
  for (int I = 0; I < Rows * Columns; ++I)
    Flat[I] = 1;
#pragma omp target enter data map(to : G)
  // clang-format off
  UPDATE(Flat[0 : 4 : 2], I < 8 && I % 2 == 0)
  UPDATE(G.Flat[1 : Two : 3], I == 1 || I == 4, nowait)
  UPDATE(G.Cells[2][1 : 3 : Two], R == 2 && C % 2 == 1)
  UPDATE(G.Cells[1 : 4][3], R >= 1 && R < 5 && C == 3)
  UPDATE(G.Cells[1 : 2][0 : Two], (R == 1 || R == 2) && C < 2)
  UPDATE(G.Cells[1 : 3 : 2][:], R % 2 == 1)
  UPDATE(G.Cells[0 : 2 : 5][2 : : 2], R % 5 == 0 && C > 0 && C % 2 == 0)
  UPDATE(Variable[Two : 2][1 : 5], (R == 2 || R == 3) && C > 0 && C < 6, from(G.Before))
  UPDATE(Flat[3 : Two - 2 : 2], 0)
  // clang-format on
  return report();
}
