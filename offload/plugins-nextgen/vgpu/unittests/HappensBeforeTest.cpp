//===- HappensBeforeTest.cpp - Tests of the order between threads ---------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "check/HappensBefore.h"

#include "gtest/gtest.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

namespace {

/// Two teams, each of two waves of 64 lanes.
class HappensBeforeTest : public testing::Test {
protected:
  static constexpr unsigned TeamSize = 128;
  static constexpr LaneMask All = ~LaneMask(0);
  static constexpr auto Relaxed = AtomicOrdering::Monotonic;
  static constexpr auto Acquire = AtomicOrdering::Acquire;
  static constexpr auto Release = AtomicOrdering::Release;

  HappensBeforeTest() {
    for (auto [Slot, T] : enumerate(Teams)) {
      T.Id = T.Slot = Slot;
      T.Threads.resize(TeamSize);
      T.Warps.resize(2);
      for (auto [Id, Member] : enumerate(T.Threads)) {
        Warp &W = T.Warps[Id / 64];
        W.Parent = &T;
        W.Lanes = &T.Threads[Id / 64 * 64];
        W.Live = All;
        Member.Parent = &W;
        Member.Id = Id;
        Member.Lane = Id % 64;
        Member.Index = Slot * TeamSize + Id;
      }
      Order.startTeam(T);
    }
  }

  const Thread &at(unsigned TeamId, unsigned Id) {
    return Teams[TeamId].Threads[Id];
  }

  struct Event {
    uint32_t TeamId;
    uint32_t ThreadId;
    Clock::Time When;
  };

  /// Something that \p T does now.
  Event act(const Thread &T) {
    return {T.getTeam().Slot, T.Id, Order.now(T.getTeam())};
  }

  bool follows(const Thread &T, const Event &E) {
    return Order.isBefore(E.TeamId, E.ThreadId, E.When, T);
  }

  std::array<Team, 2> Teams;
  HappensBefore Order{2 * TeamSize};
  const char Flag = 0;
};

TEST_F(HappensBeforeTest, AtFirstOnlyProgramOrder) {
  const Event E = act(at(0, 1));
  EXPECT_TRUE(follows(at(0, 1), E));
  EXPECT_FALSE(follows(at(0, 2), E));
  EXPECT_FALSE(follows(at(1, 1), E));
}

TEST_F(HappensBeforeTest, BarrierOrdersThePastOfItsTeam) {
  const Event Earlier = act(at(0, 1));
  Order.passBarrier(Teams[0], {All, All});
  EXPECT_TRUE(follows(at(0, 127), Earlier));
  EXPECT_FALSE(follows(at(0, 127), act(at(0, 1))));
  EXPECT_FALSE(follows(at(1, 0), Earlier));
}

TEST_F(HappensBeforeTest, PartialBarrierOrdersOnlyThoseAtIt) {
  const Event Present = act(at(0, 1));
  const Event Absent = act(at(0, 64));
  Order.passBarrier(Teams[0], {All, 0});
  EXPECT_TRUE(follows(at(0, 63), Present));
  EXPECT_FALSE(follows(at(0, 64), Present));
  EXPECT_FALSE(follows(at(0, 63), Absent));
}

TEST_F(HappensBeforeTest, WarpSyncIsTransitive) {
  const Event E = act(at(0, 40));
  Order.syncWarp(Teams[0].Warps[0], getLaneBit(40) | getLaneBit(1));
  EXPECT_TRUE(follows(at(0, 1), E));
  EXPECT_FALSE(follows(at(0, 1), act(at(0, 40))));
  EXPECT_FALSE(follows(at(0, 2), E));
  Order.syncWarp(Teams[0].Warps[0], getLaneBit(1) | getLaneBit(2));
  EXPECT_TRUE(follows(at(0, 2), E));
}

TEST_F(HappensBeforeTest, ReleaseReachesAcquire) {
  const Event E = act(at(0, 0));
  Order.write(at(0, 0), &Flag, Release, Scope::Device);
  const Event Later = act(at(0, 0));
  Order.read(at(1, 0), &Flag, Acquire, Scope::Device);
  EXPECT_TRUE(follows(at(1, 0), E));
  EXPECT_FALSE(follows(at(1, 0), Later));
}

TEST_F(HappensBeforeTest, RelaxedAtomicsNeedBothFences) {
  const Event E = act(at(0, 0));
  Order.write(at(0, 0), &Flag, Relaxed, Scope::Device);
  Order.read(at(1, 0), &Flag, Acquire, Scope::Device);
  EXPECT_FALSE(follows(at(1, 0), E));

  Order.release(at(0, 0), Release, Scope::Device);
  Order.write(at(0, 0), &Flag, Relaxed, Scope::Device);
  Order.read(at(1, 0), &Flag, Relaxed, Scope::Device);
  EXPECT_FALSE(follows(at(1, 0), E));
  Order.acquire(at(1, 0), Acquire, Scope::Team);
  EXPECT_FALSE(follows(at(1, 0), E));
  Order.acquire(at(1, 0), Acquire, Scope::Device);
  EXPECT_TRUE(follows(at(1, 0), E));
}

TEST_F(HappensBeforeTest, TeamScopeStaysInTheTeam) {
  const Event E = act(at(0, 0));
  Order.write(at(0, 0), &Flag, Release, Scope::Team);
  Order.read(at(0, 100), &Flag, Acquire, Scope::Team);
  Order.read(at(1, 0), &Flag, Acquire, Scope::Device);
  EXPECT_TRUE(follows(at(0, 100), E));
  EXPECT_FALSE(follows(at(1, 0), E));
}

TEST_F(HappensBeforeTest, UpdateContinuesReleaseSequenceAndStoreEndsIt) {
  const Event E = act(at(0, 0));
  Order.write(at(0, 0), &Flag, Release, Scope::Device);
  Order.read(at(0, 1), &Flag, Relaxed, Scope::Device);
  Order.write(at(0, 1), &Flag, Relaxed, Scope::Device);
  Order.read(at(1, 0), &Flag, Acquire, Scope::Device);
  EXPECT_TRUE(follows(at(1, 0), E));

  Order.write(at(0, 2), &Flag, Relaxed, Scope::Device);
  Order.read(at(1, 1), &Flag, Acquire, Scope::Device);
  EXPECT_FALSE(follows(at(1, 1), E));
}

// This is how a reduction hands a team's result to the last team.
TEST_F(HappensBeforeTest, OneThreadSpeaksForItsTeam) {
  const Event E = act(at(0, 99));
  Order.passBarrier(Teams[0], {All, All});
  Order.write(at(0, 0), &Flag, Release, Scope::Device);
  Order.read(at(1, 0), &Flag, Acquire, Scope::Device);
  EXPECT_FALSE(follows(at(1, 99), E));
  Order.passBarrier(Teams[1], {All, All});
  EXPECT_TRUE(follows(at(1, 99), E));
}

TEST_F(HappensBeforeTest, NewTeamInheritsNothingFromItsSlot) {
  const Event E = act(at(0, 0));
  Order.write(at(0, 0), &Flag, Release, Scope::Device);
  Order.read(at(1, 0), &Flag, Acquire, Scope::Device);
  Teams[1].Id = 2;
  Order.startTeam(Teams[1]);
  EXPECT_FALSE(follows(at(1, 0), E));
}

} // namespace
