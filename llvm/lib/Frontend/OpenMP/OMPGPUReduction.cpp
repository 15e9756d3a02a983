//===- OMPGPUReduction.cpp - Reductions on GPUs ---------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A reduction is emitted in place, for each construct, with direct calls to its
// combiners. It has three layers:
//
//  warp   A tree of shuffles, or one `redux.sync`, leaves the warp's value in
//         its first lane.
//  team   The first lanes put their values in shared memory and pass a barrier.
//         Thread 0 folds them in the order of the warps.
//  grid   Thread 0 writes the team's value to the team's own slot in global
//         memory and takes a ticket, which releases the slot. The team with the
//         last ticket has thereby acquired all slots. Its thread I folds slots
//         I, I + threads, and so on, and the two layers above run once more.
//
// No team waits for another. Which team comes last differs from run to run, but
// what it computes does not, so a given grid always gives the same bits.
//
// Nothing here knows an operator's identity: a thread without a value sits out.
//
//===----------------------------------------------------------------------===//

#include "llvm/Frontend/OpenMP/OMPGPUReduction.h"
#include "OMPGPUMemory.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/Frontend/OpenMP/OMPGridValues.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

/// Items beyond MaxSmallRecordSize cross a team warp by warp, through a window
/// of this size.
static constexpr uint64_t WindowSize = 2048;
/// A thread loads this many slots at once, if each is no larger than this.
static constexpr unsigned SlotBatch = 4;
static constexpr uint64_t MaxBatchedSlotSize = 16;

/// The instruction that folds \p Item across a warp, if \p F's GPU has one.
static Intrinsic::ID getWarpInstruction(const Function &F,
                                        const ReductionItem &Item) {
  constexpr unsigned FirstWithRedux = 80;
  StringRef GPU = F.getFnAttribute("target-cpu").getValueAsString();
  unsigned SM = 0;
  if (Item.ElementSize != WordSize || !GPU.consume_front("sm_") ||
      GPU.consumeInteger(10, SM) || SM < FirstWithRedux)
    return Intrinsic::not_intrinsic;
  switch (Item.Operation) {
  case IntegerOperation::None:
    return Intrinsic::not_intrinsic;
  case IntegerOperation::Add:
    return Intrinsic::nvvm_redux_sync_add;
  case IntegerOperation::SMin:
    return Intrinsic::nvvm_redux_sync_min;
  case IntegerOperation::SMax:
    return Intrinsic::nvvm_redux_sync_max;
  case IntegerOperation::UMin:
    return Intrinsic::nvvm_redux_sync_umin;
  case IntegerOperation::UMax:
    return Intrinsic::nvvm_redux_sync_umax;
  case IntegerOperation::And:
    return Intrinsic::nvvm_redux_sync_and;
  case IntegerOperation::Or:
    return Intrinsic::nvvm_redux_sync_or;
  case IntegerOperation::Xor:
    return Intrinsic::nvvm_redux_sync_xor;
  }
  llvm_unreachable("unknown operation");
}

namespace {

/// Where each of some items lies in a block of memory that holds them all.
struct Record {
  struct Field {
    const ReductionItem *Item;
    uint64_t Offset;
  };

  uint64_t getSizeWith(const ReductionItem &Item) const {
    return alignTo(End, Item.Alignment) + Item.ElementSize * Item.NumElements;
  }

  void add(const ReductionItem &Item) {
    Fields.push_back({&Item, alignTo(End, Item.Alignment)});
    End = getSizeWith(Item);
    Alignment = std::max(Alignment, Item.Alignment);
  }

  uint64_t getStride() const { return alignTo(End, Alignment); }

  SmallVector<Field, 4> Fields;
  uint64_t End = 0;
  Align Alignment;
};

class ReductionEmitter {
public:
  ReductionEmitter(IRBuilderBase &B, ArrayRef<ReductionItem> Items,
                   const GV &Grid)
      : B(B), F(*B.GetInsertBlock()->getParent()), Items(Items), Grid(Grid) {
    for (const ReductionItem &Item : Items) {
      Slot.add(Item);
      if (Small.getSizeWith(Item) <= MaxSmallRecordSize)
        Small.add(Item);
      else
        Large.push_back(&Item);
    }
  }

  uint64_t getSlotSize() const {
    return std::max<uint64_t>(Slot.getStride(), 1);
  }

  void emitForRegion() {
    Thread = emitPrimitive(B, Primitive::RegionThreadId);
    NumThreads = emitPrimitive(B, Primitive::RegionSize);
    Barrier = Primitive::RegionBarrier;
    // The only thread of a nested region may be any lane of its warp.
    emitIf(B, B.CreateICmpUGT(NumThreads, B.getInt32(1)), "omp.red.team", [&] {
      finishReads();
      // Under `nowait`, a warp could otherwise come round to this construct
      // again while thread 0 still reads the shared memory.
      foldTeam(NumThreads, /*ThenWait=*/true);
    });
    inThreadZero([&] { updateOriginals(); });
  }

  void emitForGrid() {
    Thread = emitPrimitive(B, Primitive::ThreadId);
    NumThreads = emitPrimitive(B, Primitive::BlockSize);
    Barrier = Primitive::BlockBarrier;
    finishReads();
    foldTeam(NumThreads);

    Value *NumTeams = emitPrimitive(B, Primitive::NumTeams);
    BasicBlock *Done = createNextBlock(B, "omp.red.done");
    emitIf(B, B.CreateICmpUGT(NumTeams, B.getInt32(1)), "omp.red.grid", [&] {
      Value *Environment = getLaunchEnvironment();
      Value *Slots = emitPrimitive(B, Primitive::ReductionSlots, Environment);
      Value *Flag = createShared(B, WordSize, Align(WordSize), "is_last");
      inThreadZero([&] { B.CreateStore(publish(Environment, Slots), Flag); });
      emitPrimitive(B, Barrier);
      leaveUnless(B.CreateLoad(B.getInt32Ty(), Flag), Done);

      Value *Count = emitUMin(B, NumThreads, NumTeams);
      emitIf(B, B.CreateICmpULT(Thread, Count), "omp.red.gather",
             [&] { foldSlots(Slots, Thread, NumTeams, NumThreads); });
      foldTeam(Count);
    });
    inThreadZero([&] { updateOriginals(); });
    B.CreateBr(Done);
    B.SetInsertPoint(Done);
  }

  void emitForMainThreads() {
    BasicBlock *Done = createNextBlock(B, "omp.red.done");
    leaveUnless(emitPrimitive(B, Primitive::IsInitialThread), Done);
    Value *NumTeams = emitPrimitive(B, Primitive::NumTeams);
    emitIf(B, B.CreateICmpUGT(NumTeams, B.getInt32(1)), "omp.red.grid", [&] {
      Value *Environment = getLaunchEnvironment();
      Value *Slots = emitPrimitive(B, Primitive::ReductionSlots, Environment);
      leaveUnless(publish(Environment, Slots), Done);
      foldSlots(Slots, B.getInt32(0), NumTeams, B.getInt32(1));
    });
    updateOriginals();
    B.CreateBr(Done);
    B.SetInsertPoint(Done);
  }

private:
  void inThreadZero(function_ref<void()> Body) {
    emitIf(B, B.CreateIsNull(Thread), "omp.red.thread0", Body);
  }

  void leaveUnless(Value *Flag, BasicBlock *Exit) {
    BasicBlock *Stay = createNextBlock(B, "omp.red.stay");
    B.CreateCondBr(B.CreateIsNotNull(Flag), Stay, Exit);
    B.SetInsertPoint(Stay);
  }

  Value *getLaunchEnvironment() {
    if (isParallelKernel(F))
      return F.getArg(0);
    return emitPrimitive(B, Primitive::LaunchEnvironment);
  }

  Value *getField(Value *Base, const Record::Field &Field) {
    return advance(B, Base, B.getInt64(1), Field.Offset);
  }

  Value *getLength(const ReductionItem &Item) {
    return B.getInt64(Item.NumElements);
  }

  /// Write the private copies to record number \p Index at \p Base.
  void storeRecord(const Record &R, Value *Base, Value *Index) {
    Value *Memory = advance(B, Base, Index, R.getStride());
    for (const Record::Field &Field : R.Fields)
      copy(B, *Field.Item, getField(Memory, Field), Field.Item->Private,
           getLength(*Field.Item));
  }

  /// Fold every \p Step'th record of [\p Begin, \p End) into the private
  /// copies.
  void foldRecords(const Record &R, Value *Base, Value *Begin, Value *End,
                   Value *Step, unsigned Batch) {
    emitBatchedFor(B, Begin, End, Step, Batch, "omp.red.record",
                   [&](Value *Index) {
                     Value *Memory = advance(B, Base, Index, R.getStride());
                     for (const Record::Field &Field : R.Fields)
                       combine(B, *Field.Item, Field.Item->Private,
                               getField(Memory, Field), getLength(*Field.Item));
                   });
  }

  Value *countLanesBelow(Value *Count) {
    return gpu::countLanesBelow(B, Thread, Count, Grid.GV_Warp_Size);
  }

  /// An initializer may have read the original that thread 0 is to write, and a
  /// team of one warp passes no other barrier.
  void finishReads() {
    emitPrimitive(B, Primitive::WarpBarrier, countLanesBelow(NumThreads));
  }

  /// Fold the values of the threads below \p Count into the first lane of each
  /// one's warp. All threads take part.
  void foldWarp(Value *Count) {
    SmallVector<ReductionItem> Shuffled;
    for (const ReductionItem &Item : Items) {
      if (const Intrinsic::ID Instruction = getWarpInstruction(F, Item))
        foldWarpAtOnce(Item, Instruction, Count);
      else
        Shuffled.push_back(Item);
    }
    if (!Shuffled.empty())
      foldWarpInSteps(Shuffled, Count);
  }

  void foldWarpAtOnce(const ReductionItem &Item, Intrinsic::ID Instruction,
                      Value *Count) {
    emitIf(B, B.CreateICmpULT(Thread, Count), "omp.red.redux", [&] {
      Value *NumAbsent =
          B.CreateNUWSub(B.getInt32(Grid.GV_Warp_Size), countLanesBelow(Count));
      Value *Lanes = B.CreateLShr(B.getInt32(~0U), NumAbsent);
      emitRepeat(B, getLength(Item), "omp.red.element", [&](Value *Index) {
        Value *Own = advance(B, Item.Private, Index, WordSize);
        Value *Word = B.CreateAlignedLoad(B.getInt32Ty(), Own, Item.Alignment);
        CallInst *Folded = B.CreateIntrinsic(Instruction, {}, {Word, Lanes});
        markSPMDAmenable(*Folded);
        B.CreateAlignedStore(Folded, Own, Item.Alignment);
      });
    });
  }

  void foldWarpInSteps(ArrayRef<ReductionItem> Shuffled, Value *Count) {
    const unsigned WarpSize = Grid.GV_Warp_Size;
    Value *Lane = B.CreateAnd(Thread, WarpSize - 1);
    Value *NumLanes = countLanesBelow(NumThreads);
    emitRepeat(B, B.getInt32(Log2_32(WarpSize)), "omp.red.step", [&](Value *I) {
      Value *Distance = B.CreateLShr(B.getInt32(WarpSize / 2), I);
      Value *IsReceiver = B.CreateICmpULT(Lane, Distance);
      Value *Sender = B.CreateNUWAdd(Thread, Distance);
      Value *Receives = B.CreateAnd(IsReceiver, B.CreateICmpULT(Sender, Count));
      for (const ReductionItem &Item : Shuffled)
        emitRepeat(B, getLength(Item), "omp.red.element", [&](Value *Index) {
          Value *Own = advance(B, Item.Private, Index, Item.ElementSize);
          Value *Received = shuffle(B, Item, Own, [&](Value *Word) {
            return emitPrimitive(B, Primitive::ShuffleDown,
                                 {Word, Distance, NumLanes});
          });
          emitIf(B, Receives, "omp.red.receive",
                 [&] { combine(B, Item, Own, Received, B.getInt64(1)); });
        });
    });
  }

  void foldSmallAcrossWarps(Value *NumWarps) {
    if (!WarpRecords)
      WarpRecords = createShared(B, Grid.maxWarpNumber() * Small.getStride(),
                                 Small.Alignment, "warps");
    emitIf(B, B.CreateIsNull(B.CreateAnd(Thread, Grid.GV_Warp_Size - 1)),
           "omp.red.first.lane", [&] {
             storeRecord(Small, WarpRecords,
                         B.CreateLShr(Thread, Log2_32(Grid.GV_Warp_Size)));
           });
    emitPrimitive(B, Barrier);
    inThreadZero([&] {
      foldRecords(Small, WarpRecords, B.getInt32(1), NumWarps, B.getInt32(1),
                  /*Batch=*/1);
    });
  }

  void foldLargeAcrossWarps(const ReductionItem &Item, Value *Count) {
    if (!Window) {
      uint64_t Size = WindowSize;
      for (const ReductionItem *Other : Large)
        Size = std::max(Size, Other->ElementSize);
      Window = createShared(B, Size, Slot.Alignment, "window");
    }
    Value *Capacity =
        B.getInt64(std::max<uint64_t>(WindowSize / Item.ElementSize, 1));
    Value *WarpSize = B.getInt32(Grid.GV_Warp_Size);
    emitFor(B, WarpSize, Count, WarpSize, "omp.red.warp", [&](Value *Sender) {
      emitFor(B, B.getInt64(0), getLength(Item), Capacity, "omp.red.window",
              [&](Value *First) {
                Value *Own = advance(B, Item.Private, First, Item.ElementSize);
                Value *Length =
                    emitUMin(B, Capacity, B.CreateSub(getLength(Item), First));
                emitIf(B, B.CreateICmpEQ(Thread, Sender), "omp.red.send",
                       [&] { copy(B, Item, Window, Own, Length); });
                emitPrimitive(B, Barrier);
                inThreadZero([&] { combine(B, Item, Own, Window, Length); });
                emitPrimitive(B, Barrier);
              });
    });
  }

  /// Fold the values of the threads below \p Count into thread 0's private
  /// copies. All threads take part.
  void foldTeam(Value *Count, bool ThenWait = false) {
    foldWarp(Count);
    const unsigned WarpSize = Grid.GV_Warp_Size;
    Value *SpansWarps = B.CreateICmpUGT(Count, B.getInt32(WarpSize));
    emitIf(B, SpansWarps, "omp.red.warps", [&] {
      if (!Small.Fields.empty()) {
        Value *Padded = B.CreateNUWAdd(Count, B.getInt32(WarpSize - 1));
        foldSmallAcrossWarps(B.CreateLShr(Padded, Log2_32(WarpSize)));
        if (ThenWait && Large.empty())
          emitPrimitive(B, Barrier);
      }
      for (const ReductionItem *Item : Large)
        foldLargeAcrossWarps(*Item, Count);
    });
  }

  /// Fill the team's slot. The result is nonzero if all slots are now full.
  Value *publish(Value *Environment, Value *Slots) {
    storeRecord(Slot, Slots, emitPrimitive(B, Primitive::TeamId));
    return emitPrimitive(B, Primitive::ArriveIsLast, Environment);
  }

  /// Replace the private copies by the fold of every \p Step'th slot, starting
  /// with the slot \p First, which exists.
  void foldSlots(Value *Slots, Value *First, Value *NumTeams, Value *Step) {
    Value *Memory = advance(B, Slots, First, Slot.getStride());
    for (const Record::Field &Field : Slot.Fields)
      copy(B, *Field.Item, Field.Item->Private, getField(Memory, Field),
           getLength(*Field.Item));
    const bool IsBatched =
        Slot.getStride() <= MaxBatchedSlotSize && !F.hasOptSize();
    foldRecords(Slot, Slots, B.CreateNUWAdd(First, Step), NumTeams, Step,
                IsBatched ? SlotBatch : 1);
  }

  void updateOriginals() {
    for (const ReductionItem &Item : Items)
      combine(B, Item, Item.Original, Item.Private, getLength(Item));
  }

  IRBuilderBase &B;
  Function &F;
  ArrayRef<ReductionItem> Items;
  const GV &Grid;

  Record Slot;
  Record Small;
  SmallVector<const ReductionItem *> Large;

  Value *Thread = nullptr;
  Value *NumThreads = nullptr;
  Primitive Barrier = Primitive::BlockBarrier;
  /// Shared memory for Small and for Large, made when first needed.
  Value *WarpRecords = nullptr;
  Value *Window = nullptr;
};

} // namespace

/// OpenMPOpt may later run a generic kernel on all threads, and then puts
/// barriers around each store that it finds in the sequential code. This
/// reduction picks its own thread, so it goes in a function that is kept from
/// that treatment.
static uint64_t emitForMainThreads(IRBuilderBase &B,
                                   ArrayRef<ReductionItem> Items,
                                   const GV &Grid) {
  Function &Parent = *B.GetInsertBlock()->getParent();
  SmallVector<Type *> Parameters(2 * Items.size(), B.getPtrTy());
  Function *F = Function::Create(
      FunctionType::get(B.getVoidTy(), Parameters, false),
      GlobalValue::InternalLinkage, "__omp_reduce_teams", Parent.getParent());
  F->addFnAttr(Attribute::NoInline);
  F->setDoesNotThrow();
  F->setConvergent();
  for (const char *Name : {"target-cpu", "target-features"})
    if (Parent.hasFnAttribute(Name))
      F->addFnAttr(Parent.getFnAttribute(Name));

  SmallVector<Value *> Arguments;
  SmallVector<ReductionItem> Passed(Items);
  for (ReductionItem &Item : Passed)
    for (Value **Address : {&Item.Original, &Item.Private}) {
      Arguments.push_back(*Address);
      *Address = F->getArg(Arguments.size() - 1);
    }
  markSPMDAmenable(*B.CreateCall(F, Arguments));

  IRBuilder<> Inner(BasicBlock::Create(B.getContext(), "entry", F));
  ReductionEmitter Emitter(Inner, Passed, Grid);
  Emitter.emitForMainThreads();
  Inner.CreateRetVoid();
  return Emitter.getSlotSize();
}

uint64_t gpu::emitReduction(IRBuilderBase &B, ArrayRef<ReductionItem> Items,
                            ReductionScope Scope, const GV &Grid) {
  SmallVector<ReductionItem> Flat(Items);
  for (ReductionItem &Item : Flat) {
    assert(Item.ElementSize * Item.NumElements <= MaxReductionItemSize &&
           "Item too large");
    Item.Original = B.CreateAddrSpaceCast(Item.Original, B.getPtrTy());
    Item.Private = B.CreateAddrSpaceCast(Item.Private, B.getPtrTy());
  }
  if (Scope == ReductionScope::MainThreads)
    return emitForMainThreads(B, Flat, Grid);

  ReductionEmitter Emitter(B, Flat, Grid);
  if (Scope == ReductionScope::Region) {
    Emitter.emitForRegion();
    return 0;
  }
  Emitter.emitForGrid();
  return Emitter.getSlotSize();
}
