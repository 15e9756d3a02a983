// Draws a type, an operator, a construct, a grid and a length, and compares the
// reduction with the same loop run serially. The item is a scalar, a section of
// a drawn length, or a scan's. An argument sets another seed.

// RUN: %libomptarget-compileoptxx-run-and-check-generic
// RUN: %under-seeds
// REQUIRES: gpu
// CHECK: 200 checks, 0 failed

#include "Inputs/check.h"

#include <algorithm>
#include <cstdlib>
#include <random>
#include <vector>

enum class Construct { Combined, Teams, Parallel, Nested, Count };

struct Draw {
  Construct Kind;
  int Teams;
  int Threads;
  int Length;
  int Bins;
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LOOP                                                                   \
  for (int I = 0; I < N; ++I)                                                  \
    S = apply(S, X[I]);

#define OPERATOR(Name, Identifier, Result)                                      \
  template <typename T> struct Name {                                           \
    static T apply(T A, T B) { return static_cast<T>(Result); }                 \
    static T reduce(const Draw &D, T S, const T *X) {                           \
      const int N = D.Length, Teams = D.Teams, Threads = D.Threads;             \
      if (D.Kind == Construct::Combined) {                                      \
        PRAGMA(omp target teams distribute parallel for num_teams(Teams)       \
               thread_limit(Threads) reduction(Identifier : S) map(to : X[:N])) \
        LOOP                                                                    \
      } else if (D.Kind == Construct::Teams) {                                  \
        PRAGMA(omp target teams distribute num_teams(Teams)                     \
                   reduction(Identifier : S) map(to : X[:N]))                   \
        LOOP                                                                    \
      } else if (D.Kind == Construct::Parallel) {                               \
        PRAGMA(omp target parallel for num_threads(Threads)                    \
               reduction(Identifier : S) map(to : X[:N]))                       \
        LOOP                                                                    \
      } else {                                                                  \
        PRAGMA(omp target teams num_teams(Teams) thread_limit(Threads)          \
                   reduction(Identifier : S) map(to : X[:N]))                   \
        PRAGMA(omp distribute parallel for reduction(Identifier : S))           \
        LOOP                                                                    \
      }                                                                         \
      return S;                                                                 \
    }                                                                           \
  };

#define SECTION(Name, Type, Identifier, Update)                                \
  static void Name(const Draw &D, Type *H, const Type *X, bool IsSerial) {     \
    const int N = D.Length, Bins = D.Bins;                                     \
    if (IsSerial) {                                                            \
      for (int I = 0; I < N; ++I)                                              \
        Update;                                                                \
      return;                                                                  \
    }                                                                          \
    PRAGMA(omp target teams distribute parallel for num_teams(D.Teams % 8 + 1) \
           thread_limit(D.Threads) map(to : X[:N])                             \
           reduction(Identifier : H[1:Bins]))                                  \
    for (int I = 0; I < N; ++I)                                                \
      Update;                                                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

SECTION(addBins, float, +, H[1 + I % Bins] += X[I])
SECTION(xorBins, short, ^, H[1 + X[I] % Bins] ^= X[I])
SECTION(multiplyBins, unsigned, *, H[1 + I % Bins] *= X[I])

/// Leaves the prefix of each element in its place.
static void scan(const Draw &D, long *Out, const long *X, bool IsSerial) {
  const int N = D.Length;
  long S = Out[0];
  if (IsSerial) {
    for (int I = 0; I < N; ++I)
      Out[I] = S += X[I];
    return;
  }
#pragma omp target map(to : X[ : N]) map(Out[ : N]) thread_limit(D.Threads)
#pragma omp parallel for reduction(inscan, + : S)
  for (int I = 0; I < N; ++I) {
    S += X[I];
#pragma omp scan inclusive(S)
    Out[I] = S;
  }
}

OPERATOR(Add, +, A + B)
OPERATOR(Multiply, *, (A * B))
OPERATOR(Min, min, B < A ? B : A)
OPERATOR(Max, max, B > A ? B : A)
OPERATOR(Xor, ^, A ^ B)

static std::mt19937 Random;

// Small numbers are as likely as large ones.
static int drawBelow(int Bits) {
  const unsigned Limit = 2U << Random() % Bits;
  return static_cast<int>(Random() % Limit);
}

// Sums stay exact in a float, and odd factors never give zero.
template <typename T> static T drawValue() {
  return static_cast<T>(Random() % 2000 | 1);
}

static void describe(const Draw &D) {
  printf("construct %d, %d teams of %d, length %d, %d bins\n",
         static_cast<int>(D.Kind), D.Teams, D.Threads, D.Length, D.Bins);
}

template <typename T, void Run(const Draw &, T *, const T *, bool)>
static void compareArrays(const Draw &D) {
  std::vector<T> Values(D.Length + 1);
  std::vector<T> Got(std::max(D.Bins, D.Length) + 2);
  std::generate(Values.begin(), Values.end(), drawValue<T>);
  std::generate(Got.begin(), Got.end(), drawValue<T>);
  std::vector<T> Expected = Got;
  Run(D, Expected.data(), Values.data(), /*IsSerial=*/true);
  Run(D, Got.data(), Values.data(), /*IsSerial=*/false);
  EXPECT(Got == Expected, true);
  if (Got != Expected)
    describe(D);
}

template <template <typename> class Operator, typename T>
static void compare(const Draw &D) {
  std::vector<T> Values(D.Length + 1);
  const T Start = drawValue<T>();
  T Expected = Start;
  for (int I = 0; I < D.Length; ++I)
    Expected = Operator<T>::apply(Expected, Values[I] = drawValue<T>());
  const T Got = Operator<T>::reduce(D, Start, Values.data());
  EXPECT(Got, Expected);
  if (Got != Expected)
    describe(D);
}

int main(int Count, char **Arguments) {
  Random.seed(Count > 1 ? std::strtoul(Arguments[1], nullptr, 10) : 1);
  void (*const Cases[])(const Draw &) = {
      compare<Add, float>,
      compare<Add, unsigned char>,
      compare<Add, long>,
      compare<Multiply, unsigned>,
      compare<Min, short>,
      compare<Max, double>,
      compare<Xor, unsigned long>,
      compareArrays<float, addBins>,
      compareArrays<short, xorBins>,
      compareArrays<unsigned, multiplyBins>,
      compareArrays<long, scan>,
  };
  for (int Round = 0; Round < 200; ++Round) {
    Draw D = {
        static_cast<Construct>(Random() % static_cast<int>(Construct::Count)),
        1 + drawBelow(7), 1 + drawBelow(10), drawBelow(13), 1 + drawBelow(13)};
    // Keep the copies of a whole team small.
    D.Bins = std::min(D.Bins, 1 + 65536 / D.Threads);
    Cases[Random() % std::size(Cases)](D);
  }
  return report();
}
