//===- ShufflesTest.cpp - Tests of the check for inactive lanes -----------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CheckedLaunch.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

namespace {

/// The kernels have 20 threads, so 12 lanes of their warp are inactive.
class ShufflesTest : public CheckedLaunch {
protected:
  static constexpr unsigned NumLanes = 20;
  static constexpr const char *Used = "use of a value from an inactive lane";

  /// Offer a value with the taint \p Offered, and return the taint of the value
  /// that the lane \p Distance further up has offered.
  static Taint shuffleDown(unsigned Distance, Taint Offered = 0,
                           unsigned Line = 8) {
    Hooks::reach(Line, line(Line));
    Hooks::passTaint(0, Offered);
    ops::shuffle(ops::ShuffleMode::Down, ~0U, 0, Distance, /*Control=*/31);
    return Hooks::takeTaint(0);
  }
};

TEST_F(ShufflesTest, TaintsWhatComesFromInactiveLanes) {
  std::array<Taint, NumLanes> Taints = {};
  EXPECT_EQ(run(1, NumLanes,
                [&](unsigned, unsigned Id) {
                  Taints[Id] = shuffleDown(2, shuffleDown(4), /*Line=*/9);
                }),
            "");
  // Lanes 14 to 17 get what lanes 16 to 19 read in the first shuffle.
  for (auto [Id, Found] : enumerate(Taints))
    EXPECT_EQ(Found, Id < 14 ? 0 : line(Id < 18 ? 8 : 9)) << Id;
}

TEST_F(ShufflesTest, ReportsTheUseAndTheShuffle) {
  EXPECT_EQ(run(1, NumLanes,
                [&](unsigned, unsigned) {
                  Hooks::useTaint(shuffleDown(1), line(9));
                }),
            "virtual GPU: use of a value from an inactive lane in kernel k\n"
            "  used by team 0, thread 19 at k.c:9\n"
            "  read by a shuffle at k.c:8\n");
}

TEST_F(ShufflesTest, StoreIsUseOnlyOffTheStack) {
  auto Run = [&](bool IsOnStack) {
    return summarize(1, NumLanes, [&](unsigned, unsigned) {
      char Own[4];
      Hooks::storeTaint(IsOnStack ? Own : Data, 4, shuffleDown(1), line(9));
    });
  };
  EXPECT_EQ(Run(true), "");
  EXPECT_EQ(Run(false), Used);
}

TEST_F(ShufflesTest, StackKeepsTaintsByByte) {
  const Taint Bad = line(8);
  EXPECT_EQ(run(1, 1,
                [&](unsigned, unsigned) {
                  char Own[16];
                  Hooks::storeTaint(Own + 4, 4, Bad, line(9));
                  EXPECT_EQ(Hooks::loadTaint(Own, 4), 0U);
                  EXPECT_EQ(Hooks::loadTaint(Own, 5), Bad);

                  // The two ranges overlap, as in a memmove.
                  Hooks::copyTaint(Own + 2, Own, 12, line(9));
                  EXPECT_EQ(Hooks::loadTaint(Own, 6), 0U);
                  EXPECT_EQ(Hooks::loadTaint(Own + 9, 1), Bad);
                  EXPECT_EQ(Hooks::loadTaint(Own + 10, 6), 0U);

                  Hooks::storeTaint(Own, 16, 0, line(9));
                  EXPECT_EQ(Hooks::loadTaint(Own, 16), 0U);
                }),
            "");
}

TEST_F(ShufflesTest, CopyOffTheStackIsUse) {
  EXPECT_EQ(summarize(1, 1,
                      [&](unsigned, unsigned) {
                        char Own[8];
                        Hooks::storeTaint(Own + 7, 1, line(8), line(9));
                        Hooks::copyTaint(Data, Own, 8, line(9));
                      }),
            Used);
}

} // namespace
