// Reproducible sums of each type, in each form and construct. The terms are
// small integers among large ones that cancel, which a plain sum would lose.

// DEFINE: %{flags} = -mllvm -openmp-reproducible-sums -std=c++17 -Werror
// RUN: export KMP_TEAMS_THREAD_LIMIT=64
// RUN: %libomptarget-compilexx-generic %{flags} -g && %t | %fcheck-generic
// RUN: %libomptarget-compileoptxx-generic %{flags} && %t | %fcheck-generic
// RUN: %under-seeds
// CHECK: checks, 0 failed

#include "Inputs/check.h"

#include <cmath>
#include <complex>

#define LOOP(...)                                                              \
  PRAGMA(omp target teams distribute parallel for num_teams(3)                 \
         thread_limit(80) __VA_ARGS__)                                         \
  for (int I = 0; I < N; ++I)

constexpr int Rows = 6;
constexpr int Columns = 120;
constexpr int N = Rows * Columns;
/// The sum of all terms, and that of those whose position is even.
constexpr double Total = N;
constexpr double Even = Total / 3;

/// The first third of the terms cancels the last.
static constexpr double term(int I) {
  const double Large = 0x1p50 * (100 + I % (N / 3));
  return I < N / 3 ? Large : I < 2 * N / 3 ? 2 + I % 2 * 2 : -Large;
}

static void add(double &Sum, double Term) { Sum += Term; }

static void addRow(double *Sum, int Row) {
#pragma omp parallel for reduction(+ : Sum[0 : 1])
  for (int I = 0; I < Columns; ++I)
    Sum[0] += term(Row * Columns + I);
}

static void checkUpdates() {
  double A = 1, B = 2, C = 3, D = 4, E = 5, F = 6;
  LOOP(reduction(+ : A, B, C, D, E, F)) {
    A += term(I);
    B = term(I) + B;
    C -= term(I);
    D = D + term(I) - 1 + 0x1p58;
    D -= 0x1p58;
    E = I % 2 ? E : E + term(I);
    add(F, term(I));
    ++F;
  }
  EXPECT(A, 1 + Total);
  EXPECT(B, 2 + Total);
  EXPECT(C, 3 - Total);
  EXPECT(D, 4 + Total - N);
  EXPECT(E, 5 + Even);
  EXPECT(F, 6 + Total + N);
}

static void checkOtherItems() {
  double Sum = 0, Largest = 0;
  float Narrow = 0;
  int Count = 0;
  LOOP(reduction(+ : Count, Sum, Narrow) reduction(max : Largest)) {
    for (int Copy = 0; Copy < I % 2 + 1; ++Copy)
      Sum += term(I);
    Narrow += term(I);
    Largest = term(I) > Largest ? term(I) : Largest;
    ++Count;
  }
  EXPECT(Sum, 2 * Total - Even);
  EXPECT(Narrow, Total);
  EXPECT(Largest, term(N / 3 - 1));
  EXPECT(Count, N);
}

/// The original is one more term, and takes no rounded sum of the others.
static void checkOriginal() {
  double Sum = -0x1p58;
  LOOP(reduction(+ : Sum)) Sum += I ? 1 : 0x1p58;
  EXPECT(Sum, N - 1);
}

/// 1 + 2^-29 + 2^-60 is rounded before anything is added to it.
static void checkContraction() {
  double Factor = 1 + 0x1p-30, Sum = 0, Inside = 0, Fused = 0;
  LOOP(reduction(+ : Sum, Inside, Fused)) {
    Sum += Factor * Factor;
    Sum = std::fma(Factor, Factor, Sum);
    Sum -= 2 + 0x1p-28;
    Inside += Factor * Factor - (1 + 0x1p-29);
    Fused += std::fma(Factor, Factor, -(1 + 0x1p-29));
  }
  EXPECT(Sum, 0);
  EXPECT(Inside, 0);
  EXPECT(Fused, N * 0x1p-60);
}

#pragma omp declare reduction(plus : std::complex<double> : omp_out += omp_in)

template <typename T, typename BuiltIn> static void checkComplex() {
  std::complex<T> A = {1, 2}, B;
  std::complex<double> Declared;
  BuiltIn C = 0;
  LOOP(reduction(+ : A, B, C) reduction(plus : Declared)) {
    const std::complex<T> Term(term(I), -2 * term(I));
    A += Term;
    B = B - Term;
    __imag__ C += Term.imag();
    C = C + Term.real();
    Declared += std::complex<double>(Term);
  }
  EXPECT(A.real(), 1 + Total);
  EXPECT(A.imag(), 2 - 2 * Total);
  EXPECT(B.real(), -Total);
  EXPECT(B.imag(), 2 * Total);
  EXPECT(__real__ C, Total);
  EXPECT(__imag__ C, -2 * Total);
  EXPECT(Declared.imag(), -2 * Total);
}

/// The lengths are for registers, the stack and shared accumulators.
template <typename T, int Length> static void checkArray() {
  T Sums[Length][2] = {{1}};
  LOOP(reduction(+ : Sums)) {
    Sums[Length - 1][I % 2] = Sums[Length - 1][I % 2] + term(I);
    Sums[0][0] += term(I);
  }
  EXPECT(Sums[0][0], 1 + Total);
  EXPECT(Sums[0][1], 0);
  EXPECT(Sums[Length - 1][0], Even);
  EXPECT(Sums[Length - 1][1], Total - Even);
}

static void checkSection(int Start, int Length) {
  std::complex<double> Storage[8] = {};
  auto *Sums = Storage;
  LOOP(map(Sums [0:8]) reduction(+ : Sums [Start:Length]))
  if (Length)
    Sums[Start + I % Length] += std::complex<double>(1, term(I));
  EXPECT(Storage[Start - 1].real() + Storage[Start + Length].real(), 0);
  EXPECT(Storage[Start].imag(), Length ? Even : 0);
}

/// No row's sum is rounded on its way to the teams' copy.
template <int Length> static void checkNested(int Threads) {
  double Sums[Length] = {}, Called = 0;
#pragma omp target teams distribute reduction(+ : Sums) num_teams(4)
  for (int Row = 0; Row < Rows; ++Row) {
    Sums[0] += 1;
#pragma omp parallel for reduction(+ : Sums[Length - 2 : 2])
    for (int I = 0; I < Columns; I += 2)
#pragma omp simd reduction(+ : Sums[Length - 1])
      for (int J = I; J < I + 2; ++J)
        Sums[Length - 1] += term(Row * Columns + J);
  }
  EXPECT(Sums[0], Rows);
  EXPECT(Sums[Length - 1], Total);

#pragma omp target teams reduction(+ : Called) num_teams(2)
#pragma omp distribute
  for (int Row = 0; Row < Rows; Row += 2) {
    addRow(&Called, Row);
    addRow(&Called, Row + 1);
#pragma omp parallel for num_threads(Threads) if (Threads > 1)
    for (int I = 0; I < 5; ++I)
#pragma omp critical
      Called += 1;
  }
  EXPECT(Called, Total + Rows / 2 * 5);
}

/// A sum of a team, whose result its serial code uses.
template <int Length> static void checkRowSums() {
  double Results[Rows];
#pragma omp target teams distribute map(from : Results) num_teams(4)
  for (int Row = 0; Row < Rows; ++Row) {
    double Sums[Length] = {double(Row)};
#pragma omp parallel for reduction(+ : Sums)
    for (int I = 0; I < N; ++I)
      Sums[0] += term(I);
    Results[Row] = Sums[0];
  }
  EXPECT(Results[Rows - 1], Rows - 1 + Total);
}

static void checkTwoLevels() {
  double Sum = 0;
#pragma omp target teams distribute reduction(+ : Sum) num_teams(4)
  for (int Row = 0; Row < Rows; ++Row)
#pragma omp parallel for reduction(+ : Sum) schedule(dynamic, 7)
    for (int I = 0; I < Columns; ++I)
      Sum += term(Row * Columns + I);
  EXPECT(Sum, Total);
}

static void addOrphaned(double *Sums, int Length) {
#pragma omp for reduction(+ : Sums[0 : Length]) schedule(guided)
  for (int I = 0; I < N; ++I)
    Sums[I % Length] += term(I);
}

static void checkWorksharing(bool OnDevice, int Threads) {
  double Loop = 0, Sections = 0, Sums[2] = {}, Seen = 0, Simd = 0;
#pragma omp target parallel if (target : OnDevice) num_threads(Threads)        \
    map(Loop, Sections, Sums, Seen)
  {
    for (int Round = 0; Round < 2; ++Round) {
      addOrphaned(Sums, 2);
#pragma omp for reduction(+ : Loop)
      for (int I = 0; I < N; ++I)
        Loop += term(I);
#pragma omp single
      Seen += Loop;
    }
#pragma omp sections reduction(+ : Sections)
    {
      Sections += 0x1p58;
#pragma omp section
      Sections += 1;
#pragma omp section
      Sections -= 0x1p58;
    }
  }
  EXPECT(Seen, 3 * Total);
  EXPECT(Sections, 1);
  EXPECT(Sums[0], 2 * Even);

#pragma omp target simd if (target : OnDevice) reduction(+ : Simd)
  for (int I = 0; I < N; ++I)
    Simd += term(I);
  EXPECT(Simd, Total);
}

static void checkHost(int Threads) {
  double Sum = 0, League = 0;
  int Count = 0;
#pragma omp parallel for simd reduction(+ : Sum, Count) num_threads(Threads)
  for (int I = 0; I < N; ++I) {
    Sum += term(I);
    ++Count;
  }
  EXPECT(Sum + Count, Total + N);

#pragma omp teams distribute parallel for reduction(+ : League)                \
    num_teams(Threads) if (parallel : Threads < 4)
  for (int I = 0; I < N; ++I)
    League += term(I);
  EXPECT(League, Total);
}

int main() {
  checkUpdates();
  checkOtherItems();
  checkOriginal();
  checkContraction();
  checkComplex<float, _Complex float>();
  checkComplex<double, _Complex double>();
  checkArray<double, 2>();
  checkArray<float, 10>();
  checkArray<double, 100>();
  checkSection(3, 2);
  checkSection(3, 0);
  checkNested<3>(1);
  checkNested<100>(2);
  checkRowSums<1>();
  checkRowSums<100>();
  checkTwoLevels();
  checkWorksharing(/*OnDevice=*/true, 70);
  for (const int Threads : {1, 2, 7}) {
    checkWorksharing(/*OnDevice=*/false, Threads);
    checkHost(Threads);
  }
  return report();
}
