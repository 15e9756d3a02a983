// A team of a combined reduction passes two barriers, and the last team three,
// however long the loop is. One atomic a team means that none waits for another.

// RUN: %libomptarget-compileopt-generic && rm -f %t.json
// RUN: env LIBOMPTARGET_VGPU_STATS=%t.json %libomptarget-run-generic
// RUN: %fcheck-generic < %t.json -DBARRIERS=4001

// Without optimization, the runtime's setup adds one.
// RUN: %libomptarget-compile-generic -O0 && rm -f %t.json
// RUN: env LIBOMPTARGET_VGPU_STATS=%t.json %libomptarget-run-generic
// RUN: %fcheck-generic < %t.json -DBARRIERS=6001

// REQUIRES: vgpu

// CHECK: "teams":2000,"threads":128,"barriers":[[BARRIERS]],"shuffles":[[#SHUFFLES:]],"atomics":2000,
// CHECK: "teams":2000,"threads":128,"barriers":[[BARRIERS]],"shuffles":[[#SHUFFLES]],"atomics":2000,

static int sumIsRight(int N) {
  float S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)              \
    num_teams(2000) thread_limit(128)
  for (int I = 0; I < N; ++I)
    S += 1;
  return S == (float)N;
}

int main(void) { return !(sumIsRight(100) && sumIsRight(3000000)); }
