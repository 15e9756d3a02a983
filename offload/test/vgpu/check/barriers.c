// Barriers that only some threads of a team reach.

// RUN: %libomptarget-compile-generic -g
// RUN: %not %t e 2>&1 | %fcheck-generic --check-prefix=EXITED
// RUN: %not %t o 2>&1 | %fcheck-generic --check-prefix=OTHER
// RUN: %t -

#include <omp.h>
#include <ompx.h>

int main(int Count, char **Arguments) {
  const char Case = Arguments[Count - 1][0];
  // EXITED:      divergent barrier in kernel main (line
  // EXITED-NEXT: reached by team 0, thread 0 at {{.*}}barriers.c:[[#@LINE+4]]
  // EXITED-NEXT: skipped by team 0, thread 64, which has exited
#pragma omp target teams ompx_bare num_teams(1) thread_limit(128)
  if (Case != 'e' || ompx_thread_id_x() < 64)
    ompx_sync_block_acq_rel();

#pragma omp target parallel num_threads(128)
  {
    // OTHER:      divergent barrier in kernel main (line
    // OTHER-NEXT: reached by team 0, thread 0 at {{.*}}barriers.c:[[#@LINE+3]]
    // OTHER-NEXT: another barrier reached by team 0, thread 64 at {{.*}}barriers.c:[[#@LINE+4]]
    if (Case != 'o' || omp_get_thread_num() < 64) { // NOLINT(*-branch-clone)
#pragma omp barrier
    } else {
#pragma omp barrier
    }
  }
}
