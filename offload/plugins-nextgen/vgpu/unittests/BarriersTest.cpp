//===- BarriersTest.cpp - Tests of the check for divergent barriers -------===//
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

using BarriersTest = CheckedLaunch;

TEST_F(BarriersTest, WholeTeamWithPartialWarpPasses) {
  EXPECT_EQ(run(2, 70,
                [&](unsigned, unsigned) {
                  barrier(4);
                  barrier(5);
                }),
            "");
}

TEST_F(BarriersTest, ReportsThreadThatExited) {
  EXPECT_EQ(run(1, 64,
                [&](unsigned, unsigned Id) {
                  if (Id != 40)
                    barrier();
                }),
            "virtual GPU: divergent barrier in kernel k\n"
            "  reached by team 0, thread 0 at k.c:4\n"
            "  skipped by team 0, thread 40, which has exited\n");
}

TEST_F(BarriersTest, ReportsThreadAtAnotherBarrier) {
  EXPECT_EQ(
      run(1, 64, [&](unsigned, unsigned Id) { barrier(Id < 32 ? 4 : 5); }),
      "virtual GPU: divergent barrier in kernel k\n"
      "  reached by team 0, thread 0 at k.c:4\n"
      "  another barrier reached by team 0, thread 32 at k.c:5\n");
}

TEST_F(BarriersTest, SameBarrierThroughDifferentCallsDiverges) {
  EXPECT_EQ(summarize(1, 64,
                      [&](unsigned, unsigned Id) {
                        Hooks::enter(/*Number=*/Id / 32, line(7));
                        barrier();
                        Hooks::leave();
                      }),
            "divergent barrier");
}

TEST_F(BarriersTest, UnalignedBarrierFollowsTheRuleOfTheLaunch) {
  auto Run = [&](BarrierRule Rule, unsigned NumArriving) {
    Request.Barriers = Rule;
    return summarize(1, 96, [&](unsigned, unsigned Id) {
      Hooks::reach(/*Number=*/Id / 32, line(4));
      if (Id < NumArriving)
        ops::barrier(0, /*NumThreads=*/0);
    });
  };
  EXPECT_EQ(Run(BarrierRule::AnyThreads, 64), "");
  EXPECT_EQ(Run(BarrierRule::AllThreads, 64), "divergent barrier");
  EXPECT_EQ(Run(BarrierRule::AllThreads, 96), "");
}

TEST_F(BarriersTest, OnlyTheFirstThreadMayRunAlone) {
  auto Run = [&](unsigned Survivor) {
    return summarize(1, 64, [&](unsigned, unsigned Id) {
      if (Id == Survivor)
        barrier();
    });
  };
  EXPECT_EQ(Run(0), "divergent barrier");
  Request.FirstMayRunAlone = true;
  EXPECT_EQ(Run(0), "");
  EXPECT_EQ(Run(1), "divergent barrier");
}

TEST_F(BarriersTest, WarpsAtDifferentNumbersDeadlock) {
  EXPECT_EQ(
      run(1, 64, [&](unsigned, unsigned Id) { ops::alignedBarrier(Id / 32); }),
      "deadlock: no thread can go on\n"
      "  team 0, threads 0-31: at barrier 0\n"
      "  team 0, threads 32-63: at barrier 1\n");
}

} // namespace
