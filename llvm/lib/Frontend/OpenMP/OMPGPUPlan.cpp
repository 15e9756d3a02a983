//===- OMPGPUPlan.cpp - How a GPU runs an OpenMP kernel -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Frontend/OpenMP/OMPGPUPlan.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

/// The iterations that a thread takes at once, in a loop without tiles.
static constexpr unsigned BatchSize = 4;
/// An inner `loop` of fewer iterations would leave lanes of any warp idle.
static constexpr uint64_t MinSharedTripCount = 32;
/// The window for large items, unless one element needs more.
static constexpr uint64_t MinWindowBytes = 2 << 10;
/// Enough for any bin.
static constexpr Align BinAlignment = Align::Constant<16>();

unsigned gpu::chooseWaveSize(const Triple &Target, StringRef Features) {
  if (Target.isNVPTX())
    return 32;
  assert(Target.isAMDGCN() && "Not a GPU");
  const auto List = split(Features, ',');
  return is_contained(List, "+wavefrontsize32") &&
                 !is_contained(List, "+wavefrontsize64")
             ? 32
             : 64;
}

KernelKind gpu::planKernel(const KernelDescription &Kernel) {
  if (Kernel.HasSerialCode || Kernel.SharesTeamVariables)
    return KernelKind::Generic;
  return Kernel.MayLeaveThreadsIdle || Kernel.RuntimeRunsLoop
             ? KernelKind::SPMD
             : KernelKind::Parallel;
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

LoopBinding gpu::bindLoop(const GenericLoopDescription &Loop) {
  switch (Loop.Parent) {
  case LoopParent::Target:
    return Loop.BodyMayUseThreads ? LoopBinding::Nobody
                                  : LoopBinding::TeamsAndThreads;
  case LoopParent::Teams:
    return Loop.BodyMayUseThreads ? LoopBinding::Teams
                                  : LoopBinding::TeamsAndThreads;
  case LoopParent::Distribute:
    return Loop.BodyMayUseThreads || Loop.ReusesVariables ||
                   Loop.TripCount.value_or(UINT64_MAX) < MinSharedTripCount
               ? LoopBinding::Nobody
               : LoopBinding::Threads;
  case LoopParent::Parallel:
    return LoopBinding::Threads;
  case LoopParent::Other:
    return LoopBinding::Nobody;
  }
  llvm_unreachable("unknown parent");
}

static Dealing dealToThreads(const LoopDescription &Loop) {
  // The large first chunks of `guided` would spread a warp's accesses, so it
  // gets those of `dynamic`. A host deals them in turn, which both allow.
  if (Loop.WaveSize && (Loop.Schedule == ScheduleClause::Dynamic ||
                        Loop.Schedule == ScheduleClause::Guided))
    return Dealing::OnDemand;
  if (Loop.ThreadChunk != ChunkSize::Absent)
    return Loop.ThreadChunk == ChunkSize::One ? Dealing::Singly
                                              : Dealing::ByClause;
  if (Loop.Schedule == ScheduleClause::Runtime)
    return Dealing::ByRunTimeSchedule;
  // A warp should access adjacent elements, but a CPU's threads should not.
  if (Loop.Schedule == ScheduleClause::Static ||
      (Loop.Schedule == ScheduleClause::Absent && !Loop.WaveSize))
    return Dealing::Evenly;
  return Dealing::Singly;
}

/// Choose which iterations a team gets, where no clause does.
static void dealToTeams(const LoopDescription &Loop, LoopPlan &Plan) {
  // Programs rely on a team getting the same iterations of every loop in a
  // teams region. Only a generic kernel has more than one.
  if (Loop.Kernel == KernelKind::Generic)
    return;
  const bool IsParallel = Loop.Kernel == KernelKind::Parallel;
  Plan.TeamsMayIdle = IsParallel && Loop.IsAllOfKernel;
  if (IsParallel || !Loop.MayLeaveThreadsIdle) {
    // In a chunk that has an iteration for each thread, equal parts are single
    // iterations.
    if (Plan.ToThreads == Dealing::Evenly)
      Plan.ToThreads = Dealing::Singly;
    // A launch has one counter from which to deal on demand.
    Plan.GridStride =
        Plan.ToThreads == Dealing::Singly ||
        (Plan.ToThreads == Dealing::OnDemand && Plan.TeamsMayIdle);
  }
  // Programs know where the runtime's loops put the chunks of `static`.
  if (!Plan.GridStride &&
      (!IsParallel ||
       (Loop.Schedule == ScheduleClause::Static && !Loop.Reduces)))
    Plan.ToTeams = Dealing::ByTeamSize;
}

static StringRef findReasonAgainstTiles(const LoopDescription &Loop,
                                        const LoopPlan &Plan) {
  if (!Loop.OptimizeForSpeed)
    return "it is not optimized for speed; use -O2";
  if (!Loop.HasPlainBody)
    return "its body has a construct or a label";
  if (Plan.ToThreads != Dealing::Singly ||
      (!Plan.GridStride && Loop.Schedule == ScheduleClause::Static))
    return "'schedule' fixes its chunks; remove the clause";
  if (Plan.GridStride)
    return "";
  if (Plan.ToTeams == Dealing::ByClause)
    return "'dist_schedule' fixes its chunks; remove the clause";
  if (Plan.ToTeams == Dealing::ByTeamSize)
    return "its region may leave threads idle; remove 'num_threads' or 'if'";
  return Loop.IsAllOfRegion ? ""
                            : "it shares its region with other code; combine "
                              "it with 'parallel'";
}

static Tiling chooseTiling(const LoopDescription &Loop) {
  if (Loop.Schedule != ScheduleClause::Static)
    return Tiling::ByWarp;
  return Loop.ThreadChunk == ChunkSize::One ? Tiling::ByTeamSingly
                                            : Tiling::ByTeam;
}

LoopPlan gpu::planLoop(const LoopDescription &Loop) {
  assert((Loop.HasDistSchedule || Loop.TeamChunk == ChunkSize::Absent) &&
         "A chunk size without its clause");
  LoopPlan Plan;
  if (Loop.TeamChunk != ChunkSize::Absent)
    Plan.ToTeams = Dealing::ByClause;
  if (!Loop.Workshare)
    return Plan;

  Plan.ToThreads = dealToThreads(Loop);
  if (Loop.Distribute && !Loop.HasDistSchedule)
    dealToTeams(Loop, Plan);
  if (!Loop.WaveSize)
    return Plan;
  Plan.Reason = findReasonAgainstTiles(Loop, Plan);
  if (Plan.Reason.empty())
    Plan.Tiles = chooseTiling(Loop);
  else if (Loop.Reduces && Loop.OptimizeForSpeed && Loop.HasPlainBody)
    Plan.Batch = BatchSize;
  return Plan;
}

static const char *getWords(Dealing How) {
  switch (How) {
  case Dealing::Evenly:
    return "one part each";
  case Dealing::Singly:
    return "single iterations in turn";
  case Dealing::ByClause:
    return "the clause's chunks in turn";
  case Dealing::OnDemand:
    return "chunks on demand";
  case Dealing::ByRunTimeSchedule:
    return "the run-time schedule's chunks";
  case Dealing::ByTeamSize:
    return "an iteration for each thread in turn";
  }
  llvm_unreachable("unknown dealing");
}

std::string gpu::explain(const LoopDescription &Loop, const LoopPlan &Plan) {
  std::string Text;
  const std::string ToThreads =
      Plan.Tiles == Tiling::None ? getWords(Plan.ToThreads) : "tiles in turn";
  const std::string Threads =
      Plan.Tiles == Tiling::ByWarp
          ? ("warps of " + Twine(Loop.WaveSize) + " lanes").str()
          : "threads";
  if (Plan.GridStride) {
    Text = "The " + Threads + " of all teams take " + ToThreads;
  } else {
    if (Loop.Distribute)
      Text = std::string("Teams take ") + getWords(Plan.ToTeams);
    if (Loop.Workshare)
      Text += (Text.empty() ? "The region's " : ", and their ") + Threads +
              " take " + ToThreads;
    if (Text.empty())
      Text = "One thread runs the loop";
  }
  if (Plan.Batch > 1)
    Text += (", " + Twine(Plan.Batch) + " iterations at once").str();
  return Text + ".";
}

//===----------------------------------------------------------------------===//
// The strategy of an item
//===----------------------------------------------------------------------===//

static bool isAtMost(const ItemDescription &Item, uint64_t Bytes) {
  const std::optional<uint64_t> Size = Item.getSize();
  return Size && *Size <= Bytes;
}

static bool hasAtomic(const ItemDescription &Item) {
  if (Item.Element == NumberKind::Other || Item.ElementSize > 8)
    return false;
  switch (Item.Combiner) {
  case OperatorKind::Other:
    return false;
  case OperatorKind::Add:
  case OperatorKind::Min:
  case OperatorKind::Max:
    return Item.Element != NumberKind::Boolean;
  case OperatorKind::And:
  case OperatorKind::Or:
  case OperatorKind::Xor:
    return Item.Element != NumberKind::Floating;
  }
  llvm_unreachable("unknown operator");
}

bool gpu::mayGetBins(const ItemDescription &Item, Purpose Why) {
  return Why == Purpose::Reduction && Item.Sum == SumForm::None &&
         !isAtMost(Item, MaxRegisterBytes) && hasAtomic(Item);
}

SumForm gpu::planSum(ArrayRef<ItemDescription> Nest, bool IsOnGPU) {
  auto FitsOnStack = [](const ItemDescription &Item) {
    return Item.Length && *Item.Length <= MaxStackBytes / OwnAccumulatorBytes;
  };
  // A host has few threads and slow atomics, and a heap for larger copies.
  return !IsOnGPU || all_of(Nest, FitsOnStack) ? SumForm::Own : SumForm::Shared;
}

bool gpu::addsToOuterSum(const ItemDescription &Item, Scope Who) {
  return Item.IsInnerSum &&
         (Item.Sum == SumForm::Shared || Who == Scope::Thread);
}

SmallVector<ItemDescription>
gpu::getExchangedParts(const ItemDescription &Item) {
  if (Item.Sum != SumForm::Own)
    return {Item};
  ItemDescription Totals;
  Totals.Length = Item.Length;
  Totals.ElementSize = SumTotalBytes;
  Totals.Alignment = Item.Alignment;
  if (!isAtMost(Totals, MaxRegisterBytes))
    return {Totals};
  // A loop over totals is too long to be unrolled, and would keep the copy out
  // of registers.
  Totals.Length = 1;
  return SmallVector<ItemDescription>(Item.Length.value_or(0), Totals);
}

/// A main thread may meet the last two scopes outside any region.
static bool isTeamVariable(const ConstructDescription &Construct) {
  return Construct.Who == Scope::MainThreads ||
         (Construct.Who > Scope::Parallel && Construct.MayFork);
}

static ItemPlan chooseStrategy(const ConstructDescription &Construct,
                               const ItemDescription &Item) {
  assert(Item.Sum != SumForm::Numbers && "The sum has no accumulators yet");
  ItemPlan Plan;
  if (Item.Sum == SumForm::Shared) {
    Plan.Kind = Strategy::SharedAccumulators;
    return Plan;
  }
  if (Item.Sum == SumForm::Own) {
    Plan.Kind = Strategy::Accumulators;
    Plan.IsTeamVariable = isTeamVariable(Construct);
    return Plan;
  }
  // One thread folds its copy where it is.
  if (!Item.MovesAsBytes && Construct.Who != Scope::Thread) {
    Plan.Kind = Strategy::Copies;
    Plan.Reason = "its class cannot be copied as bytes";
    return Plan;
  }
  if (mayGetBins(Item, Construct.Why)) {
    if (!Item.OtherUse) {
      Plan.Kind = Strategy::Bins;
      return Plan;
    }
    Plan.Reason = ((*Item.OtherUse ? "line " + Twine(*Item.OtherUse)
                                   : Twine("the construct")) +
                   " does more with it than update an element")
                      .str();
  } else if (!isAtMost(Item, MaxRegisterBytes)) {
    Plan.Reason = "its operator and type have no atomic instruction";
  }
  if (!isAtMost(Item, MaxStackBytes))
    Plan.Kind = Strategy::Copies;
  else
    Plan.IsTeamVariable = isTeamVariable(Construct);
  return Plan;
}

bool gpu::mayIdleThreads(const ConstructDescription &Construct) {
  // The threads of an SPMD team stand for one, and can share its copy.
  if (isOneThread(Construct.Who) || Construct.Who == Scope::SPMDTeams)
    return false;
  return any_of(Construct.Items, [](const ItemDescription &Item) {
    return Item.Sum == SumForm::None &&
           (!Item.MovesAsBytes || !isAtMost(Item, MaxStackBytes));
  });
}

bool gpu::fitInRegisters(ArrayRef<ItemDescription> Items) {
  SmallVector<ItemDescription> Parts;
  for (const ItemDescription &Item : Items)
    Parts.append(getExchangedParts(Item));
  auto Fits = [](const ItemDescription &Part) {
    return Part.MovesAsBytes && Part.Sum != SumForm::Shared &&
           isAtMost(Part, MaxRegisterBytes);
  };
  return all_of(Parts, Fits) &&
         planExchange(Parts, MaxThreadsPerTeam).Large.empty();
}

const char *gpu::getSerialScanReason(ArrayRef<ItemDescription> Items) {
  uint64_t Total = 0;
  for (const ItemDescription &Item : Items) {
    const std::optional<uint64_t> Size = Item.getSize();
    if (!Size)
      return "the length of an item is not a constant";
    if (!Item.MovesAsBytes)
      return "the class of an item cannot be copied as bytes";
    Total += *Size;
  }
  return Total > MaxRegisterBytes ? "the items are too large" : nullptr;
}

std::string gpu::explain(const ConstructDescription &Construct, size_t Index,
                         const ItemPlan &Plan) {
  if (Construct.Why != Purpose::Reduction) {
    const char *Reason = Construct.Why == Purpose::SimdScan
                             ? "it is on a simd construct"
                             : getSerialScanReason(Construct.Items);
    return Reason ? std::string("is a scan by one thread, which is slow: ") +
                        Reason
                  : "is a scan by the whole team";
  }
  switch (Plan.Kind) {
  case Strategy::Own:
    if (Plan.Reason.empty())
      return "uses registers";
    return "uses a copy on each thread's stack, which is slow: " + Plan.Reason;
  case Strategy::Bins:
    if (!Plan.SharedRoom)
      return "uses atomics on the original";
    if (Construct.Items[Index].Length)
      return "uses atomics in shared memory";
    return ("uses atomics in shared memory up to " + Twine(Plan.SharedRoom) +
            " bytes, and beyond that on the original")
        .str();
  case Strategy::Copies:
    return "uses a copy for each thread in global memory, which is slow: " +
           Plan.Reason;
  case Strategy::Accumulators:
    return fitInRegisters(Construct.Items[Index])
               ? "is reproducible, and uses registers"
               : "is reproducible, and uses each thread's stack";
  case Strategy::SharedAccumulators:
    return "is reproducible, and uses atomics in global memory";
  }
  llvm_unreachable("unknown strategy");
}

//===----------------------------------------------------------------------===//
// Shared memory
//===----------------------------------------------------------------------===//

Exchange gpu::planExchange(ArrayRef<ItemDescription> Items, unsigned WaveSize) {
  Exchange Plan;
  for (size_t Index = 0; Index != Items.size(); ++Index) {
    const ItemDescription &Item = Items[Index];
    assert(isAtMost(Item, MaxStackBytes) && "Item too large");
    const uint64_t Size = Item.getSize().value_or(0);
    auto Append = [&](Record &R) {
      R.Fields.push_back({Index, alignTo(R.End, Item.Alignment)});
      R.End = R.Fields.back().Offset + Size;
      R.Alignment = std::max(R.Alignment, Item.Alignment);
    };
    Append(Plan.Slot);
    if (alignTo(Plan.Small.End, Item.Alignment) + Size <= MaxRegisterBytes) {
      Append(Plan.Small);
    } else {
      Plan.Large.push_back(Index);
      Plan.WindowBytes =
          std::max({Plan.WindowBytes, MinWindowBytes, Item.ElementSize});
    }
  }
  Plan.WindowOffset =
      alignTo(MaxThreadsPerTeam / WaveSize * Plan.Small.getStride(),
              Plan.Slot.Alignment);
  return Plan;
}

/// The items take their room in order, while it lasts.
/// \returns the bytes that they have taken.
static uint64_t placeBins(const ConstructDescription &Construct,
                          MutableArrayRef<ItemPlan> Plans, uint64_t Limit) {
  uint64_t End = 0;
  for (auto [Item, Plan] : zip_equal(Construct.Items, Plans)) {
    const uint64_t Room = Item.getSize().value_or(MaxSharedBinBytes / 2);
    if (Plan.Kind != Strategy::Bins || End + Room > Limit)
      continue;
    Plan.SharedOffset = End;
    Plan.SharedRoom = Room;
    End = alignTo(End + Room, BinAlignment);
  }
  return End;
}

ReductionsPlan gpu::planReductions(ArrayRef<ConstructDescription> Constructs,
                                   const SharedMemoryNeeds &Needs,
                                   unsigned WaveSize) {
  ReductionsPlan Plan;
  Plan.ExchangeBytes = Needs.ScanBytes;
  Plan.ExchangeAlignment = Needs.ScanAlignment;
  for (const ConstructDescription &Construct : Constructs) {
    auto &Items = Plan.Constructs.emplace_back();
    SmallVector<ItemDescription> Own;
    for (const ItemDescription &Item : Construct.Items) {
      Items.push_back(chooseStrategy(Construct, Item));
      if (hasOwnCopy(Items.back().Kind))
        Own.append(getExchangedParts(Item));
    }
    if (isOneThread(Construct.Who))
      continue;
    const Exchange Layout = planExchange(Own, WaveSize);
    Plan.ExchangeBytes = std::max(Plan.ExchangeBytes, Layout.getSharedBytes());
    Plan.ExchangeAlignment =
        std::max(Plan.ExchangeAlignment, Layout.Slot.Alignment);
  }

  // Bins can do without shared memory, so they get what is left. The scopes
  // that loops update come first. The teams of a kernel that forks leave their
  // bins to the regions inside.
  uint64_t Taken = Needs.VariableBytes + Plan.ExchangeBytes;
  for (const Scope Who : {Scope::Grid, Scope::Worksharing, Scope::Parallel}) {
    const uint64_t Left =
        SharedMemoryBudget - std::min(Taken, SharedMemoryBudget);
    uint64_t &Bytes = Plan.BinBytes[static_cast<size_t>(Who)];
    for (auto [Construct, Items] : zip_equal(Constructs, Plan.Constructs))
      if (Construct.Who == Who)
        Bytes = std::max(Bytes, placeBins(Construct, Items,
                                          std::min(Left, MaxSharedBinBytes)));
    Taken += Bytes;
  }
  return Plan;
}
