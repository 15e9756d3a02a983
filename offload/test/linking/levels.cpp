// One program at each level of optimization. utils/tests/test_levels.py gives
// it to the real back ends.

// DEFINE: %{check} = %libomptarget-run-generic | %fcheck-generic
// RUN: %libomptarget-compilexx-generic -O0 -g && %{check}
// RUN: %libomptarget-compilexx-generic -O1 && %{check}
// RUN: %libomptarget-compilexx-generic -Oz -g && %{check}
// REQUIRES: gpu
// CHECK: 4950 300 9 5 4 -1

#include <cstdio>
#include <cstring>
#include <omp.h>

struct Shape {
  virtual int getSides() const = 0;
};
struct Square : Shape {
  int getSides() const override { return 4; }
};

int main(int Argc, char **) {
  long Flat = 0;
#pragma omp target teams distribute parallel for reduction(+ : Flat)
  for (int I = 0; I < 100; ++I)
    Flat += I;

  int Nested = 0;
#pragma omp target teams distribute reduction(+ : Nested) thread_limit(64)
  for (int Row = 0; Row < 3; ++Row) {
#pragma omp parallel for reduction(+ : Nested)
    for (int I = 0; I < 100; ++I)
      ++Nested;
  }

  int Slot = 0;
  int Seen = 0;
#pragma omp target parallel num_threads(2) map(Slot) reduction(max : Seen)
  {
#pragma omp atomic write release
    Slot = 9;
#pragma omp atomic read seq_cst
    Seen = Slot;
  }

  // Each of these calls a library on the host.
  int Copied = 5;
  int Sides = 0;
  float _Complex Z = __builtin_complex(0.0F, 1.0F);
#pragma omp target map(Copied, Sides, Z)
  {
    void *Buffer = omp_alloc(sizeof(int), omp_default_mem_alloc);
    memcpy(Buffer, &Copied, Argc * sizeof(int));
    memset(&Copied, 0, Argc * sizeof(int));
    memmove(&Copied, Buffer, Argc * sizeof(int));
    omp_free(Buffer, omp_default_mem_alloc);

    const Square Four;
    const Shape &Any = Four;
    const volatile __int128 Wide = Any.getSides();
    Sides = static_cast<int>(static_cast<double>(Wide));
    Z *= Z;
  }
  printf("%ld %d %d %d %d %g\n", Flat, Nested, Seen, Copied, Sides, __real__ Z);
}
