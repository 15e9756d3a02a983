// The counts of instructions, accesses and divisions, at both levels.

// RUN: %libomptarget-compileopt-generic && rm -f %t.json %t.ptx.json
// RUN: env LIBOMPTARGET_VGPU_SMS=3 LIBOMPTARGET_VGPU_STATS=%t.json %t
// RUN: %fcheck-generic < %t.json
// RUN: env LIBOMPTARGET_VGPU_SMS=3 LIBOMPTARGET_VGPU_STATS=%t.ptx.json \
// RUN:   LIBOMPTARGET_VGPU_PTX=1 LIBOMPTARGET_VGPU_CHECK=1 %t
// RUN: %fcheck-generic < %t.ptx.json
// RUN: %not env LIBOMPTARGET_VGPU_SMS=0 %t 2>&1 | %fcheck-generic --check-prefix=BAD
// BAD: LIBOMPTARGET_VGPU_SMS='0': expected a whole number from 1 to 4096
// REQUIRES: vgpu

enum { N = 1 << 16 };
static int X[N];

int main(void) {
  // Each round has a load, a division, a store and a few more instructions.
  // CHECK:      "instructions":{{[5-9][0-9][0-9][0-9]|1[0-4][0-9][0-9][0-9]}},"accesses":2000,"bytes":8000,"divisions":1000,
  // CHECK-NEXT: "instructions":{{[1-2][0-9][0-9][0-9][0-9]}},"accesses":4000,"bytes":16000,"divisions":2000,
  for (int Rounds = 1000; Rounds <= 2000; Rounds *= 2) {
#pragma omp target teams ompx_bare num_teams(1) thread_limit(1)
#pragma nounroll
    for (int I = 0; I < Rounds; ++I) {
      volatile int *Element = &X[I];
      *Element = *Element / Rounds;
    }
  }

  // Three multiprocessors of 2,048 threads each.
  // CHECK-NEXT: {{"teams":48,"threads":128|"teams":24,"threads":256}},
  int S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S)              \
    schedule(static, 2)
  for (int I = 0; I < N; ++I)
    S += X[I];
  return S;
}
