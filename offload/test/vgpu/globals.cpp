// Variables with initializers, constructors and destructors.

// RUN: %libomptarget-compilexx-run-and-check-generic
// RUN: %libomptarget-compileoptxx-run-and-check-generic
// RUN: env LIBOMPTARGET_VGPU_PTX=1 %t | %fcheck-generic
// REQUIRES: vgpu

#include <cstdio>

#pragma omp begin declare target
static int twice(int X) { return 2 * X; }

struct Mixed {
  char Tag;
  __int128 Wide;
  const int *Inner;
  int (*Function)(int);
  double Real;
};

int Numbers[4] = {10, 20, 30, 40};
Mixed Table[2] = {{'a', 1, nullptr, nullptr, 0},
                  {'b', __int128(5) << 100, &Numbers[2], twice, 0.5}};

struct Logged {
  Logged() : Value(Numbers[1] + 1) {}
  ~Logged() { printf("destroyed %d\n", Value); }
  int Value;
};
Logged Object;
#pragma omp end declare target

int main(int Count, char **) {
  Numbers[2] = 33;
#pragma omp target update to(Numbers)
#pragma omp target
  {
    const Mixed &M = Table[Count];
    printf("%c %d %d %.1f %d\n", M.Tag, static_cast<int>(M.Wide >> 100),
           M.Function(*M.Inner), M.Real, Object.Value);
    Object.Value = 99;
  }
}

// CHECK:     b 5 66 0.5 21
// CHECK-DAG: destroyed 21
// CHECK-DAG: destroyed 99
