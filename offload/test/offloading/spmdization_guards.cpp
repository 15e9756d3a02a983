// Sequential code gives the same result when all threads of a team run it.

// RUN: %libomptarget-compileoptxx-generic
// RUN: env LIBOMPTARGET_VGPU_CHECK=1 %libomptarget-run-generic | %fcheck-generic
// RUN: env LIBOMPTARGET_VGPU_SEED=1 %libomptarget-run-generic | %fcheck-generic
// REQUIRES: gpu

#include <cstdio>
#include <omp.h>

constexpr int Threads = 128;

struct Row {
  int Values[Threads];
};

static void print(const char *Name, const Row &R, int Expected) {
  int Wrong = 0;
  for (const int Value : R.Values)
    Wrong += Value != Expected;
  std::printf("%s: %d wrong\n", Name, Wrong);
}

// CHECK: copy: 0 wrong
static void copy() {
  Row First = {}, Second, Seen;
  for (int &Value : Second.Values)
    Value = 7;
#pragma omp target teams num_teams(1) thread_limit(Threads)                    \
    map(First, Second, Seen)
  {
    const Row Old = First;
    First = Second;
    Second = Old;
#pragma omp parallel for
    for (int I = 0; I < Threads; ++I)
      Seen.Values[I] = First.Values[I] - Second.Values[I];
  }
  print("copy", Seen, 7);
}

[[gnu::noinline]] static void increment([[clang::noescape]] int *Value) {
  ++*Value;
}

// CHECK: own or shared: 0 wrong
static void ownOrShared() {
  int Shared = 10, Start = 2;
  Row Seen;
#pragma omp target teams num_teams(1) thread_limit(Threads)                    \
    map(Shared, Start, Seen)
  {
    int Own = Start;
    increment(&Own);
    increment(&Shared);
    if (Own == 3) {
#pragma omp parallel for
      for (int I = 0; I < Threads; ++I)
        Seen.Values[I] = Shared;
    }
  }
  print("own or shared", Seen, 11);
}

int main() {
  copy();
  ownOrShared();
}
