// Exactly one thread of a team, or of a league, gets the data of all.

// RUN: %libomp-compile
// RUN: env KMP_TEAMS_THREAD_LIMIT=16 %libomp-run
// RUN: env KMP_TEAMS_THREAD_LIMIT=16 KMP_FORCE_REDUCTION=critical %libomp-run
// UNSUPPORTED: gcc, icc

#include <omp.h>

// NOLINTNEXTLINE(readability-identifier-naming)
int __kmpc_reduce_to_primary(void *Data, void (*Fold)(void *, void *));

static int NumWrong;
static int NumPrimaries;

static void fold(void *Out, void *In) { *(int *)Out += *(int *)In; }

static void takePart(int Number, int Count) {
  int Bit = 1 << Number;
  if (!__kmpc_reduce_to_primary(&Bit, fold))
    return;
  ++NumPrimaries;
  NumWrong += Number != 0 || Bit != (1 << Count) - 1;
}

int main(void) {
  takePart(0, 1);
  for (int Count = 1; Count <= 7; ++Count) {
#pragma omp parallel num_threads(Count)
    takePart(omp_get_thread_num(), omp_get_num_threads());
#pragma omp teams num_teams(Count)
    takePart(omp_get_team_num(), omp_get_num_teams());
  }
  return NumWrong || NumPrimaries != 15;
}
