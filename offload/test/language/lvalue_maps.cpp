// Map and motion clauses take any lvalue, and sections of any pointer.

// RUN: %libomptarget-compilexx-run-and-check-generic
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

#include <omp.h>
#include <vector>

struct Cell {
  int Count;
  double Value;
};

static bool isPresent(const void *Address) {
  return omp_target_is_present(Address, omp_get_default_device());
}

int main(int Argc, char **) {
  int A = 1, B = 2;
#pragma omp target enter data map(to : Argc > 1 ? A : B)
  EXPECT(isPresent(&B) && !isPresent(&A), true);
  B = 20;
#pragma omp target update from(Argc > 1 ? A : B)
  EXPECT(B, 2);

  std::vector<int> Numbers = {1, 2, 3, 4};
  int *Data = Numbers.data();
#pragma omp target map(Numbers.data()[1 : 3])
  Data[3] += Data[1];
  EXPECT(Numbers[3], 6);

  std::vector<Cell> Cells = {{1, 0.5}, {2, 1.5}};
  Cell *Second = &Cells[1];
#pragma omp target enter data map(to : Cells[1])
#pragma omp target
  Second->Value *= Second->Count;
#pragma omp target update from(Cells.back().Value)
  EXPECT(Cells[1].Value, 3);
#pragma omp target exit data map(release : Cells.at(1))
  EXPECT(isPresent(Second), false);
  return report();
}
