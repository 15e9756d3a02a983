// Races between lanes, warps and teams, in global and shared memory.

// RUN: %libomptarget-compile-generic -g
// RUN: %not %t 2>&1 | %fcheck-generic --implicit-check-not="virtual GPU"
// RUN: %libomptarget-compileopt-generic -g
// RUN: %not %t 2>&1 | %fcheck-generic --implicit-check-not="virtual GPU"
// RUN: %not env LIBOMPTARGET_VGPU_PTX=1 %t 2>&1 \
// RUN:   | %fcheck-generic --implicit-check-not="virtual GPU"
// RUN: %not env LIBOMPTARGET_VGPU_SEED=7 %t 2>&1 \
// RUN:   | %fcheck-generic --check-prefix=COUNT
// RUN: env LIBOMPTARGET_VGPU_CHECK=0 %t

#include <omp.h>
#include <ompx.h>

[[clang::loader_uninitialized]] static int Shared;
#pragma omp allocate(Shared) allocator(omp_pteam_mem_alloc)
#pragma omp declare target(Shared)

static void lanes(void) {
  int X;
  // CHECK:      virtual GPU: data race in kernel lanes (line
  // CHECK-NEXT: write of 4 bytes of global memory by team 0, thread 1 at {{.*}}races.c:[[#@LINE+3]]
  // CHECK-NEXT: earlier write by team 0, thread 0 at {{.*}}races.c:[[#@LINE+2]]
#pragma omp target teams ompx_bare num_teams(1) thread_limit(2) map(from : X)
  X = ompx_thread_id_x();
}

static void warps(void) {
  int Seen;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(128)              \
    map(from : Seen)
  {
    if (ompx_thread_id_x() == 0)
      Shared = ompx_block_dim_x();
    // CHECK:      virtual GPU: data race in kernel warps (line
    // CHECK-NEXT: read of 4 bytes of shared memory by team 0, thread 100 at {{.*}}races.c:[[#@LINE+3]]
    // CHECK-NEXT: earlier write by team 0, thread 0 at {{.*}}races.c:[[#@LINE-3]]
    if (ompx_thread_id_x() == 100)
      Seen = Shared;
  }
}

// The teams are never resident together, and a barrier does not order them.
static void teams(void) {
  int X[2] = {0};
#pragma omp target teams ompx_bare num_teams(100) thread_limit(1) map(X)
  {
    if (ompx_block_id_x() == 0)
      X[1] = X[0];
    ompx_sync_block_acq_rel();
    // CHECK:      virtual GPU: data race in kernel teams (line
    // CHECK-NEXT: write of 4 bytes of global memory by team 99, thread 0 at {{.*}}races.c:[[#@LINE+3]]
    // CHECK-NEXT: earlier read by team 0, thread 0 at {{.*}}races.c:[[#@LINE-4]]
    if (ompx_block_id_x() == 99)
      X[0] = 1;
  }
}

static void neighbouringBytes(void) {
  char Bytes[256];
#pragma omp target teams distribute parallel for map(from : Bytes)
  for (int I = 0; I < 256; ++I)
    Bytes[I] = (char)I;
}

// CHECK: virtual GPU: the checker found 3 errors
// COUNT: virtual GPU: the checker found 3 errors
int main(void) {
  // A place is reported once, however often it runs.
  lanes();
  lanes();
  warps();
  teams();
  neighbouringBytes();
}
