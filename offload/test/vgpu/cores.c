// Teams that run on several host threads can wait for each other, and end the
// launch when one of them fails.

// RUN: %libomptarget-compileopt-generic
// RUN: %t | %fcheck-generic
// RUN: %not --crash %t trap 2>&1 | %fcheck-generic --check-prefix=TRAP
// REQUIRES: vgpu

#include <omp.h>
#include <stdio.h>

enum { Teams = 400, Together = 8 };

int main(int Argc, char **Argv) {
  int Arrived = 0, Count = 0;
  const int Failing = Argc > 1 ? 203 : -1;
#pragma omp target teams ompx_bare num_teams(Teams) thread_limit(1)            \
    map(Arrived, Count)
  {
    // TRAP: team 203, thread 0: {{.*}}trap
    const int Team = omp_get_team_num();
    if (Team == Failing)
      __builtin_trap();
    // Each group of teams fills the device, and ends only as a whole.
    __atomic_fetch_add(&Arrived, 1, __ATOMIC_RELAXED);
    while (__atomic_load_n(&Arrived, __ATOMIC_RELAXED) <
           (Team / Together + 1) * Together)
      ;
    __atomic_fetch_add(&Count, Team, __ATOMIC_RELAXED);
  }
  // CHECK: 79800
  printf("%d\n", Count);

  // A kernel that prints stays on one thread, so its lines keep their order.
  // CHECK-NEXT: {{^(0123456789){20}$}}
#pragma omp target teams ompx_bare num_teams(200) thread_limit(1)
  printf("%d", omp_get_team_num() % 10);
}
