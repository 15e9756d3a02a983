// Kernels with serial code around their parallel regions, against the host.

// RUN: %libomptarget-compileoptxx-generic -Rpass=openmp -Rpass-missed=openmp \
// RUN:   2>&1 | grep 'remark: The kernel' | sed 's/.*remark: //' | sort | uniq -c \
// RUN:   | %fcheck-generic --check-prefix=PLAN
// RUN: %t | %fcheck-generic
// RUN: %under-seeds
// REQUIRES: gpu
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

// PLAN:      11 The kernel does not fork: all threads of a team run the code
// PLAN-NEXT: 1 The kernel forks: line {{[0-9]+}} has an atomic or volatile read
// PLAN-NOT:  The kernel

#include "Inputs/check.h"

#include <algorithm>
#include <iterator>
#include <omp.h>

constexpr int MostRows = 5;
constexpr int MostColumns = 1100;

struct Shape {
  int Rows, Columns, Threads;
};

struct Data {
  alignas(16) double A[MostRows * MostColumns];
  double Y[MostRows];
  double Total;

  bool operator==(const Data &Other) const {
    return std::equal(A, std::end(A), Other.A) &&
           std::equal(Y, std::end(Y), Other.Y) && Total == Other.Total;
  }
};

#define ROWS(...)                                                              \
  PRAGMA(omp target teams distribute if (OnDevice) map(D)                      \
             num_teams(OnDevice ? 2 : 1) thread_limit(Threads) __VA_ARGS__)    \
  for (int R = 0; R < Rows; ++R)
#define COLUMNS(...)                                                           \
  PRAGMA(omp parallel for __VA_ARGS__) for (int C = 0; C < Columns; ++C)
#define CASE(Name)                                                             \
  static void Name(Data &D, int Rows, int Columns, int Threads, bool OnDevice)
#define AT D.A[R * Columns + C]

/// Every thread needs the first result for the second loop.
CASE(subtractLargest) {
  ROWS() {
    double Largest = -1;
    COLUMNS(reduction(max : Largest)) Largest = std::max(Largest, AT);
    COLUMNS() AT -= Largest;
    D.Y[R] += Largest;
  }
}

/// The inner copy starts anew in each row, although no thread waits there.
CASE(reduceAtBothLevels) {
  double Sum = 3;
  ROWS(reduction(+ : Sum)) {
    COLUMNS(reduction(+ : Sum)) Sum += AT;
#pragma omp parallel reduction(+ : Sum)
    Sum = omp_get_thread_num() == 0;
  }
  D.Total = Sum;
}

CASE(reduceWithOtherOperators) {
  double Sum = 0;
  ROWS(reduction(+ : Sum) dist_schedule(static, 2)) {
    double Least = 99;
    int Counts[2] = {R, 0};
    COLUMNS(reduction(min : Least) reduction(+ : Counts, Sum)) {
      Least = std::min(Least, AT);
      ++Counts[C % 2];
      Sum += AT;
    }
    Sum += Least * Counts[0] + Counts[1];
  }
  D.Total = Sum;
}

/// The regions pass values through an array of the team.
CASE(reverseThroughScratch) {
  ROWS() {
    double Scratch[MostColumns];
    COLUMNS() Scratch[C] = AT;
    if (Columns)
      Scratch[0] = -R;
    COLUMNS() AT = Scratch[Columns - 1 - C];
  }
}

static void note(int &Found, int Column) { Found = Column; }

CASE(oneThreadWrites) {
  ROWS() {
    int Found = -1;
    int Last = -1;
    COLUMNS(lastprivate(Last)) {
      if (C == 40 + R)
        note(Found, C);
      Last = C;
    }
    D.Y[R] = Found + (Columns ? 1000 * Last : 0);
  }
}

/// The serial code reads what a region wrote, and the other way round.
CASE(iterateUntilDone) {
  ROWS() {
    for (D.Y[R] = 0; Columns && D.A[R * Columns + Columns - 1] < 12; ++D.Y[R])
      COLUMNS() AT += D.Y[R] + 4;
  }
}

CASE(updateAtomically) {
  ROWS() {
    double Sum = 0;
    COLUMNS(reduction(+ : Sum) schedule(dynamic, 3)) Sum += AT;
#pragma omp atomic
    D.Total += Sum + omp_get_num_threads() + omp_get_thread_num();
  }
}

CASE(shareWithinRegion) {
  ROWS() {
    double Sum = 1;
#pragma omp parallel
    {
#pragma omp for reduction(+ : Sum)
      for (int C = 0; C < Columns; ++C)
        Sum += AT;
#pragma omp for
      for (int C = 0; C < Columns; ++C)
        AT = Sum * omp_get_level();
    }
  }
}

/// An ICV that a thread sets ends with its region.
CASE(setICV) {
  ROWS() {
#pragma omp parallel
    omp_set_schedule(omp_sched_static, 7 + R);
    int Kept = 0;
#pragma omp parallel reduction(| : Kept)
    {
      omp_sched_t Kind = omp_sched_static;
      int Chunk = 0;
      omp_get_schedule(&Kind, &Chunk);
      Kept = OnDevice && Chunk == 7 + R;
    }
    D.Y[R] = Kept + Columns;
  }
}

/// All threads of this kernel run its serial code in any case.
CASE(splitDirectives) {
  double Sum = 0;
#pragma omp target teams if (OnDevice) map(D) thread_limit(Threads)            \
    reduction(+ : Sum)
#pragma omp distribute parallel for reduction(+ : Sum)
  for (int I = 0; I < Rows * Columns; ++I)
    Sum += ++D.A[I];
  D.Total = Sum;
}

int Counter, Threes;
#pragma omp declare target(Counter, Threes)

/// One thread stores the counter, before the loop and at the end of each round.
CASE(countInMemory) {
#pragma omp target if (OnDevice) map(D) thread_limit(Threads)
  {
    COLUMNS() D.A[C] += 1;
    for (Counter = 0; Counter < Columns; ++Counter)
      if (D.A[Counter] == 3)
        ++Threes;
    D.Total = Threes;
  }
}

CASE(takeTicket) {
  ROWS() {
    double Ticket = 0;
#pragma omp atomic capture
    Ticket = D.Total++;
    COLUMNS() AT = Ticket < Rows;
  }
}

int main() {
  static Data Results[2];
  int Number = 0;
  for (auto *Case :
       {subtractLargest, reduceAtBothLevels, reduceWithOtherOperators,
        reverseThroughScratch, oneThreadWrites, iterateUntilDone,
        updateAtomically, shareWithinRegion, setICV, splitDirectives,
        countInMemory, takeTicket}) {
    ++Number;
    for (const Shape S : {Shape{5, 1100, 32}, Shape{3, 1099, 128},
                          Shape{4, 45, 70}, Shape{2, 0, 64}, Shape{1, 3, 1}}) {
      for (const bool OnDevice : {false, true}) {
        Data &D = Results[OnDevice] = {};
        for (int I = 0; I < MostRows * MostColumns; ++I)
          D.A[I] = I * 7 % 11;
        Case(D, S.Rows, S.Columns, OnDevice ? S.Threads : 1, OnDevice);
      }
      EXPECT(Results[0] == Results[1] ? 0 : Number, 0);
    }
  }
  return report();
}
