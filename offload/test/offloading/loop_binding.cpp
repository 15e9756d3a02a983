// Each form of `loop` uses the device, unless its iterations share a temporary.

// RUN: %libomptarget-compileoptxx-generic -DOTHER_FILE -c -o %t.other.o
// RUN: %libomptarget-compileoptxx-generic %t.other.o -Werror && rm -f %t.json
// RUN: env LIBOMPTARGET_VGPU_STATS=%t.json %t | %fcheck-generic
// RUN: %fcheck-generic --check-prefix=GRID < %t.json
// RUN: %libomptarget-compilexx-generic %t.other.o && %t | %fcheck-generic
// RUN: env OMP_TARGET_OFFLOAD=disabled %t | %fcheck-generic
// REQUIRES: vgpu
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "../reduction/Inputs/check.h"

enum { Rows = 600, Columns = 40 };

#pragma omp begin declare target
int sumRow(const int *Row);
#ifdef OTHER_FILE
int sumRow(const int *Row) {
  int Copy[Columns];
#pragma omp loop bind(parallel)
  for (int C = 0; C < Columns; ++C)
    Copy[C] = Row[C];
  int Sum = 0;
  for (const int Element : Copy)
    Sum += Element;
  return Sum;
}
#endif
#pragma omp end declare target

#ifndef OTHER_FILE
static int A[Rows][Columns];
static int Y[Rows];
constexpr int Total = Rows * Columns * (Columns - 1) / 2;

static int total() {
  int Sum = 0;
  for (int &Element : Y) {
    Sum += Element;
    Element = 0;
  }
  return Sum;
}

// GRID: callsOtherFile{{.*}}"threads":{{128|256}},
static void callsOtherFile() {
#pragma omp target teams loop thread_limit(128)
  for (int R = 0; R < Rows; ++R)
    Y[R] = sumRow(A[R]);
  EXPECT(total(), Total);
}

// GRID-NEXT: inTarget{{.*}}"teams":{{[2-9]|[1-9][0-9]+}},"threads":{{128|256}},
static void inTarget() {
  int Sum = 0;
  int R = 0;
#pragma omp target map(Sum, R)
#pragma omp loop reduction(+ : Sum) lastprivate(R)
  for (R = 0; R < Rows; ++R)
    Sum += sumRow(A[R]);
  EXPECT(Sum, Total);
  EXPECT(R, Rows);
}

// A team for each row would be too many.
// GRID-NEXT: inTeams{{.*}}"teams":{{[0-9][0-9]?}},
static void inTeams() {
  int Sum = 0;
#pragma omp target teams reduction(+ : Sum)
#pragma omp loop
  for (int R = 0; R < Rows; ++R)
    Sum += A[R][3];
  EXPECT(Sum, 3 * Rows);
}

// GRID-NEXT: innerReduction{{.*}}"teams":600,{{.*}}"shuffles":{{[1-9]}}
template <typename T> static void innerReduction() {
#pragma omp target teams loop thread_limit(64)
  for (int R = 0; R < Rows; ++R) {
    T Sum = 0;
#pragma omp loop reduction(+ : Sum)
    for (int C = 0; C < Columns; ++C)
      Sum += A[R][C];
    Y[R] = Sum;
  }
  EXPECT(total(), Total);
}

// GRID-NEXT: sharesTemporary{{.*}}"teams":{{[0-9][0-9]?}},{{.*}}"shuffles":0,
static void sharesTemporary() {
#pragma omp target teams loop
  for (int R = 0; R < Rows; ++R) {
    int Sum = 0;
    int Element = 0;
#pragma omp loop reduction(+ : Sum)
    for (int C = 0; C < Columns; ++C) {
      Element = A[R][C];
      Sum += Element;
    }
    Y[R] = Sum + Element;
  }
  EXPECT(total(), Total + Rows * (Columns - 1));
}

/// The threads count in one variable of the region.
static void drawsTickets() {
  int Next = 0;
#pragma omp target
#pragma omp loop
  for (int R = 0; R < Rows; ++R)
    Y[R] = __atomic_fetch_add(&Next, 1, __ATOMIC_RELAXED);
  EXPECT(total(), Rows * (Rows - 1) / 2);
}

int main() {
  for (auto &Row : A)
    for (int C = 0; C < Columns; ++C)
      Row[C] = C;
  callsOtherFile();
  inTarget();
  inTeams();
  innerReduction<int>();
  sharesTemporary();
  drawsTickets();
  return report();
}
#endif
