// The lanes of one warp or wave, and of many teams, share locks however the
// code takes and releases them.

// RUN: %libomptarget-compilexx-generic -g
// RUN: env LIBOMPTARGET_VGPU_CHECK=1 %libomptarget-run-generic | %fcheck-generic
// RUN: %libomptarget-compileoptxx-generic
// RUN: env LIBOMPTARGET_VGPU_CHECK=1 LIBOMPTARGET_VGPU_SEED=1 LIBOMPTARGET_VGPU_PTX=1 \
// RUN:   %libomptarget-run-generic | %fcheck-generic
// REQUIRES: gpu

#include <cstdio>
#include <omp.h>

constexpr int NumLocks = 3;
omp_lock_t Locks[NumLocks];
int Counts[NumLocks];
#pragma omp declare target(Locks, Counts)

struct Guard {
  __attribute__((noinline)) explicit Guard(omp_lock_t &Lock) : Lock(Lock) {
    omp_set_lock(&Lock);
  }
  __attribute__((noinline)) ~Guard() { omp_unset_lock(&Lock); }
  omp_lock_t &Lock;
};

/// Each of 140 threads adds one to a count, and returns one.
template <typename F> static void run(const char *Name, F Body) {
  int Total = 0, Returned = 0;
#pragma omp target
  for (int I = 0; I < NumLocks; ++I) {
    omp_init_lock(&Locks[I]);
    Counts[I] = 0;
  }
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(70) \
    reduction(+ : Returned)
  for (int I = 0; I < 140; ++I)
    Returned += Body(I);
#pragma omp target update from(Counts)
  for (const int Count : Counts)
    Total += Count;
  std::printf("%s: %d %d\n", Name, Total, Returned);
}

int main() {
  // CHECK: plain: 140 140
  run("plain", [](int I) {
    omp_set_lock(&Locks[I % NumLocks]);
    const int Before = Counts[I % NumLocks]++;
    omp_unset_lock(&Locks[I % NumLocks]);
    return Before < 47;
  });
  // CHECK: guard with two exits: 140 140
  run("guard with two exits", [](int I) {
    const Guard Held(Locks[0]);
    if (++Counts[0] % 2)
      return 1;
    if (I < 0)
      __builtin_trap();
    return I < 140 ? 1 : 0;
  });
  // CHECK: tried: 140 140
  run("tried", [](int) {
    omp_set_lock(&Locks[1]);
    while (!omp_test_lock(&Locks[0]))
      ;
    omp_unset_lock(&Locks[1]);
    ++Counts[0];
    omp_unset_lock(&Locks[0]);
    return 1;
  });
  // CHECK: all in a loop: 140 140
  run("all in a loop", [](int I) {
    for (volatile int L = 0; L < NumLocks; L = L + 1)
      omp_set_lock(&Locks[L]);
    ++Counts[I % NumLocks];
    for (volatile int L = 0; L < NumLocks; L = L + 1)
      omp_unset_lock(&Locks[L]);
    return 1;
  });
  // CHECK: on two branches: 140 140
  run("on two branches", [](int I) {
    const volatile bool IsOdd = I % 2;
    if (IsOdd)
      omp_set_lock(&Locks[1]);
    else
      omp_set_lock(&Locks[0]);
#pragma omp parallel
    ++Counts[IsOdd];
    omp_unset_lock(&Locks[IsOdd]);
    return 1;
  });

  // One thread holds a lock across barriers, which all must still get to.
  int Refused = 0;
#pragma omp target parallel num_threads(64) reduction(+ : Refused)
  {
    const bool Holds = omp_get_thread_num() == 5;
    if (Holds)
      omp_set_lock(&Locks[0]);
#pragma omp barrier
    if (!Holds)
      Refused += !omp_test_lock(&Locks[0]);
#pragma omp barrier
    if (Holds)
      omp_unset_lock(&Locks[0]);
  }
  // CHECK: refused 63
  std::printf("refused %d\n", Refused);
}
