// Each way to name an array, whether threads share one copy or have their own.

// RUN: %libomptarget-compilexx-run-and-check-generic
// RUN: %libomptarget-compileoptxx-run-and-check-generic
// RUN: %under-seeds
// REQUIRES: gpu
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "Inputs/check.h"

#include <vector>

constexpr int N = 600;
#define EVERYWHERE(...)                                                        \
  PRAGMA(omp target teams distribute parallel for num_teams(3)                 \
         thread_limit(40) __VA_ARGS__)

/// Hides an update from the compiler.
static void increment(int &X) { ++X; }
#define UPDATE(Element)                                                        \
  if constexpr (IsShared)                                                      \
    ++Element;                                                                 \
  else                                                                         \
    increment(Element)

/// Whether just the \p Count elements from \p First on have their share of N.
static bool isEven(const int *Bins, int Size, int First, int Count) {
  for (int I = -First; I < Size - First; ++I)
    if (Bins[First + I] != (I >= 0 && I < Count ? N / Count : 0))
      return false;
  return true;
}

static int Global[8];
int Start = 2;

template <bool IsShared> static void orphan(int *Bins, int Count) {
#pragma omp for reduction(+ : Bins[ : Count])
  for (int I = 0; I < N; ++I)
    UPDATE(Bins[I % Count]);
}

template <bool IsShared> struct Forms {
  int Member[6] = {};
  int *Pointer = nullptr;

  void checkSections(int First, int Count) {
    std::vector<int> Storage(First + Count + 1);
    int *P = Storage.data();
    EVERYWHERE(reduction(+ : P [First:Count]))
    for (int I = 0; I < N; ++I)
      UPDATE(P[First + I % Count]);
    EXPECT(isEven(P, Storage.size(), First, Count), true);
  }

  void checkEmpty(int Zero) {
    int Bins[1] = {};
    EVERYWHERE(map(Bins) reduction(+ : Bins[:Zero]))
    for (int I = 0; I < N; ++I)
      if (I < Zero) {
        UPDATE(Bins[I]);
      }
    EXPECT(Bins[0], 0);
  }

  void checkDimensions(int Rows, int Columns) {
#pragma clang diagnostic ignored "-Wvla-cxx-extension"
    int Variable[Rows][Columns];
    int Fixed[4][3] = {};
    int Mixed[Rows][3];
    for (int I = 0; I < Rows * Columns; ++I)
      Variable[I / Columns][I % Columns] = Mixed[I / Columns][I % 3] = 0;
    EVERYWHERE(reduction(+ : Variable, Mixed, Fixed [1:Rows][:]))
    for (int I = 0; I < N; ++I) {
      UPDATE(Variable[I / Columns % Rows][I % Columns]);
      UPDATE(Mixed[I / 3 % Rows][I % 3]);
      UPDATE(Fixed[1 + I / 3 % Rows][I % 3]);
    }
    EXPECT(isEven(*Variable, Rows * Columns, 0, Rows * Columns), true);
    EXPECT(isEven(*Mixed, Rows * 3, 0, Rows * 3), true);
    EXPECT(isEven(*Fixed, 12, 3, Rows * 3), true);
  }

  void checkNames(int Count) {
    int Local[100] = {};
    int(&Reference)[100] = Local;
    __builtin_memset(Global, 0, sizeof(Global));
    EVERYWHERE(reduction(+ : Reference, Global [Start:Count]))
    for (int I = 0; I < N; ++I) {
      UPDATE(Reference[I % 100]);
      UPDATE(Global[2 + I % Count]);
    }
    EXPECT(isEven(Local, 100, 0, 100), true);
    EXPECT(isEven(Global, 8, 2, Count), true);
  }

  void checkMembers(int Count) {
    int Storage[6] = {};
    Pointer = Storage;
    EVERYWHERE(map(Member, Pointer[:Count])
                   reduction(+ : Member[:Count], Pointer[:Count]))
    for (int I = 0; I < N; ++I) {
      UPDATE(Member[I % Count]);
      UPDATE(Pointer[I % Count]);
    }
    EXPECT(isEven(Member, 6, 0, Count), true);
    EXPECT(isEven(Storage, 6, 0, Count), true);
  }

  void checkConstructs(int Count) {
    int Bins[5][6] = {};
    int *Team = Bins[0], *Alone = Bins[1], *Nested = Bins[2], *Simd = Bins[3];
    int *Forked = Bins[4];
#pragma omp target data map(Bins)
    {
#pragma omp target parallel num_threads(40)
      orphan<IsShared>(Team, Count);
#pragma omp target
      {
        int OnStack[6] = {};
        orphan<IsShared>(OnStack, Count);
        for (int I = 0; I < 6; ++I)
          Alone[I] = OnStack[I];
#pragma omp simd reduction(+ : Simd[ : Count])
        for (int I = 0; I < N; ++I)
          UPDATE(Simd[I % Count]);
      }
#pragma omp target teams distribute reduction(+ : Nested[ : Count]) num_teams(3)
      for (int Row = 0; Row < 4; ++Row) {
#pragma omp parallel for reduction(+ : Nested[ : Count]) num_threads(33)
        for (int I = Row; I < N; I += 4)
          UPDATE(Nested[I % Count]);
      }
      EVERYWHERE(reduction(+ : Forked[:Count]) if (parallel : Count))
      for (int I = 0; I < N; ++I)
        UPDATE(Forked[I % Count]);
    }
    for (const int *Row : Bins)
      EXPECT(isEven(Row, 6, 0, Count), true);
  }

  void checkAll() {
    checkSections(0, 1);
    checkSections(3, 200);
    checkEmpty(0);
    checkDimensions(2, 5);
    checkNames(4);
    checkMembers(5);
    checkConstructs(5);
  }
};

int main() {
  Forms<true>().checkAll();
  Forms<false>().checkAll();
  return report();
}
