// RUN: %libomp-compile && env KMP_TEAMS_THREAD_LIMIT=64 %libomp-run
// UNSUPPORTED: gcc

// A team keeps its number inside parallel regions, active or not.

#include <omp.h>
#include <stdio.h>

int main(void) {
  int Wrong = 0;
  for (int Teams = 1; Teams <= 3; Teams += 2)
    for (int Threads = 1; Threads <= 2; ++Threads)
      for (int Active = 0; Active < 4; ++Active) {
#pragma omp teams num_teams(Teams) thread_limit(Threads)
        {
          const int Team = omp_get_team_num();
#pragma omp parallel if (Active & 1)
          {
            int Bad =
                omp_get_team_num() != Team || omp_get_num_teams() != Teams;
#pragma omp parallel if (Active & 2) reduction(| : Bad)
            Bad |= omp_get_team_num() != Team || omp_get_num_teams() != Teams;
#pragma omp atomic
            Wrong += Bad;
          }
        }
      }
  printf("%d wrong\n", Wrong);
  return Wrong != 0;
}
