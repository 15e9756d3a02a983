// Code that could throw runs on a GPU, and stops with a message if it does.

// RUN: %libomptarget-compileoptxx-generic -Wno-openmp-target-exception
// RUN: %libomptarget-run-generic | %fcheck-generic
// RUN: %not --crash %t a 2>&1 | %fcheck-generic -check-prefix=AT
// RUN: %not --crash %t a b 2>&1 | %fcheck-generic -check-prefix=OWN
// REQUIRES: vgpu
// CHECK: 10
// AT: device code throws std::out_of_range: array::at

#include <array>
#include <cstdio>

struct Failure {};

// NOLINTNEXTLINE(bugprone-exception-escape)
int main(int Argc, char **) {
  const std::array<int, 4> Numbers = {1, 2, 3, 4};
  int Sum = 0;
#pragma omp target map(Sum)
  {
    // OWN: device code throws Failure: {{.*}}throw.cpp:[[@LINE+2]]
    if (Argc == 3)
      throw Failure();
    for (int I = 0; I < 3 + Argc; ++I)
      Sum += Numbers.at(I);
  }
  printf("%d\n", Sum);
}
