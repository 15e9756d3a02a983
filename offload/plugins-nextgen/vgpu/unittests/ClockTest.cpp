//===- ClockTest.cpp - Tests of the vector clock --------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "check/Clock.h"

#include "gtest/gtest.h"

#include <random>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

namespace {

TEST(ClockTest, StartsAtZero) {
  EXPECT_EQ(Clock().get(0, 0), 0U);
  EXPECT_EQ(Clock().get(~0U, 1023), 0U);
}

TEST(ClockTest, TeamCoversOnlyItsThreads) {
  const Clock C = Clock::ofTeam(33, 7);
  EXPECT_EQ(C.get(33, 0), 7U);
  EXPECT_EQ(C.get(33, 1023), 7U);
  for (const uint32_t Other : {1, 32, 34, 33 + 1024})
    EXPECT_EQ(C.get(Other, 0), 0U) << Other;
}

TEST(ClockTest, LanesCoverOnlyTheirMask) {
  const Clock C = Clock::ofLanes(2, 64, 0x80000002, 5);
  EXPECT_EQ(C.get(2, 65), 5U);
  EXPECT_EQ(C.get(2, 95), 5U);
  EXPECT_EQ(C.get(2, 64), 0U);
  EXPECT_EQ(C.get(2, 1), 0U);
  EXPECT_EQ(C.get(0, 65), 0U);
}

TEST(ClockTest, JoinLeavesCopiesAlone) {
  Clock C = Clock::ofTeam(0, 1);
  const Clock Copy = C;
  C.join(Clock::ofTeam(0, 2));
  EXPECT_EQ(C.get(0, 0), 2U);
  EXPECT_EQ(Copy.get(0, 0), 1U);
}

// Without this sharing, each join would take time for every thread of a launch.
TEST(ClockTest, JoinWithNothingNewKeepsTheTree) {
  Clock C = Clock::ofTeam(5, 4);
  C.join(Clock::ofLanes(70, 0, 1, 9));
  const Clock Before = C;
  C.join(Clock::ofLanes(5, 32, 0xFF, 3));
  EXPECT_TRUE(C.isSameAs(Before));
}

TEST(ClockTest, JoinsAgreeWithPlainVectors) {
  // Their keys have different numbers of digits.
  constexpr uint32_t Teams[] = {0, 1, 31, 32, 40000, ~0U};
  constexpr unsigned NumThreads = 96;
  using Times = std::array<Clock::Time, std::size(Teams) * NumThreads>;
  std::array<std::pair<Clock, Times>, 4> Clocks = {};
  std::mt19937 Random(1);
  for (unsigned Step = 0; Step != 300; ++Step) {
    auto &[Tree, Plain] = Clocks[Random() % Clocks.size()];
    auto [OtherTree, OtherPlain] = Clocks[Random() % Clocks.size()];
    if (Random() % 3) {
      const size_t Team = Random() % std::size(Teams);
      const uint32_t First = Random() % 3 * 32;
      const uint32_t Mask = Random();
      const Clock::Time When = 1 + Step + Random() % 100;
      const bool IsWhole = Random() % 4 == 0;
      OtherTree = IsWhole ? Clock::ofTeam(Teams[Team], When)
                          : Clock::ofLanes(Teams[Team], First, Mask, When);
      OtherPlain = {};
      for (uint32_t Id = 0; Id != NumThreads; ++Id)
        if (IsWhole || (Id - First < 32 && Mask >> (Id - First) & 1))
          OtherPlain[Team * NumThreads + Id] = When;
    }
    Tree.join(OtherTree);
    for (size_t I = 0; I != Plain.size(); ++I) {
      Plain[I] = std::max(Plain[I], OtherPlain[I]);
      ASSERT_EQ(Tree.get(Teams[I / NumThreads], I % NumThreads), Plain[I])
          << "step " << Step << ", entry " << I;
    }
  }
}

} // namespace
