// The scratch memory of a `nowait` launch is freed, so the next one reuses it.

// RUN: %libomptarget-compileopt-generic && rm -f %t.json
// The checker would turn the memory pool off.
// RUN: env LIBOMPTARGET_VGPU_STATS=%t.json LIBOMPTARGET_VGPU_CHECK=0 %t
// RUN: %fcheck-generic < %t.json
// REQUIRES: vgpu

// CHECK: "allocations":
// CHECK-COUNT-3: "allocations":0,

int main(void) {
  long S = 0;
  for (int Round = 0; Round < 4; ++Round) {
#pragma omp target teams distribute parallel for reduction(+ : S) num_teams(4) \
    nowait
    for (int I = 0; I < 1000; ++I)
      S += 1;
#pragma omp taskwait
  }
  return S != 4000;
}
