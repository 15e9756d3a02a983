// Regions and clauses take structured bindings as they take variables.

// RUN: %libomptarget-compilexx-run-and-check-generic
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

#include <utility>

struct Span {
  double *Data;
  int Size;
};

template <typename T> static double sum(T View) {
  const auto [Data, Size] = View;
  double Sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)            \
    map(to : Data[ : Size])
  for (int I = 0; I < Size; ++I)
    Sum += Data[I];
  return Sum;
}

int main() {
  auto [Rows, Cells] = std::pair(3, 0);
#pragma omp target teams distribute parallel for reduction(+ : Cells)
  for (int R = 0; R < Rows; ++R)
    Cells += Rows + 1;
  EXPECT(Cells, 12);

  double Values[3] = {1, 2, 3};
  EXPECT(sum(Span{Values, 3}), 6);

  auto &[First, Second, Third] = Values;
#pragma omp target map(First)
  {
    auto [Low, High] = std::pair(Second, Third);
#pragma omp parallel num_threads(1)
    First = Low * High;
    Second = -1;
  }
  EXPECT(Values[0], 6);
  EXPECT(Values[1], 2);
  return report();
}
