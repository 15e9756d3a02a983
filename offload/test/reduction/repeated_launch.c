// A repeated launch allocates nothing. It copies nothing for a few results, and
// once in each direction for more.

// RUN: %libomptarget-compileopt-generic && rm -f %t.json
// Neither the checker's exact blocks, nor help from the memory manager.
// RUN: env LIBOMPTARGET_VGPU_STATS=%t.json LIBOMPTARGET_VGPU_CHECK=0 \
// RUN:   LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=0 %t
// RUN: %fcheck-generic < %t.json

// Neither of these takes a ticket, which would be a team's only atomic.
// RUN: rm %t.json && env LIBOMPTARGET_VGPU_STATS=%t.json \
// RUN:   LIBOMPTARGET_REDUCTION_ONE_TEAM=5000 %t
// RUN: %fcheck-generic --check-prefix=ONE < %t.json
// RUN: %libomptarget-compileopt-generic -mllvm -openmp-reduction-finish=atomic
// RUN: rm %t.json && env LIBOMPTARGET_VGPU_STATS=%t.json OMP_NUM_TEAMS=3 %t
// RUN: %fcheck-generic --check-prefix=ATOMIC < %t.json
// ONE:    _few_{{.*}}"teams":1,{{.*}}"atomics":0,
// ATOMIC: _few_{{.*}}"teams":3,{{.*}}"atomics":6,
// REQUIRES: vgpu

// CHECK:         _few_
// CHECK-COUNT-3: _few_{{.*}}"allocations":0,"copies":0}
// CHECK:         _many_
// CHECK-COUNT-3: _many_{{.*}}"allocations":0,"copies":2}

enum { N = 5000 };

static int few(void) {
  double Sum = 0;
  int Max = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)            \
    reduction(max : Max)
  for (int I = 0; I < N; ++I) {
    Sum += 1;
    Max = I > Max ? I : Max;
  }
  return Sum == N && Max == N - 1;
}

static int many(void) {
  long Even[10] = {0}, Odd[10] = {0}, Total = 0;
#pragma omp target map(tofrom : Even, Odd, Total)
#pragma omp teams distribute parallel for reduction(+ : Even, Odd, Total)
  for (int I = 0; I < N; ++I) {
    (I % 2 ? Odd : Even)[I / 2 % 10] += 1;
    Total += 1;
  }
  return Even[3] == N / 20 && Odd[9] == N / 20 && Total == N;
}

int main(void) {
  int Right = 0;
  for (int Round = 0; Round < 4; ++Round)
    Right += few();
  for (int Round = 0; Round < 4; ++Round)
    Right += many();
  return Right != 8;
}
