//===- OMPGPUScan.cpp - Loops with a scan, on a GPU -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The team takes the loop in rounds of one iteration a thread, so that memory
// does not grow with its length. Between the two phases of a round:
//
//  1. Shuffles give each lane the prefix within its warp, and the last lane
//     puts the warp's total in shared memory.
//  2. Behind a barrier, thread 0 replaces each total by what comes before that
//     warp, carrying a running total from round to round.
//  3. Behind another, each lane puts that in front of its own prefix.
//
//===----------------------------------------------------------------------===//

#include "llvm/Frontend/OpenMP/OMPGPUScan.h"
#include "OMPGPUMemory.h"
#include "llvm/Frontend/OpenMP/OMPGPUConstruct.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

namespace {

class ScanEmitter {
public:
  ScanEmitter(IRBuilderBase &B, ArrayRef<ReductionItem> Items)
      : B(B), WarpSize(getWaveSize(*B.GetInsertBlock()->getParent())),
        Thread(emitPrimitive(B, Primitive::RegionThreadId)),
        NumThreads(emitPrimitive(B, Primitive::RegionSize)),
        IsTeam(B.CreateICmpUGT(NumThreads, B.getInt32(1))),
        Lane(B.CreateAnd(Thread, WarpSize - 1)),
        NumLanes(countLanesBelow(B, Thread, NumThreads, WarpSize)) {
    // Each item has the values of all warps in a row.
    SmallVector<uint64_t> Offsets;
    uint64_t End = 0;
    Align Alignment;
    for (const ReductionItem &Item : Items) {
      Offsets.push_back(alignTo(End, Item.Alignment));
      End = Offsets.back() + MaxThreadsPerTeam / WarpSize * getSize(Item);
      Alignment = std::max(Alignment, Item.Alignment);
    }
    Value *Shared = emitScanMemory(B, std::max<uint64_t>(End, 1), Alignment);

    for (auto [Item, Offset] : zip_equal(Items, Offsets)) {
      Running &R = Totals.emplace_back(Running{Item, nullptr, nullptr});
      R.Original = B.CreateAddrSpaceCast(Item.Original, B.getPtrTy());
      R.Private = B.CreateAddrSpaceCast(Item.Private, B.getPtrTy());
      R.Carry = createCopy(R);
      // The only thread of a nested region shares nothing with its team.
      R.Warps = B.CreateSelect(
          IsTeam, advance(B, Shared, B.getInt64(Offset), 1), createCopy(R));
    }
  }

  void emit(const ScanLoop &Loop) {
    inThreadZero([&] {
      for (const Running &R : Totals)
        assign(R, R.Carry, R.Original);
    });
    Value *Step = B.CreateZExt(NumThreads, B.getInt64Ty());
    auto EmitRound = [&](Value *First) {
      Value *Count = B.CreateTrunc(
          emitUMin(B, Step, B.CreateNUWSub(Loop.TripCount, First)),
          B.getInt32Ty());
      Value *IsActive = B.CreateICmpULT(Thread, Count);
      Value *Iteration =
          B.CreateNUWAdd(First, B.CreateZExt(Thread, B.getInt64Ty()));
      emitIf(B, IsActive, "omp.scan.input",
             [&] { Loop.InputPhase(Iteration); });
      inTeam([&] { scanWarp(IsActive); });
      publishWarp(Count);
      inTeam([&] { emitPrimitive(B, Primitive::RegionBarrier); });
      inThreadZero([&] { scanWarps(Count); });
      inTeam([&] { emitPrimitive(B, Primitive::RegionBarrier); });
      addEarlierWarps(IsActive, Loop.IsExclusive);
      // The warp's last lane will overwrite what the others have just read.
      inTeam([&] { emitPrimitive(B, Primitive::WarpBarrier, NumLanes); });
      emitIf(B, IsActive, "omp.scan.use", [&] { Loop.ScanPhase(Iteration); });
    };
    emitFor(B, B.getInt64(0), Loop.TripCount, Step, "omp.scan.round", EmitRound,
            Unrolling::Never);
    // The next construct will use the same shared memory.
    inTeam([&] { emitPrimitive(B, Primitive::RegionBarrier); });
  }

private:
  struct Running : ReductionItem {
    /// In thread 0, the total of the rounds so far.
    Value *Carry;
    /// A value for each warp.
    Value *Warps;
  };

  static uint64_t getSize(const ReductionItem &Item) {
    return Item.ElementSize * Item.getLength();
  }

  Value *createCopy(const ReductionItem &Item) {
    return createTemporary(B, getSize(Item), Item.Alignment, "omp.scan.value");
  }

  void assign(const ReductionItem &Item, Value *To, Value *From) {
    copy(B, Item, To, From, B.getInt64(Item.getLength()));
  }

  void append(const ReductionItem &Item, Value *Earlier, Value *Later) {
    combine(B, Item, Earlier, Later, B.getInt64(Item.getLength()));
  }

  void inThreadZero(function_ref<void()> Body) {
    emitIf(B, B.CreateIsNull(Thread), "omp.scan.thread0", Body);
  }

  void inTeam(function_ref<void()> Body) {
    emitIf(B, IsTeam, "omp.scan.team", Body);
  }

  Value *getOwnWarp(const Running &R) {
    return advance(B, R.Warps, B.CreateLShr(Thread, Log2_32(WarpSize)),
                   getSize(R));
  }

  /// Call \p Use on each element and on that of the lane \p Distance below, in
  /// the active lanes that have such a lane.
  void withLaneBelow(const Running &R, Value *Distance, Value *IsActive,
                     function_ref<void(Value *Own, Value *Below)> Use) {
    Value *Receives = B.CreateAnd(IsActive, B.CreateICmpUGE(Lane, Distance));
    Value *Source =
        B.CreateBinaryIntrinsic(Intrinsic::usub_sat, Lane, Distance);
    emitRepeat(B, B.getInt64(R.getLength()), "omp.scan.element", [&](Value *I) {
      Value *Own = advance(B, R.Private, I, R.ElementSize);
      Value *Below = shuffle(B, R, Own, [&](Value *Word) {
        return emitPrimitive(B, Primitive::ShuffleFrom,
                             {Word, Source, NumLanes});
      });
      emitIf(B, Receives, "omp.scan.receive", [&] { Use(Own, Below); });
    });
  }

  void scanWarp(Value *IsActive) {
    Value *One = B.getInt64(1);
    emitRepeat(
        B, B.getInt32(Log2_32(WarpSize)), "omp.scan.step", [&](Value *I) {
          Value *Distance = B.CreateShl(B.getInt32(1), I);
          for (const Running &R : Totals)
            withLaneBelow(R, Distance, IsActive, [&](Value *Own, Value *Below) {
              combine(B, R, Below, Own, One);
              copy(B, R, Own, Below, One);
            });
        });
  }

  void publishWarp(Value *Count) {
    Value *Last = emitUMin(B, B.CreateOr(Thread, WarpSize - 1),
                           B.CreateNUWSub(Count, B.getInt32(1)));
    emitIf(B, B.CreateICmpEQ(Thread, Last), "omp.scan.last.lane", [&] {
      for (const Running &R : Totals)
        assign(R, getOwnWarp(R), R.Private);
    });
  }

  void scanWarps(Value *Count) {
    Value *NumWarps = B.CreateLShr(
        B.CreateNUWAdd(Count, B.getInt32(WarpSize - 1)), Log2_32(WarpSize));
    for (const Running &R : Totals) {
      Value *Total = createCopy(R);
      emitRepeat(B, NumWarps, "omp.scan.warp", [&](Value *Index) {
        Value *Warp = advance(B, R.Warps, Index, getSize(R));
        assign(R, Total, Warp);
        assign(R, Warp, R.Carry);
        append(R, R.Carry, Total);
      });
      // Only here does no initializer read the original.
      assign(R, R.Original, R.Carry);
    }
  }

  void addEarlierWarps(Value *IsActive, bool IsExclusive) {
    for (const Running &R : Totals) {
      if (IsExclusive)
        inTeam([&] {
          withLaneBelow(R, B.getInt32(1), IsActive,
                        [&](Value *Own, Value *Below) {
                          copy(B, R, Own, Below, B.getInt64(1));
                        });
        });
      emitIf(B, IsActive, "omp.scan.prefix", [&] {
        Value *Prefix = createCopy(R);
        assign(R, Prefix, getOwnWarp(R));
        emitIf(B, IsExclusive ? B.CreateIsNotNull(Lane) : B.getTrue(),
               "omp.scan.lane", [&] { append(R, Prefix, R.Private); });
        assign(R, R.Private, Prefix);
      });
    }
  }

  IRBuilderBase &B;
  unsigned WarpSize;
  Value *Thread;
  Value *NumThreads;
  Value *IsTeam;
  Value *Lane;
  Value *NumLanes;
  SmallVector<Running, 2> Totals;
};

} // namespace

void gpu::emitScan(IRBuilderBase &B, const ScanLoop &Loop,
                   ArrayRef<ReductionItem> Items) {
  assert(!getSerialScanReason(SmallVector<ItemDescription>(Items)) &&
         "A team cannot scan these");
  ScanEmitter(B, Items).emit(Loop);
}

void gpu::emitSerialScan(IRBuilderBase &B, const ScanLoop &Loop) {
  Value *Thread = emitPrimitive(B, Primitive::RegionThreadId);
  emitIf(B, B.CreateIsNull(Thread), "omp.scan.thread0", [&] {
    emitFor(B, B.getInt64(0), Loop.TripCount, B.getInt64(1), "omp.scan",
            [&](Value *Iteration) {
              (Loop.IsExclusive ? Loop.ScanPhase : Loop.InputPhase)(Iteration);
              (Loop.IsExclusive ? Loop.InputPhase : Loop.ScanPhase)(Iteration);
            });
  });
}
