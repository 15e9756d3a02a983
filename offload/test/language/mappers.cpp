// Mappers apply to members and to arrays, and count references as a map does.

// RUN: %libomptarget-compilexx-run-and-check-generic
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

#include <omp.h>
#include <vector>

struct Vector {
  int Length;
  int *Data;
};
#pragma omp declare mapper(Vector V) map(V, V.Data[ : V.Length])

struct State {
  int Step;
  Vector Velocity;
  Vector Halos[2];
};

static int isPresent(const void *Address) {
  return omp_target_is_present(Address, omp_get_default_device());
}

template <typename T> static void advance(T *States, int Count) {
#pragma omp target map(States[ : Count])
  for (int I = 0; I < Count; ++I) {
    States[I].Velocity.Data[0] += States[I].Step;
    States[I].Halos[1].Data[0] += 1;
  }
}

int main() {
  // More components than an item's type can number.
  constexpr int Count = 6000;
  std::vector<int> Data(3UL * Count);
  std::vector<State> States;
  for (int *Next = Data.data(); States.size() < Count; Next += 3)
    States.push_back({2, {1, Next}, {{1, Next + 1}, {1, Next + 2}}});
  advance(States.data(), 1);
  advance(States.data(), Count);
  EXPECT(Data[0], 4);
  EXPECT(Data.back(), 1);
  EXPECT(isPresent(States.data()) + isPresent(&Data.back()), 0);

  State One = States[1];
#pragma omp target data map(to : One)
  {
    Data[5] = 50;
#pragma omp target update to(One)
    Data[5] = 0;
#pragma omp target
    One.Halos[1].Data[0] += 5;
    EXPECT(Data[5], 0);
#pragma omp target update from(One)
  }
  EXPECT(Data[5], 55);
  EXPECT(One.Halos[1].Data == &Data[5], true);

  int Cells[4] = {};
  Vector Grid[2][2] = {{{1, Cells}, {1, Cells + 1}},
                       {{1, Cells + 2}, {1, Cells + 3}}};
#pragma omp target enter data map(to : Grid)
#pragma omp target enter data map(to : Grid)
  Grid[1][1].Length = 0;
#pragma omp target
  Grid[1][0].Data[0] = 7 + Grid[1][1].Length;
  Grid[1][1].Length = 1;
  EXPECT(Cells[2], 0);
#pragma omp target exit data map(always, from : Grid)
  EXPECT(Cells[2], 8);
#pragma omp target enter data map(to : Grid)
#pragma omp target exit data map(delete : Grid)
  EXPECT(isPresent(Grid) + isPresent(Cells), 0);
  return report();
}
