// The loop entry points that OpenMPIRBuilder calls run as many iterations as
// they are given.
// REQUIRES: gpu

// RUN: %libomptarget-compile-run-and-check-generic
// CHECK: for 11111111100
// CHECK: distribute 11111111100
// CHECK: distribute for 11111111100

#include <omp.h>
#include <stdio.h>

enum { Trips = 9, Size = Trips + 2 };

enum Loop { For, Distribute, DistributeFor };

#if defined(__NVPTX__) || defined(__AMDGCN__)
typedef void BodyTy(unsigned Iteration, void *Argument);
void __kmpc_for_static_loop_4u(void *Location, BodyTy *Body, void *Argument,
                               unsigned Trips, unsigned Threads,
                               unsigned ThreadChunk);
void __kmpc_distribute_static_loop_4u(void *Location, BodyTy *Body,
                                      void *Argument, unsigned Trips,
                                      unsigned TeamChunk);
void __kmpc_distribute_for_static_loop_4u(void *Location, BodyTy *Body,
                                          void *Argument, unsigned Trips,
                                          unsigned Threads, unsigned TeamChunk,
                                          unsigned ThreadChunk);

static void count(unsigned Iteration, void *Runs) {
  ++((char *)Runs)[Iteration];
}

static void run(enum Loop Kind, char *Runs) {
  const int Threads = omp_get_num_threads();
  if (Kind == For)
    __kmpc_for_static_loop_4u(NULL, count, Runs, Trips, Threads, 0);
  else if (Kind == Distribute)
    __kmpc_distribute_static_loop_4u(NULL, count, Runs, Trips, 0);
  else
    __kmpc_distribute_for_static_loop_4u(NULL, count, Runs, Trips, Threads, 0,
                                         0);
}
#else
static void run(enum Loop Kind, char *Runs) {}
#endif

static void show(const char *Name, char *Runs) {
  printf("%s ", Name);
  for (int I = 0; I < Size; ++I)
    printf("%d", Runs[I]);
  printf("\n");
}

int main(void) {
  char Runs[3][Size] = {{0}};
#pragma omp target parallel num_threads(4) map(Runs)
  run(For, Runs[For]);
#pragma omp target teams num_teams(2) map(Runs)
  run(Distribute, Runs[Distribute]);
#pragma omp target teams num_teams(2) map(Runs)
#pragma omp parallel num_threads(4)
  run(DistributeFor, Runs[DistributeFor]);
  show("for", Runs[For]);
  show("distribute", Runs[Distribute]);
  show("distribute for", Runs[DistributeFor]);
}
