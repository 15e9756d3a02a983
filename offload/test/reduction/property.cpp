// Draws a type, an operator, a construct, a grid and a length, and compares the
// reduction with the same loop run serially. An argument sets another seed.

// RUN: %libomptarget-compileoptxx-run-and-check-generic
// RUN: %under-seeds
// REQUIRES: gpu
// CHECK: 200 checks, 0 failed

#include "Inputs/check.h"

#include <cstdlib>
#include <random>
#include <vector>

enum class Construct { Combined, Teams, Parallel, Nested, Count };

struct Draw {
  Construct Kind;
  int Teams;
  int Threads;
  int Length;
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
// NOLINTEND(bugprone-macro-parentheses)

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

template <template <typename> class Operator, typename T>
static void compare(const Draw &D) {
  // Sums stay exact in a float, and odd factors never give zero.
  auto DrawValue = [] { return static_cast<T>(Random() % 2000 | 1); };
  std::vector<T> Values(D.Length + 1);
  const T Start = DrawValue();
  T Expected = Start;
  for (int I = 0; I < D.Length; ++I)
    Expected = Operator<T>::apply(Expected, Values[I] = DrawValue());
  const T Got = Operator<T>::reduce(D, Start, Values.data());
  EXPECT(Got, Expected);
  if (Got != Expected)
    printf("construct %d, %d teams of %d, length %d\n",
           static_cast<int>(D.Kind), D.Teams, D.Threads, D.Length);
}

int main(int Count, char **Arguments) {
  Random.seed(Count > 1 ? std::strtoul(Arguments[1], nullptr, 10) : 1);
  void (*const Cases[])(const Draw &) = {
      compare<Add, float>,         compare<Add, unsigned char>,
      compare<Add, long>,          compare<Multiply, unsigned>,
      compare<Min, short>,         compare<Max, double>,
      compare<Xor, unsigned long>,
  };
  for (int Round = 0; Round < 200; ++Round) {
    const Draw D = {
        static_cast<Construct>(Random() % static_cast<int>(Construct::Count)),
        1 + drawBelow(7), 1 + drawBelow(10), drawBelow(13)};
    Cases[Random() % std::size(Cases)](D);
  }
  return report();
}
