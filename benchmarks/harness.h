// What the OpenMP and the CUB benchmark share: the data, the right results and
// the timing. A program takes the log2 of the largest size, and prints a line
// of JSON for each case and size.

#ifndef WARPFOLD_BENCHMARKS_HARNESS_H
#define WARPFOLD_BENCHMARKS_HARNESS_H

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#ifdef __CUDACC__
#define EVERYWHERE __host__ __device__
#else
#define EVERYWHERE
#endif

// The data are random integers around zero. Every partial sum of them is exact
// in its type, so a right result equals the host's in whatever order it is
// taken.

EVERYWHERE inline uint64_t randomBits(uint64_t Index) {
  uint64_t Bits = (Index + 1) * 0x9E3779B97F4A7C15U;
  Bits = (Bits ^ Bits >> 32) * 0xD6E8FEB86659FD93U;
  return Bits ^ Bits >> 32;
}

/// An odd number of magnitude below 2^20.
EVERYWHERE inline int largeValue(uint64_t Index) {
  return static_cast<int>(randomBits(Index) >> 44) * 2 - ((1 << 20) - 1);
}

/// One of -3, -1, 1 and 3.
EVERYWHERE inline int smallValue(uint64_t Index) {
  return static_cast<int>(randomBits(Index) & 3) * 2 - 3;
}

EVERYWHERE inline unsigned char byteValue(uint64_t Index) {
  return randomBits(Index) >> 24;
}

using Histogram = std::array<int, 256>;

enum class Values { Large, Small, Bytes };

template <typename T> EVERYWHERE T getValue(Values Kind, uint64_t Index) {
  if (Kind == Values::Bytes)
    return byteValue(Index);
  return static_cast<T>(Kind == Values::Large ? largeValue(Index)
                                              : smallValue(Index));
}

struct SumAndMax {
  double Sum;
  double Max;

  bool operator==(const SumAndMax &Other) const {
    return Sum == Other.Sum && Max == Other.Max;
  }
};

/// The right results for the first Length elements.
struct Answers {
  long Length = 0;
  long LargeSum = 0;
  long SmallSum = 0;
  long Dot = 0;
  int Max = -(1 << 20);
  Histogram Bins = {};

  void extendTo(long NewLength) {
    for (; Length < NewLength; ++Length) {
      const int Large = largeValue(Length);
      const int Small = smallValue(Length);
      LargeSum += Large;
      SmallSum += Small;
      Dot += static_cast<long>(Large) * Small;
      Max = std::max(Max, Large);
      ++Bins[byteValue(Length)];
    }
  }

  SumAndMax getSumAndMax() const {
    return {static_cast<double>(LargeSum), static_cast<double>(Max)};
  }
};

constexpr int SmallestLog = 10;

#ifndef LARGEST_HISTOGRAM_LOG
#define LARGEST_HISTOGRAM_LOG 30
#endif

inline long getLargestLength(int Argc, char **Argv) {
  const long Log = Argc == 2 ? std::strtol(Argv[1], nullptr, 10) : 0;
  if (Log < SmallestLog || Log > 30) {
    std::fprintf(stderr, "usage: %s LOG2_OF_LARGEST_SIZE (10 to 30)\n", *Argv);
    std::exit(2);
  }
  return 1L << Log;
}

/// Call \p Measure with the answers for 2^10, 2^12, ... elements.
template <typename F> void forEachLength(long Largest, F Measure) {
  Answers Right;
  for (long Length = 1L << SmallestLog; Length <= Largest; Length *= 4) {
    Right.extendTo(Length);
    Measure(Right);
  }
}

/// Time \p Run, from its call to its result on the host. \p IsRight gets every
/// result, outside the timing.
template <typename F, typename G>
void measureAndCheck(const char *Case, long Length, long BytesPerElement, F Run,
                     G IsRight) {
  using Clock = std::chrono::steady_clock;
  constexpr int WarmUps = 3;
  constexpr size_t FewestRuns = 5;
  constexpr size_t MostRuns = 201;
  constexpr std::chrono::milliseconds Allowance(50);

  bool Right = true;
  for (int Round = 0; Round < WarmUps; ++Round)
    Right &= IsRight(Run());
  std::vector<double> Seconds;
  const auto Deadline = Clock::now() + Allowance;
  while (Seconds.size() < FewestRuns ||
         (Seconds.size() < MostRuns && Clock::now() < Deadline)) {
    const auto Start = Clock::now();
    const auto Result = Run();
    const std::chrono::duration<double> Time = Clock::now() - Start;
    Seconds.push_back(Time.count());
    Right &= IsRight(Result);
  }
  std::sort(Seconds.begin(), Seconds.end());
  std::printf(R"({"case":"%s","length":%ld,"bytes":%ld,"seconds":%g,)"
              R"("right":%s})"
              "\n",
              Case, Length, Length * BytesPerElement,
              Seconds[Seconds.size() / 2], Right ? "true" : "false");
  std::fflush(stdout);
}

template <typename T, typename F>
void measure(const char *Case, long Length, long BytesPerElement, T Expected,
             F Run) {
  measureAndCheck(Case, Length, BytesPerElement, Run, [&](auto Result) {
    return Result == static_cast<decltype(Result)>(Expected);
  });
}

// Each program defines these, for data on the device.
template <typename T> static T *makeArray(long N, Values Kind);
template <typename T, int Factor = 1> static T sum(const T *X, long N);

#ifdef REPRODUCIBLE

/// Measure the sums of a program whose sums are all reproducible.
inline void measureReproducibleSums(long Largest) {
  const double *X = makeArray<double>(Largest, Values::Large);
  const float *Floats = makeArray<float>(Largest, Values::Small);
  forEachLength(Largest, [&](const Answers &Right) {
    const long N = Right.Length;
    measure("reproducible sum double", N, 8, Right.LargeSum,
            [&] { return sum(X, N); });
    measure("reproducible sum float", N, 4, Right.SmallSum,
            [&] { return sum(Floats, N); });
  });
}

#elif !defined(REDUCTIONS) && !defined(FORTRAN) && !defined(SOLVER)

static double dot(const double *X, const double *Y, long N);
static double largest(const double *X, long N);
static SumAndMax sumAndMax(const double *X, long N);
static Histogram histogram(const unsigned char *X, long N);

/// Measure every case at every size. \p More gets the answers and the doubles.
template <typename F> void measureCases(long Largest, F More) {
  const double *X = makeArray<double>(Largest, Values::Large);
  const double *Y = makeArray<double>(Largest, Values::Small);
  const float *Floats = makeArray<float>(Largest, Values::Small);
  const int *Ints = makeArray<int>(Largest, Values::Small);
  const auto *Bytes = makeArray<unsigned char>(Largest, Values::Bytes);

  forEachLength(Largest, [&](const Answers &Right) {
    const long N = Right.Length;
    measure("sum double", N, 8, Right.LargeSum, [&] { return sum(X, N); });
    measure("sum float", N, 4, Right.SmallSum, [&] { return sum(Floats, N); });
    measure("sum int", N, 4, Right.SmallSum, [&] { return sum(Ints, N); });
    measure("dot", N, 16, Right.Dot, [&] { return dot(X, Y, N); });
    measure("max", N, 8, Right.Max, [&] { return largest(X, N); });
    measure("sum and max", N, 8, Right.getSumAndMax(),
            [&] { return sumAndMax(X, N); });
    if (N <= 1L << LARGEST_HISTOGRAM_LOG)
      measure("histogram", N, 1, Right.Bins,
              [&] { return histogram(Bytes, N); });
    More(Right, X);
  });
}

#endif

#endif // WARPFOLD_BENCHMARKS_HARNESS_H
