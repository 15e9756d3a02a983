//===- OMPGPUPlan.h - How a GPU runs an OpenMP kernel -----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A front end describes what the source says. The functions here choose how a
// GPU runs it, from the description alone, and keep their reasons for remarks.
// They know no IR and no syntax tree, so every language gets the same plan.
//
// OMPGPULoop.h and OMPGPUConstruct.h take descriptions, and emit the plans.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_FRONTEND_OPENMP_OMPGPUPLAN_H
#define LLVM_FRONTEND_OPENMP_OMPGPUPLAN_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Alignment.h"
#include <array>
#include <optional>
#include <string>

namespace llvm {
class Triple;

namespace omp::gpu {

inline constexpr unsigned MaxThreadsPerTeam = 1024;

/// The lanes of a warp. \p Features is a function's "target-features".
unsigned chooseWaveSize(const Triple &Target, StringRef Features);

//===----------------------------------------------------------------------===//
// Kernels
//===----------------------------------------------------------------------===//

struct KernelDescription {
  /// There is code outside the one parallel region that only one thread may
  /// run, or there is not exactly one such region.
  bool HasSerialCode = false;
  /// The region's threads pass values through a variable of their team.
  bool SharesTeamVariables = false;
  /// `if` or `num_threads` may give the region fewer threads than the launch.
  bool MayLeaveThreadsIdle = false;
  /// The runtime has a part in the loop, as with `cancel` or `ordered`.
  bool RuntimeRunsLoop = false;
};

enum class KernelKind {
  /// The kernel is the parallel region, and neither forks nor joins.
  Parallel,
  /// All threads run the code around the region, with their own variables.
  SPMD,
  /// A team's main thread runs that code, and hands regions to the others.
  Generic,
};

/// OpenMPInlineRegionsPass may later make any kernel a parallel one.
KernelKind planKernel(const KernelDescription &Kernel);

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

/// What a `loop` construct is combined with, or directly inside.
enum class LoopParent {
  /// A target region that holds nothing else.
  Target,
  Teams,
  /// A loop that only teams share.
  Distribute,
  Parallel,
  Other,
};

struct GenericLoopDescription {
  LoopParent Parent = LoopParent::Other;
  /// Whether the body may start a parallel region, or share work among the
  /// threads of its team in another way.
  bool BodyMayUseThreads = false;
  /// Whether several iterations may write one variable or element, such as a
  /// temporary that no clause makes private. OpenMP does not allow that, but it
  /// works wherever one thread runs an inner loop, and so programs do it.
  bool ReusesVariables = false;
  std::optional<uint64_t> TripCount;
};

/// Who shares the iterations of a `loop` construct.
enum class LoopBinding { TeamsAndThreads, Teams, Threads, Nobody };

LoopBinding bindLoop(const GenericLoopDescription &Loop);

enum class ScheduleClause { Absent, Static, Dynamic, Guided, Auto, Runtime };

/// The chunk size of a `schedule` or `dist_schedule` clause.
enum class ChunkSize { Absent, One, Other };

struct LoopDescription {
  /// Whether the teams share the iterations, or each team runs them all.
  bool Distribute = false;
  /// Whether the threads share a team's iterations, or the caller runs them.
  bool Workshare = true;
  ScheduleClause Schedule = ScheduleClause::Absent;
  ChunkSize ThreadChunk = ChunkSize::Absent;
  bool HasDistSchedule = false;
  ChunkSize TeamChunk = ChunkSize::Absent;
  /// Whether partial results of a reduction are kept across the iterations.
  bool Reduces = false;
  /// Whether the body has no construct or label, and so may be emitted twice.
  bool HasPlainBody = true;
  bool OptimizeForSpeed = false;
  /// The kernel around a loop with Distribute.
  KernelKind Kernel = KernelKind::Generic;
  /// Whether a parallel kernel does nothing but run this loop, with no other
  /// reduction around it than that of the whole grid.
  bool IsAllOfKernel = false;
  /// Whether the loop is all of its parallel region, so that no other loop can
  /// rely on a thread getting the same iterations.
  bool IsAllOfRegion = false;
  /// Whether that region may have fewer threads than its team.
  bool MayLeaveThreadsIdle = false;
  /// Zero on a host.
  unsigned WaveSize = 0;
};

/// How a range of iterations is dealt to teams or threads.
enum class Dealing {
  /// One part each. The parts differ by one iteration at most.
  Evenly,
  /// In turn, one iteration at a time.
  Singly,
  /// In turn, in chunks of the size that the clause gives.
  ByClause,
  /// Each chunk to the first that is free, as `dynamic` asks.
  OnDemand,
  /// In turn or on demand, as omp_get_schedule says.
  ByRunTimeSchedule,
  /// In turn, in chunks of one iteration for each thread of a team.
  ByTeamSize,
};

/// Who takes a tile of iterations. OpenMPLoopTilesPass decides on its size, and
/// on how many adjacent iterations go to one thread.
enum class Tiling {
  None,
  /// A warp, so that all distances within a tile are constants.
  ByWarp,
  /// A team, whose threads take their parts in order, as `static` asks.
  ByTeam,
  /// Likewise, but no thread gets adjacent iterations, as `static, 1` asks.
  ByTeamSingly,
};

struct LoopPlan {
  Dealing ToTeams = Dealing::Evenly;
  Dealing ToThreads = Dealing::Evenly;
  /// Deal to all threads of all teams as ToThreads says, and ignore ToTeams.
  bool GridStride = false;
  /// How many iterations a thread takes at once, so that their loads are in
  /// flight together. If above one, the body is emitted twice.
  unsigned Batch = 1;
  /// In place of Batch. The body is emitted twice.
  Tiling Tiles = Tiling::None;
  /// Why threads of a GPU share the loop without tiles, and what to change.
  StringRef Reason;
  /// Whether any number of teams can run the loop, so that those for which the
  /// reduction has no memory need not wait for it.
  bool TeamsMayIdle = false;
};

LoopPlan planLoop(const LoopDescription &Loop);

/// A sentence for a remark.
std::string explain(const LoopDescription &Loop, const LoopPlan &Plan);

//===----------------------------------------------------------------------===//
// Reductions
//===----------------------------------------------------------------------===//

/// Who has a private copy. A construct only nests in those listed before it.
enum class Scope {
  /// All threads of all teams of a parallel kernel.
  Grid,
  /// The teams of an SPMD kernel, all of whose threads run the construct.
  SPMDTeams,
  /// The main threads of all teams of a generic kernel.
  MainThreads,
  /// The threads of a parallel construct.
  Parallel,
  /// The threads of a worksharing construct, combined with `parallel` or not.
  Worksharing,
  /// One thread, for `simd`, a task or one iteration of a scan.
  Thread,
};

inline bool spansTeams(Scope S) { return S < Scope::Parallel; }

inline bool isOneThread(Scope S) {
  return S == Scope::MainThreads || S == Scope::Thread;
}

/// What happens to the private copies at the end.
enum class Purpose {
  /// They are folded into the originals.
  Reduction,
  /// Nothing: they belong to one iteration of a scan on `for`, or on `simd`.
  WorksharingScan,
  SimdScan,
};

/// The combiners that the hardware knows. `&&` and `||` are And and Or on
/// Boolean elements, and Other on the rest.
enum class OperatorKind { Other, Add, Min, Max, And, Or, Xor };

/// A Boolean is an integer that is zero or one.
enum class NumberKind { Other, Signed, Unsigned, Floating, Boolean };

/// What the elements of a reproducible sum's copy are. See OMPAccumulators.h.
enum class SumForm {
  /// The item is no such sum.
  None,
  /// Real numbers, as a front end has them. A complex one counts as two.
  Numbers,
  /// Accumulators, which OpenMPReproducibleSumsPass has put in their place.
  Own,
  Shared,
};

inline constexpr uint64_t OwnAccumulatorBytes = 88;
inline constexpr uint64_t SumTotalBytes = 40;
inline constexpr uint64_t SharedAccumulatorBytes = 56;

struct ItemDescription {
  /// The number of elements, if that is a constant.
  std::optional<uint64_t> Length = 1;
  uint64_t ElementSize = 0;
  Align Alignment;
  OperatorKind Combiner = OperatorKind::Other;
  NumberKind Element = NumberKind::Other;
  /// Whether an element is still itself after its bytes have moved.
  bool MovesAsBytes = true;
  /// If the construct does more with the item than update elements: a line
  /// where it does, or zero. OpenMPReductionsPass finds that out.
  std::optional<unsigned> OtherUse;
  SumForm Sum = SumForm::None;
  /// Whether the original is the copy of an outer sum, and has accumulators.
  bool IsInnerSum = false;

  std::optional<uint64_t> getSize() const {
    return Length ? std::optional(*Length * ElementSize) : std::nullopt;
  }
};

struct ConstructDescription {
  Scope Who = Scope::Thread;
  Purpose Why = Purpose::Reduction;
  /// Whether the construct has a parallel region inside.
  bool MayFork = false;
  SmallVector<ItemDescription, 2> Items;
};

/// Items that together take no more than this cross a team behind one barrier.
inline constexpr uint64_t MaxRegisterBytes = 256;
/// The largest item that a thread has on its stack.
inline constexpr uint64_t MaxStackBytes = 4 << 10;
/// The shared memory for the bins of one construct. An item whose length is no
/// constant gets half of it.
inline constexpr uint64_t MaxSharedBinBytes = 16 << 10;
/// What reductions and the program's own variables may take of the 48 KiB of
/// static shared memory that every GPU has. The rest is left to the runtime,
/// and to the variables that OpenMPOpt moves there.
inline constexpr uint64_t SharedMemoryBudget = 32 << 10;

enum class Strategy {
  /// Each thread has a copy in registers or on its stack. See
  /// OMPGPUReduction.h.
  Own,
  /// Threads share one copy, and update it atomically. See OMPGPUBins.h.
  Bins,
  /// Threads have copies in global memory. See OMPGPUCopies.h.
  Copies,
  /// For a reproducible sum: as Own, with accumulators for elements.
  Accumulators,
  /// For a larger one: the threads of all teams share one array of those. See
  /// OMPGPUSums.h.
  SharedAccumulators,
};

inline bool hasOwnCopy(Strategy Kind) {
  return Kind == Strategy::Own || Kind == Strategy::Accumulators;
}

struct ItemPlan {
  Strategy Kind = Strategy::Own;
  /// Why a faster strategy does not apply. Empty for a fast one.
  std::string Reason;
  /// Other threads reach a thread's own copy, so it cannot be on a stack.
  bool IsTeamVariable = false;
  /// For Bins: their place in the shared memory of the construct's scope. Bins
  /// that need more than the room stay in the original.
  uint64_t SharedOffset = 0;
  uint64_t SharedRoom = 0;
};

/// Whether the strategy of \p Item depends on its OtherUse.
bool mayGetBins(const ItemDescription &Item, Purpose Why);

/// The form of a reproducible sum, whose items in nested constructs are \p
/// Nest. All get the same, since each is the original of the next.
SumForm planSum(ArrayRef<ItemDescription> Nest, bool IsOnGPU);

/// Whether the code of a construct of \p Who adds to the accumulators of the
/// original of \p Item, which then needs no copy.
bool addsToOuterSum(const ItemDescription &Item, Scope Who);

/// What a thread passes to others for its own copy of \p Item: that copy, or
/// the totals of a sum, in one part or in one for each.
SmallVector<ItemDescription> getExchangedParts(const ItemDescription &Item);

/// Whether the construct may have to run on fewer threads than it is met by,
/// for lack of memory. This does not depend on the items' OtherUse.
bool mayIdleThreads(const ConstructDescription &Construct);

/// Whether \p Items together cross a team behind one barrier.
bool fitInRegisters(ArrayRef<ItemDescription> Items);

/// Why one thread must run the scan of \p Items, or null if its team can.
const char *getSerialScanReason(ArrayRef<ItemDescription> Items);

/// Where some items lie in a block of memory that holds them all.
struct Record {
  struct Field {
    /// The item's position in the list that was laid out.
    size_t Item;
    uint64_t Offset;
  };

  uint64_t getStride() const { return alignTo(End, Alignment); }

  SmallVector<Field, 4> Fields;
  uint64_t End = 0;
  Align Alignment;
};

/// How the threads' own copies get from warp to warp, and from team to team.
struct Exchange {
  /// All items. Each team has one such record in global memory.
  Record Slot;
  /// Each warp has one such record at the start of the shared memory.
  Record Small;
  /// The other items pass through a window in shared memory, warp by warp.
  SmallVector<size_t> Large;
  uint64_t WindowOffset = 0;
  uint64_t WindowBytes = 0;

  uint64_t getSharedBytes() const { return WindowOffset + WindowBytes; }
};

Exchange planExchange(ArrayRef<ItemDescription> Items, unsigned WaveSize);

/// What some functions need of shared memory apart from their reductions.
struct SharedMemoryNeeds {
  /// For the program's own variables.
  uint64_t VariableBytes = 0;
  /// For the largest scan.
  uint64_t ScanBytes = 0;
  Align ScanAlignment;
};

/// The plan for all constructs that a kernel may reach. A team is in at most
/// one construct of each scope at a time, and in one exchange or scan, so the
/// shared memory does not grow with their number.
struct ReductionsPlan {
  /// For each construct, for each of its items.
  SmallVector<SmallVector<ItemPlan, 2>, 0> Constructs;
  uint64_t ExchangeBytes = 0;
  Align ExchangeAlignment;
  /// For each scope.
  std::array<uint64_t, static_cast<size_t>(Scope::Thread) + 1> BinBytes = {};
};

ReductionsPlan planReductions(ArrayRef<ConstructDescription> Constructs,
                              const SharedMemoryNeeds &Needs,
                              unsigned WaveSize);

/// What item number \p Index gets, as the words after its name in a remark.
std::string explain(const ConstructDescription &Construct, size_t Index,
                    const ItemPlan &Plan);

} // namespace omp::gpu
} // namespace llvm

#endif // LLVM_FRONTEND_OPENMP_OMPGPUPLAN_H
