// Scratch memory of more than 64 MiB is not kept for the next launch.

// RUN: %libomptarget-compileopt-generic && rm -f %t.json
// RUN: env LIBOMPTARGET_VGPU_STATS=%t.json LIBOMPTARGET_VGPU_CHECK=0 %t
// RUN: %fcheck-generic < %t.json
// REQUIRES: vgpu

// CHECK:      "teams":4000,
// CHECK-NEXT: "teams":4000,{{.*}}"allocations":0,
// CHECK-NEXT: "teams":9000,{{.*}}"allocations":1,
// CHECK-NEXT: "teams":9000,{{.*}}"allocations":1,

int main(void) {
  // Products have no atomic, so each team takes 8 KiB.
  long A[512] = {1};
  long B[512] = {1};
  for (int Round = 0; Round < 4; ++Round) {
#pragma omp target teams distribute reduction(* : A, B) thread_limit(1)        \
    num_teams(Round < 2 ? 4000 : 9000)
    for (int I = 0; I < 10; ++I)
      A[I] *= 2;
  }
  return A[0] != 16;
}
