// Threads pass values through variables that no clause maps: those of the
// target region, which all its threads share, and those of one team.

// RUN: %libomptarget-compilexx-run-and-check-generic
// RUN: %libomptarget-compileoptxx-run-and-check-generic
// REQUIRES: gpu

#include <cstdio>
#include <omp.h>

constexpr int N = 100;
constexpr int Threads = 40;

static void print(const char *Name, const int *Out, int Length) {
  int Sum = 0;
  for (int I = 0; I < Length; ++I)
    Sum += Out[I];
  printf("%s %d\n", Name, Sum);
}

static void addAtomically(int *Counter) {
#pragma omp atomic
  ++*Counter;
}

template <typename T> static void reduceThenRead() {
  int Out[N];
  T Sum = 5;
#pragma omp target parallel map(from : Out) num_threads(Threads)
  {
#pragma omp for reduction(+ : Sum)
    for (int I = 0; I < N; ++I)
      Sum += 1;
#pragma omp for
    for (int I = 0; I < N; ++I)
      Out[I] = Sum;
  }
  print("reduction", Out, N);
  printf("host %d\n", static_cast<int>(Sum));
}

int main() {
  // CHECK: reduction 10500
  // CHECK-NEXT: host 5
  reduceThenRead<double>();

  int Out[N] = {};
  int Value = 1;
#pragma omp target map(Out)
#pragma omp parallel num_threads(Threads)
  {
#pragma omp single
    Value = 7;
#pragma omp for
    for (int I = 0; I < N; ++I)
      Out[I] = Value;
  }
  // CHECK-NEXT: single 700
  print("single", Out, N);

  // Each iteration takes the next place, in whichever team it runs.
  int Next = 0;
#pragma omp target teams distribute parallel for map(Out) num_teams(3)
  for (int I = 0; I < N; ++I) {
    int Place = 0;
#pragma omp atomic capture
    Place = Next++;
    Out[Place] = Place;
  }
  // CHECK-NEXT: places 4950
  // CHECK-NEXT: host 0
  print("places", Out, N);
  printf("host %d\n", Next);

  int Calls = 0;
#pragma omp target parallel map(Out) firstprivate(Value) num_threads(Threads)
  {
    addAtomically(&Calls);
    Value += omp_get_thread_num();
#pragma omp barrier
    Out[omp_get_thread_num()] =
        Calls == omp_get_num_threads() && Value == 1 + omp_get_thread_num();
  }
  // CHECK-NEXT: callee 40
  print("callee", Out, Threads);

#pragma omp target teams map(Out) num_teams(2) firstprivate(Value)
#pragma omp parallel num_threads(Threads)
  {
#pragma omp for reduction(+ : Value)
    for (int I = 0; I < N; ++I)
      Value += omp_get_team_num() + 1;
    if (omp_get_thread_num() == omp_get_num_threads() - 1)
      Out[omp_get_team_num()] = Value;
  }
  // CHECK-NEXT: team 302
  print("team", Out, 2);

  int *Pointer = Out;
#pragma omp target parallel map(Out) num_threads(Threads)
  {
    if (omp_get_thread_num() == 0)
      Pointer = Out + 50;
#pragma omp barrier
    Pointer[omp_get_thread_num()] = 2;
  }
  // CHECK-NEXT: pointer 80
  print("pointer", Out + 50, Threads);
}
