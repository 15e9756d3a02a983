//===- RacesTest.cpp - Tests of the check for data races ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CheckedLaunch.h"

#include "llvm/Support/Alignment.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

namespace {

using RacesTest = CheckedLaunch;

TEST_F(RacesTest, ReportsBothAccessesOnce) {
  EXPECT_EQ(
      run(1, 64, [&](unsigned, unsigned Id) { Id ? read(Data) : write(Data); }),
      "virtual GPU: data race in kernel k\n"
      "  read of 4 bytes of global memory by team 0, thread 1 at k.c:1\n"
      "  earlier write by team 0, thread 0 at k.c:2\n"
      "  the address is at offset 0 of 8192 bytes that are mapped or "
      "allocated\n");
}

TEST_F(RacesTest, WritesOfOneValueAreAKindOfTheirOwn) {
  auto Run = [&](unsigned FirstToDiffer) {
    return summarize(1, 8, [&](unsigned, unsigned Id) {
      Hooks::write(Data, 1, line(2));
      *Data = static_cast<char>(Id >= FirstToDiffer);
    });
  };
  EXPECT_EQ(Run(8), "data race of writes of the same value");
  EXPECT_EQ(Run(1), "data race");
  EXPECT_EQ(Run(7), "data race");
}

TEST_F(RacesTest, OneLineRacesOnceForEachVariable) {
  char *Other = Map.allocate(8, Origin::Host);
  Map.name(Data, "a", "");
  Map.name(Other, "b", "");
  EXPECT_EQ(summarize(1, 8,
                      [&](unsigned, unsigned Id) {
                        Hooks::enter(Id, line(10 + Id));
                        write(Data);
                        write(Data + PageSize);
                        write(Other);
                        Hooks::leave();
                      }),
            "data race; data race");
  Map.free(Other, Origin::Host);
}

TEST_F(RacesTest, ReadsDoNotRace) {
  EXPECT_EQ(run(2, 64, [&](unsigned, unsigned) { read(Data); }), "");
}

TEST_F(RacesTest, WriteRacesWithEitherOfTwoReads) {
  for (const unsigned Writer : {0, 1})
    EXPECT_EQ(summarize(1, 2,
                        [&](unsigned, unsigned Id) {
                          read(Data);
                          Machine::get().yield();
                          if (Id == Writer)
                            write(Data);
                        }),
              "data race")
        << Writer;
}

TEST_F(RacesTest, NeighbouringBytesDoNotRace) {
  EXPECT_EQ(run(1, 64, [&](unsigned, unsigned Id) { write(Data + Id, 1); }),
            "");
}

TEST_F(RacesTest, NarrowAccessMeetsEarlierWideOneAcrossPages) {
  char *Boundary = Data + offsetToAlignedAddr(Data + 8, Align(PageSize)) + 8;
  auto ReadAt = [&](int Offset) {
    return summarize(1, 2, [&](unsigned, unsigned Id) {
      Id ? read(Boundary + Offset, 1) : write(Boundary - 8, 16);
    });
  };
  EXPECT_EQ(ReadAt(-8), "data race");
  EXPECT_EQ(ReadAt(7), "data race");
  EXPECT_EQ(ReadAt(8), "");
}

TEST_F(RacesTest, BarrierOrdersOnlyItsTeam) {
  auto Code = [&](unsigned Team, unsigned Id) {
    if (Team == 0 && Id == 63)
      write(Data);
    barrier();
    read(Data);
  };
  EXPECT_EQ(run(1, 64, Code), "");
  EXPECT_EQ(summarize(2, 64, Code), "data race");
}

TEST_F(RacesTest, TeamsThatReuseSharedMemoryDoNotRace) {
  auto Code = [&](unsigned, unsigned) { write(ops::getSharedMemory()); };
  EXPECT_EQ(run(3 * Arena::MaxTeams, 1, Code), "");
  EXPECT_EQ(summarize(1, 2, Code), "data race");
}

TEST_F(RacesTest, AtomicsRaceOutsideTheirScope) {
  auto Run = [&](unsigned NumTeams, unsigned NumThreads, Scope Reach) {
    *Data = 0;
    return summarize(NumTeams, NumThreads, [&](unsigned, unsigned) {
      addAtomically(Data, 1, AtomicOrdering::Monotonic, Reach);
    });
  };
  EXPECT_EQ(Run(2, 2, Scope::Device), "");
  EXPECT_EQ(Run(2, 2, Scope::Team), "data race");
  EXPECT_EQ(Run(1, 64, Scope::Team), "");
  EXPECT_EQ(Run(1, 64, Scope::Warp), "data race");
  Request.Kind = {/*IsAMDGPU=*/true, /*WarpSize=*/64};
  EXPECT_EQ(Run(1, 64, Scope::Warp), "");
}

TEST_F(RacesTest, TicketOrdersTeamsUnderAnySeed) {
  constexpr unsigned NumTeams = 20;
  char *Ticket = Data + NumTeams;
  auto Run = [&](AtomicOrdering Order) {
    *Ticket = 0;
    return summarize(NumTeams, 1, [&](unsigned Team, unsigned) {
      write(Data + Team, 1);
      if (addAtomically(Ticket, 1, Order) == NumTeams - 1)
        read(Data, NumTeams);
    });
  };
  for (uint64_t Seed = 0; Seed != 10; ++Seed) {
    Request.Seed = Seed;
    EXPECT_EQ(Run(AtomicOrdering::AcquireRelease), "") << Seed;
    EXPECT_EQ(Run(AtomicOrdering::Monotonic), "data race") << Seed;
  }
}

} // namespace
