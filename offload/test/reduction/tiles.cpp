// A thread loads ahead for several iterations, with wide loads where it can.
// Whatever the body and the alignment, the result is that of a serial loop.

// RUN: %libomptarget-compileoptxx-run-and-check-generic
// RUN: %under-seeds
// CHECK: 159 checks, 0 failed

#include "Inputs/check.h"

#include <initializer_list>
#include <omp.h>

// A grid that ends in a partial warp, and a length of several tiles and a remainder.
#define LOOP(...)                                                              \
  PRAGMA(omp target teams distribute parallel for reduction(+ : S)             \
             num_teams(3) thread_limit(37) __VA_ARGS__)

constexpr int N = 4099;
constexpr int Slack = 16;

template <typename T> static void fill(T *X) {
  for (int I = 0; I < N + Slack; ++I)
    X[I] = static_cast<T>(I * 37 % 101);
}

// Weighting by the index shows a value that went to the wrong iteration.
template <typename T, typename U> static void checkAlignments() {
  static T X[N + Slack];
  static U Y[N + Slack];
  fill(X);
  fill(Y);
  for (int Shift : {0, 1, 2, 3, 8})
    for (int Length : {0, 36, 2048, N}) {
      long S = 0;
      long Expected = 0;
      LOOP()
      for (int I = 0; I < Length; ++I)
        S += I * static_cast<long>(X[I + Shift] + 2 * Y[I]);
      for (int I = 0; I < Length; ++I)
        Expected += I * static_cast<long>(X[I + Shift] + 2 * Y[I]);
      EXPECT(S, Expected);
    }
}

static int A[N + Slack];
static int B[N + Slack];
static double D[N + Slack];

// Run the body on the device and on the host, each from the same arrays.
#define COMPARE(Header, ...)                                                   \
  do {                                                                         \
    long Results[2];                                                           \
    for (int OnDevice = 0; OnDevice < 2; ++OnDevice) {                         \
      fill(A);                                                                 \
      fill(B);                                                                 \
      fill(D);                                                                 \
      long S = 0;                                                              \
      if (OnDevice) {                                                          \
        LOOP()                                                                 \
        Header { __VA_ARGS__; }                                                \
      } else {                                                                 \
        Header { __VA_ARGS__; }                                                \
      }                                                                        \
      for (int I = 0; I < N; ++I)                                              \
        S += I * static_cast<long>(A[I] + 3 * B[I] + 5 * D[I]);                \
      Results[OnDevice] = S;                                                   \
    }                                                                          \
    EXPECT(Results[1], Results[0]);                                            \
  } while (0)

static void checkBodies() {
  COMPARE(for (long I = 0; I < N; ++I), S += I * A[N - 1 - I]);
  COMPARE(for (long I = N; I > 0; I -= 3), S += I * A[I]);
  COMPARE(for (long I = 0; I < N; ++I), S += I * A[I ^ 1]);
  COMPARE(for (long I = 0; I < N; ++I), S += I * A[I + (I & 3)]);
  COMPARE(for (long I = 0; I < N; ++I), S += I * A[(unsigned char)I]);
  COMPARE(for (long I = 0; I < N; ++I), S += I * B[A[I]]);
  COMPARE(for (long I = 0; I < N; ++I), S += I * (A[I + 1] - A[I]));
  COMPARE(for (long I = 0; I < N; ++I), if (A[I] & 1) S += I * B[I]);
  COMPARE(for (long I = 0; I < N; ++I), D[I] = A[I] + 1; S += I * A[I]);
  COMPARE(for (long I = 0; I < N; ++I), A[I] += B[I]; S += I * A[I]);
}

// The checker reports a load past the end, made ahead of its condition.
static void checkGuardedLoad() {
  int Short[100];
  for (int &Element : Short)
    Element = 1;
  fill(A);
  long S = 0;
  long Expected = 100;
  LOOP(map(to : Short))
  for (long I = 0; I < N; ++I)
    S += A[I] + (I < 100 ? Short[I] : 0);
  for (long I = 0; I < N; ++I)
    Expected += A[I];
  EXPECT(S, Expected);
}

// Only at run time is it known that the store is to the element being loaded.
static void checkAliasing(const int *From, int *To) {
  fill(A);
  long S = 0;
#pragma omp target data map(A)
  LOOP()
  for (long I = 0; I < N; ++I) {
    To[I] = 3;
    S += From[I];
  }
  EXPECT(S, 3 * N);
}

// Within the first aligned 16 bytes, the index wraps from 2^32 - 1 to 0.
static void checkWrappingIndex(unsigned Start) {
  constexpr long Range = 1L << 32;
  char *Memory = static_cast<char *>(omp_target_alloc(Range + 2 * N, 0));
  char *X = Memory + 8;
  for (char *Part : {X, X + Range - N, X + Range}) {
    const char Value = Part == X + Range ? 2 : 1;
#pragma omp target is_device_ptr(Part)
    for (int I = 0; I < N; ++I)
      Part[I] = Value;
  }
  long S = 0;
  LOOP(is_device_ptr(X))
  for (unsigned I = 0; I < N; ++I)
    S += X[I + Start];
  EXPECT(S, N);
  omp_target_free(Memory, 0);
}

static void checkClauses() {
  fill(A);
  long S = 0;
  int Last = 0;
  constexpr int Whole = 4096;
  LOOP(lastprivate(Last))
  for (int I = 0; I < Whole; ++I) {
    S += A[I];
    Last = I;
  }
  EXPECT(Last, Whole - 1);

  // This schedule says which thread runs an iteration.
  S = 0;
#pragma omp target teams distribute parallel for reduction(+ : S) num_teams(1) \
    schedule(static, 1)
  for (int I = 0; I < N; ++I)
    S += A[I] * (omp_get_thread_num() != I % omp_get_num_threads());
  EXPECT(S, 0);
}

// Alignment picks the instructions, but not the order of the sum.
static void checkSameBits() {
  static float X[N + Slack];
  float Sums[4];
  for (int Shift = 0; Shift < 4; ++Shift) {
    for (int I = 0; I < N; ++I)
      X[I + Shift] = (I % 2 ? -1e4F : 1e4F) / static_cast<float>(1 + I % 97);
    float S = 0;
    LOOP()
    for (int I = 0; I < N; ++I)
      S += X[I + Shift];
    Sums[Shift] = S;
    EXPECT(S, Sums[0]);
  }
}

int main() {
  checkAlignments<char, char>();
  checkAlignments<short, int>();
  checkAlignments<int, int>();
  checkAlignments<float, float>();
  checkAlignments<double, double>();
  checkAlignments<char, double>();
  checkAlignments<long, float>();
  checkBodies();
  checkGuardedLoad();
  checkAliasing(A, A);
  checkWrappingIndex(-8U);
  checkClauses();
  checkSameBits();
  return report();
}
