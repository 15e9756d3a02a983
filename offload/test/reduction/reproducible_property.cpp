// Each list of terms has one sum: in any order, on any grid, with own and with
// shared accumulators, and on the host. Inputs/exact_sums.py makes the lists,
// and has the right bits from rational arithmetic.

// RUN: python3 -B %S/Inputs/exact_sums.py --seed 1 > %t.txt
// RUN: %libomptarget-compileoptxx-generic -mllvm -openmp-reproducible-sums
// RUN: export SUMS=%t.txt && export KMP_TEAMS_THREAD_LIMIT=1024
// RUN: %t | %fcheck-generic
// RUN: %under-seeds
// CHECK: {{^[1-9][0-9]+}} lists, 0 wrong sums

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <random>
#include <string>
#include <vector>

/// The original is a number of the sum's type. A term may be any double.
struct Case {
  std::string Name;
  std::string Type;
  uint64_t RightBits = 0;
  double Original = 0;
  std::vector<double> Terms;
};

struct Grid {
  int Teams;
  int Threads;
  bool OnDevice;
};

/// An array of one number has own accumulators, and one of 50 shared ones.
template <typename T, int Length>
static uint64_t sum(const Case &List, Grid Where) {
  const double *Terms = List.Terms.data();
  const size_t Count = List.Terms.size();
  T Sums[Length] = {static_cast<T>(List.Original)};
#pragma omp target teams distribute parallel for reduction(+ : Sums)           \
    map(to : Terms[0 : Count]) num_teams(Where.Teams)                          \
    thread_limit(Where.Threads) if (target : Where.OnDevice)
  for (size_t I = 0; I < Count; ++I)
    Sums[0] += Terms[I];
  uint64_t Bits = 0;
  std::memcpy(&Bits, Sums, sizeof(T));
  return Bits;
}

/// \returns the number of wrong sums.
template <typename T> static int check(Case List, std::mt19937 &Random) {
  int NumWrong = 0;
  auto Draw = [&](int Most) { return static_cast<int>(Random() % Most) + 1; };
  // The first runs on one thread, with the terms in the order of the file.
  for (const Grid Where : {Grid{1, 1, true}, Grid{Draw(5), Draw(150), true},
                           Grid{Draw(2), Draw(8), false}}) {
    for (const uint64_t Bits :
         {sum<T, 1>(List, Where), sum<T, 50>(List, Where)})
      if (Bits != List.RightBits && ++NumWrong)
        std::printf("%s on %d x %d: %#lx, not %#lx\n", List.Name.c_str(),
                    Where.Teams, Where.Threads, Bits, List.RightBits);
    std::shuffle(List.Terms.begin(), List.Terms.end(), Random);
  }
  return NumWrong;
}

static double readDouble(std::istream &Input) {
  std::string Word;
  Input >> Word;
  return std::strtod(Word.c_str(), nullptr);
}

int main() {
  const char *Path = std::getenv("SUMS");
  std::ifstream Input(Path ? Path : "");
  std::mt19937 Random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp)
  int NumLists = 0;
  int NumWrong = 0;
  size_t NumRuns = 0;
  for (Case List; Input >> List.Name >> List.Type >> List.RightBits >> NumRuns;
       ++NumLists) {
    List.Original = readDouble(Input);
    List.Terms.clear();
    for (size_t Copies = 0; NumRuns-- && Input >> Copies;)
      List.Terms.insert(List.Terms.end(), Copies, readDouble(Input));
    NumWrong += List.Type == "double"  ? check<double>(List, Random)
                : List.Type == "float" ? check<float>(List, Random)
                                       : check<_Float16>(List, Random);
  }
  std::printf("%d lists, %d wrong sums\n", NumLists, NumWrong);
}
