// A sum over a grid, written by hand with DeviceRTL's primitives.
// REQUIRES: gpu

// RUN: %libomptarget-compileopt-run-and-check-generic
// CHECK: sum 51040, last teams 1, tickets left 0, wrong 0

#include <omp.h>
#include <stdint.h>
#include <stdio.h>

enum { Teams = 5, Threads = 64, Lanes = 32 };

/// The layout of KernelLaunchEnvironmentTy.
struct Launch {
  uint32_t Tickets, Unused;
  int *Slots;
};

struct Results {
  int Sum, LastTeams, Wrong;
  int Slots[Teams], Values[Teams][Threads];
  struct Launch Launch;
};

#if defined(__NVPTX__) || defined(__AMDGCN__)
uint32_t __kmpc_gpu_thread_id(void);
uint32_t __kmpc_gpu_block_size(void);
uint32_t __kmpc_gpu_team_id(void);
uint32_t __kmpc_gpu_num_teams(void);
uint32_t __kmpc_gpu_region_thread_id(void);
uint32_t __kmpc_gpu_region_size(void);
int32_t __kmpc_gpu_region_level(void);
int32_t __kmpc_gpu_is_initial_thread(void);
int32_t __kmpc_gpu_shuffle_down(int32_t Word, uint32_t Distance,
                                uint32_t NumLanes);
int32_t __kmpc_gpu_shuffle_from(int32_t Word, int32_t Lane, uint32_t NumLanes);
void __kmpc_gpu_block_barrier(void);
int *__kmpc_gpu_reduction_slots(struct Launch *);
int32_t __kmpc_gpu_arrive_is_last(struct Launch *);

static void expect(struct Results *R, int Holds) {
#pragma omp atomic
  R->Wrong += !Holds;
}

static void sumOverGrid(struct Results *R) {
  const uint32_t Thread = __kmpc_gpu_thread_id(), Team = __kmpc_gpu_team_id();
  expect(R, __kmpc_gpu_block_size() == Threads &&
                __kmpc_gpu_num_teams() == Teams &&
                __kmpc_gpu_region_size() == Threads &&
                __kmpc_gpu_region_thread_id() == Thread &&
                __kmpc_gpu_region_level() == 1 &&
                __kmpc_gpu_is_initial_thread() == (Thread == 0));

  int *Values = R->Values[Team];
  Values[Thread] = Team * Threads + Thread;
  __kmpc_gpu_block_barrier();
  if (Thread >= Lanes)
    return;

  int Sum = Values[Thread] + Values[Thread + Lanes];
  expect(R, __kmpc_gpu_shuffle_from(Thread, Lanes - 1 - Thread, Lanes) ==
                Lanes - 1 - Thread);
  for (uint32_t Distance = Lanes / 2; Distance; Distance /= 2)
    Sum += __kmpc_gpu_shuffle_down(Sum, Distance, Lanes);
  if (Thread != 0)
    return;

  int *Slots = __kmpc_gpu_reduction_slots(&R->Launch);
  Slots[Team] = Sum;
  if (!__kmpc_gpu_arrive_is_last(&R->Launch))
    return;
  ++R->LastTeams;
  for (int I = 0; I < Teams; ++I)
    R->Sum += Slots[I];
}
#else
static void sumOverGrid(struct Results *R) {}
#endif

int main(void) {
  static struct Results R;
#pragma omp target data map(R)
  {
#pragma omp target
    R.Launch.Slots = R.Slots;
#pragma omp target teams num_teams(Teams) thread_limit(Threads)
#pragma omp parallel
    sumOverGrid(&R);
  }
  printf("sum %d, last teams %d, tickets left %u, wrong %d\n", R.Sum,
         R.LastTeams, R.Launch.Tickets, R.Wrong);
}
