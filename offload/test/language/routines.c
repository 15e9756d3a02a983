// Routines and clauses that need little of a device, but must link.

// RUN: %libomptarget-compile-run-and-check-generic
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

#include <omp.h>

int main(void) {
  int Data[2] = {0}, Teams = -1, Levels = 0;
  EXPECT(omp_target_is_accessible(Data, sizeof(Data), omp_get_initial_device()),
         1);
  EXPECT(omp_target_is_accessible(Data, sizeof(Data), omp_get_default_device()),
         0);
#pragma omp target map(Data, Teams, Levels)
  {
    Teams = omp_get_max_teams() + omp_get_teams_thread_limit();
    Levels = omp_get_supported_active_levels();
#pragma omp task affinity(Data[0 : 2]) shared(Data)
    Data[1] = 5;
#pragma omp taskwait
  }
  EXPECT(Teams, 0);
  EXPECT(Levels > 0, 1);
  EXPECT(Data[1], 5);
  return report();
}
