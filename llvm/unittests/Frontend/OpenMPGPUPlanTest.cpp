//===- OpenMPGPUPlanTest.cpp - Tests of the planner for GPU kernels -------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ADT/STLExtras.h"
#include "llvm/Frontend/OpenMP/OMPGPUPlan.h"
#include "llvm/TargetParser/Triple.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace llvm::omp::gpu;

namespace {

/// The loop of `target teams distribute parallel for reduction(...)` at -O2.
LoopDescription combinedLoop() {
  LoopDescription Loop;
  Loop.Distribute = true;
  Loop.Reduces = true;
  Loop.OptimizeForSpeed = true;
  Loop.Kernel = KernelKind::Parallel;
  Loop.IsAllOfKernel = true;
  Loop.WaveSize = 32;
  return Loop;
}

ItemDescription doubles(std::optional<uint64_t> Length,
                        OperatorKind Combiner = OperatorKind::Add) {
  ItemDescription Item;
  Item.Length = Length;
  Item.ElementSize = sizeof(double);
  Item.Alignment = Align(sizeof(double));
  Item.Combiner = Combiner;
  Item.Element = NumberKind::Floating;
  return Item;
}

ConstructDescription construct(Scope Who, ArrayRef<ItemDescription> Items) {
  ConstructDescription Construct;
  Construct.Who = Who;
  Construct.Items.append(Items.begin(), Items.end());
  return Construct;
}

ItemPlan planItem(const ItemDescription &Item, Scope Who = Scope::Grid) {
  return planReductions(construct(Who, Item), {}, 32).Constructs[0][0];
}

uint64_t getSharedBytes(const ReductionsPlan &Plan) {
  uint64_t Total = Plan.ExchangeBytes;
  for (const uint64_t Bytes : Plan.BinBytes)
    Total += Bytes;
  return Total;
}

TEST(OpenMPGPUPlanTest, WaveSize) {
  const Triple AMD("amdgcn-amd-amdhsa");
  EXPECT_EQ(chooseWaveSize(Triple("nvptx64-nvidia-cuda"), "+ptx80"), 32U);
  EXPECT_EQ(chooseWaveSize(AMD, ""), 64U);
  EXPECT_EQ(chooseWaveSize(AMD, "+dpp,+wavefrontsize32"), 32U);
  EXPECT_EQ(chooseWaveSize(AMD, "+wavefrontsize32,+wavefrontsize64"), 64U);
}

TEST(OpenMPGPUPlanTest, KernelForksOnlyForAReason) {
  KernelDescription Kernel;
  EXPECT_EQ(planKernel(Kernel), KernelKind::Parallel);
  Kernel.MayLeaveThreadsIdle = true;
  EXPECT_EQ(planKernel(Kernel), KernelKind::SPMD);
  // The threads of an SPMD kernel would each have their own variable.
  Kernel.SharesTeamVariables = true;
  EXPECT_EQ(planKernel(Kernel), KernelKind::Generic);
}

TEST(OpenMPGPUPlanTest, LoopTakesTheThreadsThatItsBodyLeaves) {
  auto Bind = [](LoopParent Parent, bool BodyMayUseThreads) {
    return bindLoop({Parent, BodyMayUseThreads, false, std::nullopt});
  };
  EXPECT_EQ(Bind(LoopParent::Target, false), LoopBinding::TeamsAndThreads);
  EXPECT_EQ(Bind(LoopParent::Target, true), LoopBinding::Nobody);
  EXPECT_EQ(Bind(LoopParent::Teams, false), LoopBinding::TeamsAndThreads);
  EXPECT_EQ(Bind(LoopParent::Teams, true), LoopBinding::Teams);
  EXPECT_EQ(Bind(LoopParent::Parallel, true), LoopBinding::Threads);
  EXPECT_EQ(Bind(LoopParent::Other, false), LoopBinding::Nobody);
}

TEST(OpenMPGPUPlanTest, InnerLoopStaysSerialIfShortOrUnsafe) {
  GenericLoopDescription Loop;
  Loop.Parent = LoopParent::Distribute;
  EXPECT_EQ(bindLoop(Loop), LoopBinding::Threads);
  Loop.TripCount = 31;
  EXPECT_EQ(bindLoop(Loop), LoopBinding::Nobody);
  Loop.TripCount = 32;
  EXPECT_EQ(bindLoop(Loop), LoopBinding::Threads);
  Loop.ReusesVariables = true;
  EXPECT_EQ(bindLoop(Loop), LoopBinding::Nobody);
}

TEST(OpenMPGPUPlanTest, InnerLoopGetsTilesIfItIsAllOfItsRegion) {
  LoopDescription Loop;
  Loop.OptimizeForSpeed = true;
  Loop.WaveSize = 32;
  EXPECT_EQ(planLoop(Loop).Tiles, Tiling::None);
  EXPECT_TRUE(planLoop(Loop).Reason.contains("combine it with 'parallel'"));
  Loop.IsAllOfRegion = true;
  EXPECT_EQ(planLoop(Loop).Tiles, Tiling::ByWarp);
  Loop.Schedule = ScheduleClause::Static;
  Loop.ThreadChunk = ChunkSize::One;
  EXPECT_EQ(planLoop(Loop).Tiles, Tiling::None);
}

TEST(OpenMPGPUPlanTest, DynamicBalancesTheGridUnlessAClauseFixesTheTeams) {
  LoopDescription Loop = combinedLoop();
  Loop.Schedule = ScheduleClause::Guided;
  EXPECT_EQ(explain(Loop, planLoop(Loop)),
            "The threads of all teams take chunks on demand, 4 iterations at "
            "once.");
  Loop.HasDistSchedule = true;
  EXPECT_EQ(planLoop(Loop).ToThreads, Dealing::OnDemand);
  EXPECT_FALSE(planLoop(Loop).GridStride);
}

TEST(OpenMPGPUPlanTest, TilesKeepToTheSchedule) {
  LoopDescription Loop = combinedLoop();
  Loop.WaveSize = 64;
  EXPECT_EQ(planLoop(Loop).Tiles, Tiling::ByWarp);
  EXPECT_EQ(explain(Loop, planLoop(Loop)),
            "The warps of 64 lanes of all teams take tiles in turn.");

  Loop.Schedule = ScheduleClause::Static;
  Loop.ThreadChunk = ChunkSize::One;
  EXPECT_EQ(planLoop(Loop).Tiles, Tiling::ByTeamSingly);

  Loop.ThreadChunk = ChunkSize::Absent;
  Loop.Reduces = false;
  EXPECT_EQ(planLoop(Loop).Tiles, Tiling::ByTeam);

  Loop.ThreadChunk = ChunkSize::Other;
  EXPECT_EQ(planLoop(Loop).Tiles, Tiling::None);
  EXPECT_FALSE(planLoop(Loop).GridStride);
}

TEST(OpenMPGPUPlanTest, BodyIsEmittedOnceUnlessItIsPlain) {
  LoopDescription Loop = combinedLoop();
  Loop.HasPlainBody = false;
  EXPECT_EQ(planLoop(Loop).Batch, 1U);
  EXPECT_EQ(planLoop(Loop).Tiles, Tiling::None);
}

TEST(OpenMPGPUPlanTest, DistScheduleFixesTheTeams) {
  LoopDescription Loop = combinedLoop();
  EXPECT_TRUE(planLoop(Loop).TeamsMayIdle);
  Loop.HasDistSchedule = true;
  Loop.TeamChunk = ChunkSize::Other;
  const LoopPlan Plan = planLoop(Loop);
  EXPECT_EQ(Plan.ToTeams, Dealing::ByClause);
  EXPECT_FALSE(Plan.GridStride);
  EXPECT_FALSE(Plan.TeamsMayIdle);
}

TEST(OpenMPGPUPlanTest, HostThreadsGetOnePartEach) {
  LoopDescription Loop;
  EXPECT_EQ(planLoop(Loop).ToThreads, Dealing::Evenly);
  Loop.WaveSize = 32;
  EXPECT_EQ(planLoop(Loop).ToThreads, Dealing::Singly);
}

TEST(OpenMPGPUPlanTest, StrategyAtEachLimit) {
  const uint64_t InRegisters = MaxRegisterBytes / sizeof(double);
  const uint64_t OnStack = MaxStackBytes / sizeof(double);
  EXPECT_EQ(planItem(doubles(InRegisters)).Kind, Strategy::Own);
  EXPECT_EQ(planItem(doubles(InRegisters)).Reason, "");
  EXPECT_EQ(planItem(doubles(InRegisters + 1)).Kind, Strategy::Bins);
  EXPECT_EQ(planItem(doubles(std::nullopt)).Kind, Strategy::Bins);

  const OperatorKind Product = OperatorKind::Other;
  EXPECT_EQ(planItem(doubles(OnStack, Product)).Kind, Strategy::Own);
  EXPECT_EQ(planItem(doubles(OnStack + 1, Product)).Kind, Strategy::Copies);
  EXPECT_EQ(planItem(doubles(std::nullopt, Product)).Kind, Strategy::Copies);
}

TEST(OpenMPGPUPlanTest, OtherUseRulesOutBins) {
  ItemDescription Item = doubles(1000);
  Item.OtherUse = 12;
  EXPECT_EQ(planItem(Item).Kind, Strategy::Copies);
  EXPECT_EQ(planItem(Item).Reason,
            "line 12 does more with it than update an element");
}

TEST(OpenMPGPUPlanTest, ClassStaysWhereItIsConstructed) {
  ItemDescription Item = doubles(1, OperatorKind::Other);
  Item.MovesAsBytes = false;
  EXPECT_EQ(planItem(Item).Kind, Strategy::Copies);
  EXPECT_EQ(planItem(Item, Scope::Thread).Kind, Strategy::Own);
  EXPECT_TRUE(mayIdleThreads(construct(Scope::Parallel, Item)));
  EXPECT_FALSE(mayIdleThreads(construct(Scope::Parallel, doubles(1))));
}

TEST(OpenMPGPUPlanTest, WorkersReachTheirMainThreadsCopy) {
  EXPECT_TRUE(planItem(doubles(1), Scope::MainThreads).IsTeamVariable);
  EXPECT_FALSE(planItem(doubles(1), Scope::Grid).IsTeamVariable);
}

TEST(OpenMPGPUPlanTest, ConstructsOfAKernelShareTheirMemory) {
  const ConstructDescription One =
      construct(Scope::Worksharing, {doubles(32), doubles(100)});
  const std::vector<ConstructDescription> Many(50, One);
  EXPECT_EQ(getSharedBytes(planReductions(Many, {}, 32)),
            getSharedBytes(planReductions(One, {}, 32)));
}

TEST(OpenMPGPUPlanTest, BinsGiveWayToTheProgramsVariables) {
  const ConstructDescription Construct = construct(Scope::Grid, doubles(1000));
  SharedMemoryNeeds Needs;
  EXPECT_EQ(planReductions(Construct, Needs, 32).Constructs[0][0].SharedRoom,
            8000U);
  Needs.VariableBytes = SharedMemoryBudget - 7999;
  const ItemPlan Plan = planReductions(Construct, Needs, 32).Constructs[0][0];
  EXPECT_EQ(Plan.SharedRoom, 0U);
  EXPECT_EQ(explain(Construct, 0, Plan), "uses atomics on the original");
}

TEST(OpenMPGPUPlanTest, AnyKernelKeepsToTheBudget) {
  std::mt19937 Random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (unsigned Round = 0; Round != 500; ++Round) {
    std::vector<ConstructDescription> Constructs(1 + Random() % 12);
    for (ConstructDescription &Construct : Constructs) {
      Construct.Who = static_cast<Scope>(Random() % 6);
      for (unsigned Left = 1 + Random() % 6; Left; --Left)
        Construct.Items.push_back(
            doubles(Random() % (2ULL << Random() % 13),
                    Random() % 2 ? OperatorKind::Add : OperatorKind::Other));
    }
    const ReductionsPlan Plan = planReductions(Constructs, {}, 32);
    EXPECT_LE(getSharedBytes(Plan), SharedMemoryBudget);
    for (auto [Construct, Items] : zip_equal(Constructs, Plan.Constructs)) {
      uint64_t End = 0;
      for (const ItemPlan &Item : Items) {
        if (!Item.SharedRoom)
          continue;
        EXPECT_GE(Item.SharedOffset, End);
        End = Item.SharedOffset + Item.SharedRoom;
      }
      EXPECT_LE(End, Plan.BinBytes[static_cast<size_t>(Construct.Who)]);
    }
  }
}

TEST(OpenMPGPUPlanTest, ExchangeAlignsItemsAndSetsLargeOnesApart) {
  ItemDescription Byte;
  Byte.ElementSize = 1;
  const Exchange Plan = planExchange({Byte, doubles(100), doubles(2)}, 64);
  EXPECT_EQ(Plan.Slot.Fields[1].Offset, 8U);
  EXPECT_EQ(Plan.Slot.getStride(), 824U);
  EXPECT_EQ(Plan.Small.getStride(), 24U);
  EXPECT_EQ(Plan.Large, SmallVector<size_t>{1});
  EXPECT_EQ(Plan.WindowOffset, MaxThreadsPerTeam / 64 * 24);
}

TEST(OpenMPGPUPlanTest, LargeScansAreSerial) {
  EXPECT_EQ(getSerialScanReason({doubles(16), doubles(16)}), nullptr);
  EXPECT_STREQ(getSerialScanReason({doubles(16), doubles(17)}),
               "the items are too large");
}

/// A reproducible sum, once it has accumulators.
ItemDescription accumulators(std::optional<uint64_t> Length, SumForm Form) {
  ItemDescription Item = doubles(Length);
  Item.Sum = Form;
  Item.ElementSize =
      Form == SumForm::Own ? OwnAccumulatorBytes : SharedAccumulatorBytes;
  return Item;
}

TEST(OpenMPGPUPlanTest, ANestOfSumsHasOneForm) {
  EXPECT_EQ(planSum({doubles(46), doubles(1)}, true), SumForm::Own);
  EXPECT_EQ(planSum({doubles(47), doubles(1)}, true), SumForm::Shared);
  EXPECT_EQ(planSum({doubles(2), doubles(std::nullopt)}, true),
            SumForm::Shared);
  EXPECT_EQ(planSum({doubles(std::nullopt)}, false), SumForm::Own);
}

TEST(OpenMPGPUPlanTest, SumsGetNeitherBinsNorCopies) {
  const ItemDescription Own = accumulators(40, SumForm::Own);
  const ItemDescription Shared = accumulators(1 << 20, SumForm::Shared);
  EXPECT_EQ(planItem(Own).Kind, Strategy::Accumulators);
  EXPECT_TRUE(planItem(Own, Scope::MainThreads).IsTeamVariable);
  EXPECT_EQ(planItem(Shared).Kind, Strategy::SharedAccumulators);
  EXPECT_FALSE(mayIdleThreads(construct(Scope::Grid, {Own, Shared})));
}

TEST(OpenMPGPUPlanTest, OnlyTotalsCrossATeam) {
  EXPECT_TRUE(fitInRegisters(accumulators(6, SumForm::Own)));
  EXPECT_FALSE(fitInRegisters(accumulators(7, SumForm::Own)));
  EXPECT_FALSE(fitInRegisters(accumulators(1, SumForm::Shared)));
  const ConstructDescription Pair =
      construct(Scope::Grid, accumulators(2, SumForm::Own));
  EXPECT_EQ(planReductions(Pair, {}, 32).ExchangeBytes,
            32 * (2 * SumTotalBytes));
}

} // namespace
