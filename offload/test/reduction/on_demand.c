// `dynamic` and `guided` run each iteration once, and leave the rest of a busy
// thread's share to others.

// RUN: %libomptarget-compileopt-run-and-check-generic
// RUN: %under-seeds
// RUN: %if vgpu && nvidiagpu %{ %clang-generic -O2 --offload-device-only -c -w \
// RUN:   -emit-llvm -Xclang -mlink-builtin-bitcode -Xclang %device-runtime %s -o %t.bc \
// RUN:   && %clang --target=nvptx64-nvidia-cuda -march=sm_90 -O2 -S -w %t.bc -o - \
// RUN:   | %fcheck-generic --check-prefix=PTX --implicit-check-not=membar.sys %}
// REQUIRES: gpu
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed
// PTX: atom.{{.*}}add.u64

#include "Inputs/check.h"

#include <omp.h>

enum { Threads = 128, N = 12 * Threads, Patience = 200000 };

/// Iteration 0 waits for all but the first chunk of each thread, which it can
/// only see if others take the iterations that would be its thread's.
static int run(int I, int *Done) {
  int Seen = 0;
  for (int Poll = 0; I == 0 && Poll < Patience && Seen < N; ++Poll)
    Seen = __atomic_fetch_add(Done, 0, __ATOMIC_RELAXED) + 2 * Threads;
  __atomic_fetch_add(Done, 1, __ATOMIC_RELAXED);
  return I + 1;
}

#define LOOP(Directive)                                                        \
  PRAGMA(omp Directive)                                                        \
  for (int I = 0; I < Length; ++I) {                                           \
    Sum += Length == N ? run(I, &Done) : I + 1;                                \
    Owners[I] = omp_get_team_num() * Threads + omp_get_thread_num();           \
  }

static int Owners[N];

static void expectBalance(int Length, long Sum) {
  EXPECT(Sum, (long)Length * (Length + 1) / 2);
  int Taken = 0;
  for (int I = 0; I < Length; ++I)
    Taken += Owners[I] == Owners[0];
  if (Length == N)
    EXPECT(Taken < 6, 1);
}

static void acrossTeams(int Length) {
  long Sum = 0;
  int Done = 0;
  LOOP(target teams distribute parallel for num_teams(2) thread_limit(Threads)
           map(Done) reduction(+ : Sum) schedule(dynamic))
  expectBalance(Length, Sum);
}

static void inRegion(int Length) {
  long Sum = 0;
  int Done = 0;
#pragma omp target parallel num_threads(Threads) map(Done, Sum)
  {
    LOOP(for reduction(+ : Sum) schedule(guided, 2) nowait)
#pragma omp for reduction(+ : Sum) schedule(dynamic, 5)
    for (int I = 0; I < Length; ++I)
      Sum += I % 2 ? 1 : -1;
  }
  expectBalance(Length, Sum + Length % 2);
}

static void asSetAtRunTime(int Length) {
  long Sum = 0;
  int Done = 0;
#pragma omp target teams num_teams(1) thread_limit(2 * Threads) map(Done, Sum)
  {
    omp_set_schedule(omp_sched_dynamic, 0);
    LOOP(parallel for num_threads(Threads) reduction(+ : Sum) schedule(runtime))
  }
  expectBalance(Length, Sum);
}

int main(void) {
  // Each launch finds the counter as the one before has left it.
  const int Lengths[] = {N, 1, 257, 0, N};
  for (int Round = 0; Round < 5; ++Round) {
    acrossTeams(Lengths[Round]);
    inRegion(Lengths[Round]);
    asSetAtRunTime(Lengths[Round]);
  }
  return report();
}
