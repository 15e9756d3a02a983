// Internal functions of one name, from one line, are still different functions.

// RUN: %clangxx-generic -O1 -c %s -DFACTOR=2 -DUNIT=first -o %t.first.o
// RUN: %clangxx-generic -O1 -c %s -DFACTOR=3 -DUNIT=second -o %t.second.o
// RUN: %libomptarget-compilexx-generic -O1 %t.first.o %t.second.o
// RUN: %libomptarget-run-generic | %fcheck-generic
// CHECK: 40 90

#include <cstdio>

#ifdef UNIT
static int scale(int X) {
#pragma omp target map(X)
  X *= FACTOR;
  return X;
}

static const auto Again = [](int X) {
#pragma omp target map(X)
  X *= FACTOR;
  return X;
};

int UNIT() { return Again(scale(10)); }
#else
int first();
int second();
int main() { printf("%d %d\n", first(), second()); }
#endif
