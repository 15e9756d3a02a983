// Running out of device memory gives an error, and leaves the runtime usable.

// RUN: %libomptarget-compileopt-generic
// RUN: env LIBOMPTARGET_VGPU_MEMORY=200000000 LIBOMPTARGET_VGPU_CHECK=0 \
// RUN:   LIBOMPTARGET_HEAP_SIZE=1000 %t 2>&1 | %fcheck-generic
// REQUIRES: vgpu

#include <omp.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>

enum { MiB = 1 << 20, Bins = 512 };

// Products have no atomic, so each team takes 8 KiB of scratch memory.
static void launch(int Teams) {
  long A[Bins] = {0};
  long B[Bins] = {0};
  A[7] = 2475;
#pragma omp target teams distribute reduction(* : A, B) num_teams(Teams)       \
    thread_limit(1)
  for (int I = 0; I < 100; ++I)
    A[7] *= I == 50 ? 2 : 1;
  printf("product %ld\n", A[7]);
}

static void *take(size_t Size) {
  void *Memory = omp_target_alloc(Size, 0);
  printf("%s %zu\n", Memory ? "got" : "refused", Size / MiB);
  return Memory;
}

static sigjmp_buf Recovery;
static void recover(int Signal) { siglongjmp(Recovery, Signal); }

int main(void) {
  setvbuf(stdout, NULL, _IONBF, 0);
  // CHECK: refused 300
  // CHECK-NEXT: product 4950
  take(300UL * MiB);
  launch(4000);

  // The 32 MiB of that launch are idle, and are given up when they are needed.
  // CHECK-NEXT: got 180
  void *Most = take(180UL * MiB);

  // OpenMP ends a program whose target region cannot run.
  // CHECK: out of memory for 33554432 bytes of a reduction's scratch space
  // CHECK: failure of target construct while offloading is mandatory
  signal(SIGABRT, recover);
  if (!sigsetjmp(Recovery, 1))
    launch(4000);

  // CHECK-NEXT: product 4950
  // CHECK-NEXT: product 4950
  launch(10);
  omp_target_free(Most, 0);
  launch(4000);
}
