// One thread passes a value to another through a flag. That takes a release and
// an acquire, and a scope that holds both threads.

// DEFINE: %{build} = %libomptarget-compileopt-generic -g
// DEFINE: %{race} = %not %t 2>&1 | %fcheck-generic
// RUN: %{build} -DTEAMS=2 -DRELEASE=DEVICE -DACQUIRE=DEVICE && %t
// RUN: env LIBOMPTARGET_VGPU_SEED=1 LIBOMPTARGET_VGPU_PTX=1 %t
// RUN: %{build} -DTEAMS=1 -DRELEASE=TEAM -DACQUIRE=TEAM && %t
// RUN: %{build} -DTEAMS=2 -DRELEASE=NONE -DACQUIRE=DEVICE && %{race}
// RUN: %{build} -DTEAMS=2 -DRELEASE=DEVICE -DACQUIRE=NONE && %{race}
// RUN: %{build} -DTEAMS=2 -DRELEASE=TEAM -DACQUIRE=DEVICE && %{race}
// RUN: %{build} -DTEAMS=2 -DRELEASE=DEVICE -DACQUIRE=TEAM && %{race}

// The orderings of the atomics do as well as fences.
// RUN: %{build} -DTEAMS=2 -DRELEASE=NONE -DACQUIRE=NONE -DORDER=__ATOMIC_ACQ_REL
// RUN: %t

#include <ompx.h>

#define NONE(Order)
#if defined(__NVPTX__)
#define TEAM(Order) __nvvm_membar_cta()
#define DEVICE(Order) __nvvm_membar_gl()
#elif defined(__AMDGCN__)
#define TEAM(Order) __builtin_amdgcn_fence(Order, "workgroup")
#define DEVICE(Order) __builtin_amdgcn_fence(Order, "agent")
#else
#define TEAM(Order)
#define DEVICE(Order)
#endif

#ifndef TEAMS
#define TEAMS 2
#define RELEASE DEVICE
#define ACQUIRE DEVICE
#endif
#ifndef ORDER
#define ORDER __ATOMIC_RELAXED
#endif

int main(void) {
  int Value = 0, Flag = 0, Seen = 0;
#pragma omp target teams ompx_bare num_teams(TEAMS) thread_limit(128)          \
    map(Value, Flag, Seen)
  {
    if (ompx_block_id_x() == 0 && ompx_thread_id_x() == 0) {
      Value = 42;
      RELEASE(__ATOMIC_RELEASE);
      __atomic_fetch_add(&Flag, 1, ORDER);
    }
    if (ompx_block_id_x() == TEAMS - 1 && ompx_thread_id_x() == 127) {
      while (__atomic_fetch_add(&Flag, 2, ORDER) % 2 == 0)
        ;
      ACQUIRE(__ATOMIC_ACQUIRE);
      // CHECK:      data race
      // CHECK-NEXT: read of 4 bytes of global memory by team 1, thread 127 at {{.*}}ordering.c:[[#@LINE+2]]
      // CHECK-NEXT: earlier write by team 0, thread 0
      Seen = Value;
    }
  }
  return Seen != 42;
}
