// Reduction variables travel in one block, unless something else may refer to
// their device copies. Either way, they behave as if they were mapped.

// RUN: %libomptarget-compileoptxx-run-and-check-generic
// RUN: %under-seeds
// RUN: env LIBOMPTARGET_REDUCTION_HOST_BYTES=0 LIBOMPTARGET_VGPU_DEVICES=3 \
// RUN:   LIBOMPTARGET_VGPU_CHECK=0 %t | %fcheck-generic
// CHECK: 18 checks, 0 failed

#include "Inputs/check.h"

#include <initializer_list>
#include <omp.h>

#define LOOP(...)                                                              \
  PRAGMA(omp target teams distribute parallel for __VA_ARGS__)                 \
  for (int I = 0; I < N; ++I)

constexpr int N = 1000;

static void checkMixedSizes() {
  char Small = 1;
  double Wide = 2;
  short Array[50] = {3};
  LOOP(reduction(| : Small) reduction(+ : Wide, Array)) {
    Small |= 4;
    Wide += 1;
    Array[I % 50] += 1;
  }
  EXPECT(Small, 5);
  EXPECT(Wide, N + 2);
  EXPECT(Array[0], 23);
  EXPECT(Array[49], 20);
}

static void checkSection(long *P) {
  LOOP(reduction(+ : P [2:2])) { P[2 + I % 2] += 1; }
  EXPECT(P[1], 1);
  EXPECT(P[2], 2 + N / 2);
  EXPECT(P[3], 3 + N / 2);
  EXPECT(P[4], 4);
}

static void checkPresent() {
  long S = 5;
#pragma omp target data map(tofrom : S)
  {
    S = -1;
    LOOP(reduction(+ : S)) { S += 1; }
    EXPECT(S, -1);
#pragma omp target teams distribute parallel for reduction(+ : S)              \
    map(always, tofrom : S)
    for (int I = 0; I < N; ++I)
      S += 2;
    EXPECT(S, 2 * N - 1);
  }
  EXPECT(S, 2 * N - 1);
}

static void checkMapTypes() {
  long S = 5;
  LOOP(reduction(+ : S) map(to : S)) { S += 1; }
  EXPECT(S, 5);
#pragma omp target map(tofrom : S)
#pragma omp teams distribute parallel for reduction(+ : S)
  for (int I = 0; I < N; ++I)
    S += 1;
  EXPECT(S, N + 5);
}

// A pointer to the variable, and a capture of it, point to the device's copy.
static void checkOtherReferences() {
  long S = 0;
  const long *const Host = &S;
  const auto Address = reinterpret_cast<unsigned long>(Host);
  const long *P = Host;
  LOOP(reduction(+ : S)) { S += reinterpret_cast<unsigned long>(P) != Address; }
  EXPECT(S, N);

  S = 0;
  auto Locate = [&S] { return reinterpret_cast<unsigned long>(&S); };
  LOOP(reduction(+ : S)) { S += Locate() != Address; }
  EXPECT(S, N);
}

static void checkConcurrent() {
  constexpr int NumTasks = 24;
  long Sums[NumTasks] = {};
  for (int Task = 0; Task < NumTasks; ++Task) {
    long *S = &Sums[Task];
    for (int Round = 0; Round < 2; ++Round) {
      LOOP(reduction(+ : S [0:1]) num_teams(2 + Task) nowait depend(
          inout : S[0]) device(Task % omp_get_num_devices())) {
        S[0] += Task;
      }
    }
  }
#pragma omp taskwait
  int Wrong = 0;
  for (int Task = 0; Task < NumTasks; ++Task)
    Wrong += Sums[Task] != 2L * N * Task;
  EXPECT(Wrong, 0);
}

// The grid shrinks and grows over one launch environment.
static void checkChangingGrid() {
  long S = 0;
  for (int Teams : {9, 2, 1, 40, 3})
    LOOP(reduction(+ : S) num_teams(Teams)) { S += 1; }
  EXPECT(S, 5 * N);
}

static long Global = 7;

static void checkGlobal() {
  LOOP(reduction(+ : Global)) { Global += 1; }
  EXPECT(Global, N + 7);
}

int main() {
  long Values[] = {0, 1, 2, 3, 4};
  checkMixedSizes();
  checkSection(Values);
  checkPresent();
  checkMapTypes();
  checkOtherReferences();
  checkConcurrent();
  checkChangingGrid();
  checkGlobal();
  return report();
}
