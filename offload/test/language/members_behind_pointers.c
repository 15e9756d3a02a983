// Members that several pointers lead to keep their places, and are unmapped.

// RUN: %libomptarget-compile-run-and-check-generic
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

#include <omp.h>

typedef struct {
  char Tag;
  int Count;
  double Scale;
  double *Values;
} Field;

typedef struct {
  int Id;
  Field *F;
} Mesh;

static int isPresent(const void *Address) {
  return omp_target_is_present(Address, omp_get_default_device());
}

int main(void) {
  double Values[3] = {5, 10, 15};
  Field F = {'f', 3, 2, Values};
  Mesh Object = {1, &F}, *M = &Object;
  for (int Round = 1; Round <= 2; ++Round) {
    double Sum = 0;
    F.Scale = Round;
#pragma omp target map(to : M->Id, M->F->Values[ : 3], M->F->Count)            \
    map(Sum, M -> F->Scale)
    {
      for (int I = 0; I < M->F->Count; ++I)
        Sum += M->Id * M->F->Scale * M->F->Values[I];
      M->F->Scale = -1;
    }
    EXPECT(Sum, 30 * Round);
    EXPECT(F.Scale, -1);
    EXPECT(F.Values == Values, 1);
    EXPECT(isPresent((void *)&F.Values) + isPresent((void *)&M->F), 0);
    EXPECT(isPresent(Values), 0);
  }

#pragma omp target enter data map(to : M[ : 1], M->F[ : 1], M->F->Values[ : 3])
#pragma omp target
  M->F->Values[1] = M->F->Tag;
#pragma omp target exit data map(from : M->F->Values[ : 3], M->F[ : 1])        \
    map(release : M[ : 1])
  EXPECT(Values[1], 'f');
  EXPECT(isPresent(&F) + isPresent(Values) + isPresent(M), 0);
  return report();
}
