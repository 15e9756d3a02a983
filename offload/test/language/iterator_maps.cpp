// The iterator modifier, in map, to and from clauses and in a mapper.

// RUN: %libomptarget-compilexx-run-and-check-generic
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

#include <initializer_list>
#include <omp.h>

struct Jagged {
  int Count;
  int *Rows[3];
};
#pragma omp declare mapper(Jagged J) map(J)                                    \
    map(iterator(I = 0 : J.Count), tofrom : J.Rows[I][ : 2])

template <typename T> static void doubleRows(T **Rows, int Count) {
#pragma omp target map(iterator(I = 0 : Count), tofrom : Rows[I][ : 2]) nowait
  for (int I = 0; I < Count; ++I)
    Rows[I][1] *= 2;
#pragma omp taskwait
}

int main() {
  int A[2] = {1, 2}, B[2] = {3, 4}, C[2] = {5, 6};
  int *Rows[3] = {A, B, C};
  doubleRows(Rows, 3);
  doubleRows(Rows, 0);
  EXPECT(A[1] + B[1] + C[1], 24);
  EXPECT(Rows[1] == B, true);

#pragma omp target data map(to : Rows)                                         \
    map(iterator(I = 0 : 3), to : Rows[I][ : 2])
  {
    A[0] = B[0] = C[0] = 100;
#pragma omp target update to(iterator(I = 0 : 3 : 2) : Rows[I][0])
#pragma omp target
    Rows[1][1] = Rows[0][0] + Rows[1][0] + Rows[2][0];
#pragma omp target update from(iterator(I = 1 : 2, J = 0 : 2) : Rows[I][J])
  }
  EXPECT(B[0], 3);
  EXPECT(B[1], 203);

  Jagged J = {2, {A, C, nullptr}};
#pragma omp target
  J.Rows[1][0] = J.Rows[0][0] + J.Count;
  EXPECT(C[0], 102);
  for (const void *Address : {(void *)A, (void *)Rows, (void *)&J})
    EXPECT(omp_target_is_present(Address, omp_get_default_device()), 0);
  return report();
}
