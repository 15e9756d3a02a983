// A metadirective chooses by its constructs, its target device, and conditions
// that are known late.

// RUN: %libomptarget-compilexx-run-and-check-generic
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

#include <omp.h>

template <int Most> static int countThreads(int Wanted) {
  int Threads = 0;
#pragma omp metadirective when(                                                \
        user = {condition(Wanted > Most)} : parallel num_threads(Most)         \
            reduction(+ : Threads))                                            \
    when(user = {condition(Wanted > 1)} : parallel num_threads(Wanted)         \
             reduction(+ : Threads))
  for (int I = 0; I < 2; ++I)
    if (int Step = I; Step)
      Threads += Step;
    else
      Threads += 0;
  return Threads;
}

static int runsOnHost(int Device) {
  int OnHost = -1;
  // NOLINTBEGIN(bugprone-branch-clone)
#pragma omp metadirective when(                                                \
        target_device = {kind(nohost), device_num(Device)} : target device(    \
                Device) map(from : OnHost)) default(nothing)
  // NOLINTEND(bugprone-branch-clone)
  OnHost = omp_is_initial_device();
  return OnHost;
}

int main(int Argc, char **) {
  EXPECT(countThreads<3>(1), 1);
  EXPECT(countThreads<3>(2), 2);
  EXPECT(countThreads<3>(9), 3);
  EXPECT(runsOnHost(0), 0);
  EXPECT(runsOnHost(omp_get_initial_device()), 1);

  int Runs = 0;
#pragma omp target parallel num_threads(4) reduction(+ : Runs)
#pragma omp metadirective when(construct = {target, parallel} : for)
  for (int I = 0; I < 10; ++I)
    ++Runs;
  EXPECT(Runs, 10);

  // The host must not launch as many teams as its own variant would have.
  Runs = 0;
#pragma omp target map(Runs)
#pragma omp metadirective when(device = {kind(nohost)} : nothing) default(     \
        teams num_teams(4))
  {
#pragma omp atomic
    ++Runs;
  }
  EXPECT(Runs, 1);

#pragma omp metadirective when(device = {kind(host)} : target map(Runs))
  Runs = 10 + omp_is_initial_device();

  if (Argc > 1)
#pragma omp metadirective when(construct = {teams} : parallel)
    Runs = 0;
#pragma omp metadirective when(user = {condition(Argc)} : taskwait)
  const int After = Runs;
  EXPECT(After, 10);
  return report();
}
