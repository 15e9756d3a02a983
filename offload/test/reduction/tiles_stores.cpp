// Tiles of loops that store, and of collapsed nests, against serial loops.

// RUN: %libomptarget-compileoptxx-run-and-check-generic
// RUN: %under-seeds
// REQUIRES: gpu
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "Inputs/check.h"

#include <algorithm>
#include <initializer_list>

constexpr int N = 1100;
constexpr int Room = 4 * N;

#define LOOP(...)                                                              \
  PRAGMA(omp target teams distribute parallel for thread_limit(64)             \
             if (target : OnDevice) num_threads(OnDevice ? 64 : 1) __VA_ARGS__)
#define TEAMS num_teams(OnDevice ? 2 : 1)

/// \p Run gets the memory, and whether to use the device or one host thread.
template <typename T, typename Function> static bool agree(Function Run) {
  alignas(16) static T Memory[2][Room];
  for (int OnDevice = 0; OnDevice < 2; ++OnDevice) {
    T *M = Memory[OnDevice];
    for (int I = 0; I < Room; ++I)
      M[I] = static_cast<T>(I * 37 % 101);
#pragma omp target data map(M[0 : Room]) if (OnDevice)
    Run(M, OnDevice);
  }
  return std::equal(Memory[0], Memory[0] + Room, Memory[1]);
}

// A is disjoint from B and C, or is one of them. Each may be misaligned.
#define COMPARE(T, Clause, ...)                                                \
  for (int At : {0, 1, N + 4, 2 * N + 12})                                     \
    for (int Length : {1, 300, N - 3}) {                                       \
      auto Run = [&](T *M, int OnDevice) {                                     \
        auto *A = M + At, *B = M + N + 4, *C = M + 2 * N + 12;                 \
        LOOP(TEAMS Clause)                                                     \
        for (int I = 0; I < Length; ++I) {                                     \
          __VA_ARGS__;                                                         \
        }                                                                      \
      };                                                                       \
      EXPECT(agree<T>(Run), true);                                             \
    }

static void checkBodies() {
  COMPARE(double, , A[I] = B[I] + 3 * C[I])
  COMPARE(char, , A[I] = I)
  COMPARE(float, schedule(static), A[I] += B[I]; C[I] -= 2 * A[I])
  // The last load must see the second store if A is B.
  COMPARE(int, , A[I] = I; B[I] += 2; C[I] = A[I])
  COMPARE(long, schedule(static, 1), if (B[I] % 2) A[I] = C[I])
}

static void checkOwnIterations() {
  // The schedule gives both ends of the dependence to one thread.
  for (int Distance : {0, 64, 128, N}) {
    auto Run = [&](int *From, int OnDevice) {
      int *To = From + Distance;
      LOOP(num_teams(1) schedule(static, 1))
      for (long I = 0; I < N; ++I)
        To[I] = From[I] + 1;
    };
    EXPECT(agree<int>(Run), true);
  }
}

// A stride is only known at run time, as with an array of assumed shape.
static void checkStrides() {
  for (long Stride : {1, 2, -1}) {
    auto Run = [&](double *M, int OnDevice) {
      double *A = M + 2 * N;
      LOOP(TEAMS)
      for (long I = 0; I < N - 100; ++I)
        A[I * Stride] += M[I];
    };
    EXPECT(agree<double>(Run), true);
  }
  auto Fields = [](float *M, int OnDevice) {
    LOOP(TEAMS)
    for (int I = 0; I < N; ++I)
      M[3 * I] = M[3 * I + 1] * M[3 * I + 2];
  };
  EXPECT(agree<float>(Fields), true);
}

static void checkNests() {
  for (int X : {3, 4, 9, 10, 11, 35})
    for (int Y : {3, 12}) {
      const int Z = Room / X / Y;
      auto Run = [&](int *M, int OnDevice) {
        LOOP(TEAMS collapse(3))
        for (int K = 1; K < Z; ++K)
          for (int J = -1; J < Y - 2; ++J)
            for (long I = X - 2; I > 0; --I)
              M[(K * Y + J) * X + I] += K + 1000 * J + 100000 * I;
        LOOP(TEAMS)
        for (int I = 0; I < Room; ++I)
          M[I] += I / X - 7 * (I % Y) + I / X % (Y - 4);
      };
      EXPECT(agree<int>(Run), true);
    }
}

int main() {
  checkBodies();
  checkOwnIterations();
  checkStrides();
  checkNests();
  return report();
}
