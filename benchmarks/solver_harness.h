// Times the loops of solver_loops.h, in OpenMP or in CUDA, on square grids.

#ifndef WARPFOLD_BENCHMARKS_SOLVER_HARNESS_H
#define WARPFOLD_BENCHMARKS_SOLVER_HARNESS_H

#include "harness.h"
#include "solver_loops.h"

#include <cmath>

/// The right results for a square of the large values.
struct GridAnswers {
  explicit GridAnswers(long Length)
      : Side(static_cast<int>(std::sqrt(Length))),
        Depth(std::max(4, Side / 256)) {
    const int Height = Side / Depth;
    for (long At = 0; At < Length; ++At) {
      Squares += static_cast<long>(smallValue(At)) * smallValue(At);
      const long Row = At / Side;
      if (!isInside(At % Side, Side) || !isInside(Row, Side))
        continue;
      const double Mean =
          0.25 * (largeValue(At - 1) + largeValue(At + 1) +
                  largeValue(At - Side) + largeValue(At + Side));
      Change = std::max(Change, std::fabs(Mean - largeValue(At)));
      Means += Mean;
      if (isInside(Row % Height, Height) && isInside(Row / Height, Depth))
        Interior += largeValue(At);
    }
  }

  static bool isInside(long Index, long Extent) {
    return Index > 0 && Index < Extent - 1;
  }

  int Side;
  /// The square is also a box of so many planes.
  int Depth;
  long Squares = 0;
  long Interior = 0;
  double Change = 0;
  double Means = 0;
};

/// The loops count in an int, and the host takes long to check larger grids.
constexpr long LargestGrid = 1L << 26;

inline void measureSolver(long Largest) {
  Largest = std::min(Largest, LargestGrid);
  double *Large = makeArray<double>(Largest, Values::Large);
  double *Small = makeArray<double>(Largest, Values::Small);
  double *Out = makeArray<double>(Largest, Values::Large);
  double *Residual = makeArray<double>(Largest, Values::Small);
  const float *Floats = makeArray<float>(Largest, Values::Small);
  float *Scaled = makeArray<float>(Largest, Values::Small);

  forEachLength(Largest, [&](const Answers &Right) {
    const long N = Right.Length;
    const int Count = static_cast<int>(N);
    const GridAnswers Grid(N);
    const int Side = Grid.Side;
    auto SumsTo = [](const auto *Array, long Length, auto Total) {
      return
          [=](int) { return sum(Array, Length) == static_cast<double>(Total); };
    };
    auto Clear = [&] { triad(Out, Small, Small, -1, N); };

    measureAndCheck(
        "triad", N, 24, [&] { return triad(Out, Large, Small, 3, N), 0; },
        SumsTo(Out, N, Right.LargeSum + 3 * Right.SmallSum));
    measureAndCheck(
        "scale_simd", N, 8,
        [&] { return scale_simd(Scaled, Floats, Count), 0; },
        SumsTo(Scaled, N, 2 * Right.SmallSum));
    measure("plain_sum", N, 8, Right.LargeSum,
            [&] { return plain_sum(Large, N); });
    measure("scheduled_sum", N, 8, Right.LargeSum,
            [&] { return scheduled_sum(Large, N); });

    // Every second step undoes the one before.
    Clear();
    double Alpha = -3;
    auto Step = [&] {
      Alpha = -Alpha;
      return cg_update(Out, Residual, Large, Small, Alpha, Count);
    };
    measureAndCheck("cg_update", N, 48, Step, [&](double Norm) {
      const bool IsUndone = Alpha < 0;
      return Norm == static_cast<double>((IsUndone ? 1 : 4) * Grid.Squares) &&
             SumsTo(Out, N, IsUndone ? 0 : 3 * Right.LargeSum)(0);
    });
    if (Alpha > 0)
      Step();

    Clear();
    measureAndCheck(
        "jacobi", N, 16, [&] { return jacobi(Out, Large, Side, Side); },
        [&](double Change) {
          return Change == Grid.Change && SumsTo(Out, N, Grid.Means)(0);
        });
    measure("interior_sum", N, 8, Grid.Interior, [&] {
      return interior_sum(Large, Side, Side / Grid.Depth, Grid.Depth);
    });
    measureAndCheck(
        "row_sums", N, 8, [&] { return row_sums(Out, Large, Side, Side), 0; },
        SumsTo(Out, Side, Right.LargeSum));
    measure("two_level_sum", N, 8, Right.LargeSum,
            [&] { return two_level_sum(Large, Side, Side); });
  });
}

#endif // WARPFOLD_BENCHMARKS_SOLVER_HARNESS_H
