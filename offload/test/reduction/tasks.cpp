// Reductions over the tasks of a device, and over target tasks of the host.

// RUN: %libomptarget-compilexx-run-and-check-generic
// RUN: %libomptarget-compileoptxx-run-and-check-generic
// RUN: %under-seeds
// REQUIRES: gpu
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "Inputs/check.h"

#pragma omp begin declare target
long Global;

static void addInTask(int X) {
#pragma omp task in_reduction(+ : Global)
  Global += X;
}
#pragma omp end declare target

static void checkModifier() {
  long Sum = 1;
  long Loop = 2;
#pragma omp target parallel reduction(task, + : Sum) num_threads(40)
  {
#pragma omp task in_reduction(+ : Sum)
    ++Sum;
#pragma omp single
    for (int I = 1; I <= 10; ++I) {
#pragma omp task in_reduction(+ : Sum)
      Sum += I;
    }
  }
#pragma omp target teams distribute parallel for reduction(task, + : Loop)     \
    num_teams(3) thread_limit(40)
  for (int I = 0; I < 100; ++I) {
#pragma omp task in_reduction(+ : Loop)
    Loop += I;
  }
#pragma omp target parallel for reduction(task, + : Global) num_threads(4)
  for (int I = 0; I < 10; ++I)
    addInTask(I);
#pragma omp target update from(Global)
  EXPECT(Sum, 96);
  EXPECT(Loop, 4952);
  EXPECT(Global, 45);
}

static void checkGroups(int Length) {
  int Product = 2;
  int Bins[4] = {};
  int Powers[4] = {1, 1, 1, 1};
  double Max = 0;
  long Sum = 3;
#pragma omp target map(Product, Bins, Powers, Max, Sum)
  {
#pragma omp taskgroup task_reduction(* : Product, Powers[ : Length])           \
    task_reduction(+ : Bins[ : Length])
    for (int I = 0; I < 6; ++I) {
#pragma omp task in_reduction(* : Product, Powers[ : Length])                  \
    in_reduction(+ : Bins[ : Length])
      {
        ++Bins[I % Length];
        Powers[I % Length] *= 5;
#pragma omp task in_reduction(* : Product)
        Product *= 2;
      }
    }
#pragma omp taskloop reduction(max : Max) reduction(+ : Bins[ : Length])
    for (int I = 0; I < 30; ++I) {
      Max = I > Max ? I : Max;
      ++Bins[I % Length];
    }
#pragma omp parallel master taskloop simd reduction(+ : Sum) num_threads(4)
    for (int I = 0; I < 10; ++I)
      Sum += I;
#pragma omp taskgroup task_reduction(+ : Sum)
#pragma omp taskloop in_reduction(+ : Sum)
    for (int I = 0; I < 2; ++I) {
#pragma omp parallel for reduction(+ : Sum)
      for (int J = 0; J < 4; ++J)
        ++Sum;
    }
  }
  EXPECT(Product, 128);
  EXPECT(Bins[2], 12);
  EXPECT(Powers[2], 25);
  EXPECT(Bins[3] + Powers[3], 1);
  EXPECT(Max, 29);
  EXPECT(Sum, 56);
}

static void checkTargetTasks() {
  long Sum = 1;
  long Pair[2] = {};
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp taskgroup task_reduction(+ : Sum, Pair)
  for (int I = 1; I <= 4; ++I) {
#pragma omp target in_reduction(+ : Sum)
    Sum += I;
#pragma omp target in_reduction(+ : Sum, Pair) nowait
    {
      Sum += 100;
      Pair[1] += I;
    }
#pragma omp task in_reduction(+ : Sum)
    Sum += 1000;
  }
  EXPECT(Sum, 4411);
  EXPECT(Pair[1], 10);
}

int main() {
  checkModifier();
  checkGroups(3);
  checkTargetTasks();
  return report();
}
