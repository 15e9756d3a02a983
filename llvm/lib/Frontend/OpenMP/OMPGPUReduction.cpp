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
#include "llvm/Frontend/OpenMP/OMPGPUBins.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

/// A thread loads this many slots at once, if each is no larger than this.
static constexpr unsigned SlotBatch = 4;
static constexpr uint64_t MaxBatchedSlotSize = 16;

namespace {
enum class Finish { Fenced, Ordered, Atomic };
} // namespace

static cl::opt<Finish> GridFinish(
    "openmp-reduction-finish", cl::init(Finish::Fenced), cl::Hidden,
    cl::desc("How the teams of a GPU reduction meet"),
    cl::values(clEnumValN(Finish::Fenced, "fenced", "A fence and a ticket"),
               clEnumValN(Finish::Ordered, "ordered",
                          "A ticket that acquires and releases"),
               clEnumValN(Finish::Atomic, "atomic",
                          "Atomics on the originals, in any order")));

/// The type of an atomic that does what the combiner of \p Item does, or null.
static Type *getAtomicType(IRBuilderBase &B, const ReductionItem &Item) {
  if (Item.Combiner == gpu::OperatorKind::Other ||
      (Item.ElementSize != WordSize && Item.ElementSize != 2 * WordSize))
    return nullptr;
  if (Item.Element == NumberKind::Floating)
    return Item.ElementSize == WordSize ? B.getFloatTy() : B.getDoubleTy();
  return Item.Element == NumberKind::Signed ||
                 Item.Element == NumberKind::Unsigned
             ? B.getIntNTy(8 * Item.ElementSize)
             : nullptr;
}

/// The instruction that folds \p Item across a warp, if \p F's GPU has one.
static Intrinsic::ID getWarpInstruction(const Function &F,
                                        const ReductionItem &Item) {
  constexpr unsigned FirstWithRedux = 80;
  StringRef GPU = F.getFnAttribute("target-cpu").getValueAsString();
  unsigned SM = 0;
  if (Item.ElementSize != WordSize || !GPU.consume_front("sm_") ||
      GPU.consumeInteger(10, SM) || SM < FirstWithRedux)
    return Intrinsic::not_intrinsic;
  const bool IsSigned = Item.Element == NumberKind::Signed;
  if (!IsSigned && Item.Element != NumberKind::Unsigned)
    return Intrinsic::not_intrinsic;
  switch (Item.Combiner) {
  case gpu::OperatorKind::Other:
    return Intrinsic::not_intrinsic;
  case gpu::OperatorKind::Add:
    return Intrinsic::nvvm_redux_sync_add;
  case gpu::OperatorKind::Min:
    return IsSigned ? Intrinsic::nvvm_redux_sync_min
                    : Intrinsic::nvvm_redux_sync_umin;
  case gpu::OperatorKind::Max:
    return IsSigned ? Intrinsic::nvvm_redux_sync_max
                    : Intrinsic::nvvm_redux_sync_umax;
  case gpu::OperatorKind::And:
    return Intrinsic::nvvm_redux_sync_and;
  case gpu::OperatorKind::Or:
    return Intrinsic::nvvm_redux_sync_or;
  case gpu::OperatorKind::Xor:
    return Intrinsic::nvvm_redux_sync_xor;
  }
  llvm_unreachable("unknown operator");
}

namespace {

class ReductionEmitter {
public:
  ReductionEmitter(IRBuilderBase &B, ArrayRef<ReductionItem> Items,
                   Value *Shared)
      : B(B), F(*B.GetInsertBlock()->getParent()), Items(Items),
        WarpSize(getWaveSize(F)),
        Layout(planExchange(SmallVector<ItemDescription>(Items), WarpSize)),
        Shared(Shared) {}

  void emitForThread() { updateOriginals(); }

  uint64_t getSlotSize() const { return Layout.Slot.getStride(); }

  void emitForRegion() {
    Thread = emitPrimitive(B, Primitive::RegionThreadId);
    NumThreads = emitPrimitive(B, Primitive::RegionSize);
    Barrier = Primitive::RegionBarrier;
    // The only thread of a nested region may be any lane of its warp.
    emitIf(B, B.CreateICmpUGT(NumThreads, B.getInt32(1)), "omp.red.team", [&] {
      finishReads();
      if (any_of(Items, [](auto &Item) { return Item.OriginalIsReplicated; }))
        return foldTeamForAll();
      // Without the wait, a warp could reach the next construct and overwrite
      // the shared memory while thread 0 still reads it.
      foldTeam(NumThreads, /*ThenWait=*/true);
    });
    updateOriginals(/*Replicated=*/true);
    inThreadZero([&] { updateOriginals(); });
  }

  void emitForGrid() {
    Thread = emitPrimitive(B, Primitive::ThreadId);
    NumThreads = emitPrimitive(B, Primitive::BlockSize);
    Barrier = Primitive::BlockBarrier;
    finishReads();
    foldTeam(NumThreads);
    if (GridFinish == Finish::Atomic &&
        all_of(Items, [&](auto &Item) { return getAtomicType(B, Item); }))
      return inThreadZero([&] { updateOriginalsAtomically(); });

    Value *NumTeams = emitPrimitive(B, Primitive::NumTeams);
    BasicBlock *Done = createNextBlock(B, "omp.red.done");
    emitIf(B, B.CreateICmpUGT(NumTeams, B.getInt32(1)), "omp.red.grid", [&] {
      Value *Environment = emitLaunchEnvironment(B);
      Value *Slots = emitPrimitive(B, Primitive::ReductionSlots, Environment);
      Value *Flag =
          createShared(getModule(B), WordSize, Align(WordSize), "is_last");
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
      Value *Environment = emitLaunchEnvironment(B);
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

  Value *getField(Value *Base, const Record::Field &Field) {
    return advance(B, Base, B.getInt64(1), Field.Offset);
  }

  Value *getLength(const ReductionItem &Item) {
    return B.getInt64(Item.getLength());
  }

  /// Write the private copies to record number \p Index at \p Base.
  void storeRecord(const Record &R, Value *Base, Value *Index) {
    Value *Memory = advance(B, Base, Index, R.getStride());
    for (const Record::Field &Field : R.Fields)
      copy(B, Items[Field.Item], getField(Memory, Field),
           Items[Field.Item].Private, getLength(Items[Field.Item]));
  }

  void loadRecord(const Record &R, Value *Base, Value *Index) {
    Value *Memory = advance(B, Base, Index, R.getStride());
    for (const Record::Field &Field : R.Fields)
      copy(B, Items[Field.Item], Items[Field.Item].Private,
           getField(Memory, Field), getLength(Items[Field.Item]));
  }

  /// Fold every \p Step'th record of [\p Begin, \p End) into the private
  /// copies.
  void foldRecords(const Record &R, Value *Base, Value *Begin, Value *End,
                   Value *Step, unsigned Batch) {
    emitBatchedFor(
        B, Begin, End, Step, Batch, "omp.red.record", [&](Value *Index) {
          Value *Memory = advance(B, Base, Index, R.getStride());
          for (const Record::Field &Field : R.Fields)
            combine(B, Items[Field.Item], Items[Field.Item].Private,
                    getField(Memory, Field), getLength(Items[Field.Item]));
        });
  }

  Value *countLanesBelow(Value *Count) {
    return gpu::countLanesBelow(B, Thread, Count, WarpSize);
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
          B.CreateNUWSub(B.getInt32(WarpSize), countLanesBelow(Count));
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
    Value *Lane = B.CreateAnd(Thread, WarpSize - 1);
    Value *NumLanes = countLanesBelow(NumThreads);
    Value *NumAbove = B.CreateSub(Count, Thread);
    // What the upper lanes make of a step is never used, and a built-in
    // operator on numbers has no other effect.
    const bool AllMayCombine = all_of(Shuffled, [](const ReductionItem &Item) {
      return Item.Combiner != gpu::OperatorKind::Other &&
             Item.Element != NumberKind::Other;
    });
    auto EmitStep = [&](Value *I) {
      Value *Distance = B.CreateLShr(B.getInt32(WarpSize / 2), I);
      Value *Receives = B.CreateICmpSLT(Distance, NumAbove);
      if (!AllMayCombine)
        Receives = B.CreateAnd(Receives, B.CreateICmpULT(Lane, Distance));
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
    };
    // The optimizer unrolls the steps for most combiners. That of a
    // reproducible sum looks too long to it, although lanes skip most of it.
    const unsigned NumSteps = Log2_32(WarpSize);
    if (Shuffled.size() == 1 && Shuffled.front().FoldIntoOriginal &&
        Shuffled.front().Length == 1U && !F.hasOptSize())
      for (unsigned Step = 0; Step != NumSteps; ++Step)
        EmitStep(B.getInt32(Step));
    else
      emitRepeat(B, B.getInt32(NumSteps), "omp.red.step", EmitStep);
  }

  Value *countWarps(Value *Count) {
    return B.CreateLShr(B.CreateNUWAdd(Count, B.getInt32(WarpSize - 1)),
                        Log2_32(WarpSize));
  }

  void shareWarpValues() {
    emitIf(B, B.CreateIsNull(B.CreateAnd(Thread, WarpSize - 1)),
           "omp.red.first.lane", [&] {
             storeRecord(Layout.Small, Shared,
                         B.CreateLShr(Thread, Log2_32(WarpSize)));
           });
    emitPrimitive(B, Barrier);
  }

  void foldSmallAcrossWarps(Value *NumWarps) {
    shareWarpValues();
    inThreadZero([&] {
      foldRecords(Layout.Small, Shared, B.getInt32(1), NumWarps, B.getInt32(1),
                  /*Batch=*/1);
    });
  }

  void foldLargeAcrossWarps(const ReductionItem &Item, Value *Count) {
    Value *Window = advance(B, Shared, B.getInt64(Layout.WindowOffset), 1);
    Value *Capacity = B.getInt64(Layout.WindowBytes / Item.ElementSize);
    Value *Step = B.getInt32(WarpSize);
    emitFor(B, Step, Count, Step, "omp.red.warp", [&](Value *Sender) {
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
    Value *SpansWarps = B.CreateICmpUGT(Count, B.getInt32(WarpSize));
    emitIf(B, SpansWarps, "omp.red.warps", [&] {
      if (!Layout.Small.Fields.empty()) {
        foldSmallAcrossWarps(countWarps(Count));
        if (ThenWait && Layout.Large.empty())
          emitPrimitive(B, Barrier);
      }
      for (const size_t Index : Layout.Large)
        foldLargeAcrossWarps(Items[Index], Count);
    });
  }

  /// Like foldTeam, but into the private copies of every thread.
  void foldTeamForAll() {
    assert(Layout.Large.empty() && "Only small items are replicated");
    foldWarp(NumThreads);
    Value *SpansWarps = B.CreateICmpUGT(NumThreads, B.getInt32(WarpSize));
    emitIf(B, SpansWarps, "omp.red.warps", [&] {
      shareWarpValues();
      loadRecord(Layout.Small, Shared, B.getInt32(0));
      foldRecords(Layout.Small, Shared, B.getInt32(1), countWarps(NumThreads),
                  B.getInt32(1), /*Batch=*/1);
      emitPrimitive(B, Barrier);
    });
    emitIf(B, B.CreateNot(SpansWarps), "omp.red.broadcast", [&] {
      for (const ReductionItem &Item : Items)
        emitRepeat(B, getLength(Item), "omp.red.element", [&](Value *Index) {
          Value *Own = advance(B, Item.Private, Index, Item.ElementSize);
          Value *First = shuffle(B, Item, Own, [&](Value *Word) {
            return emitPrimitive(B, Primitive::ShuffleFrom,
                                 {Word, B.getInt32(0), NumThreads});
          });
          copy(B, Item, Own, First, B.getInt64(1));
        });
    });
  }

  /// Fill the team's slot. The result is nonzero if all slots are now full.
  Value *publish(Value *Environment, Value *Slots) {
    storeRecord(Layout.Slot, Slots, emitPrimitive(B, Primitive::TeamId));
    return emitPrimitive(B,
                         GridFinish == Finish::Ordered
                             ? Primitive::ArriveOrderedIsLast
                             : Primitive::ArriveIsLast,
                         Environment);
  }

  /// Replace the private copies by the fold of every \p Step'th slot, starting
  /// with the slot \p First, which exists.
  void foldSlots(Value *Slots, Value *First, Value *NumTeams, Value *Step) {
    loadRecord(Layout.Slot, Slots, First);
    const bool IsBatched =
        Layout.Slot.getStride() <= MaxBatchedSlotSize && !F.hasOptSize();
    foldRecords(Layout.Slot, Slots, B.CreateNUWAdd(First, Step), NumTeams, Step,
                IsBatched ? SlotBatch : 1);
  }

  void updateOriginals(bool Replicated = false) {
    for (const ReductionItem &Item : Items)
      if (Item.OriginalIsReplicated == Replicated)
        updateOriginal(Item);
  }

  void updateOriginal(const ReductionItem &Item) {
    if (!Item.FoldIntoOriginal)
      return combine(B, Item, Item.Original, Item.Private, getLength(Item));
    callOnElements(B, Item.FoldIntoOriginal, getLength(Item),
                   {Item.Original, Item.OriginalElementSize},
                   {Item.Private, Item.ElementSize});
  }

  void updateOriginalsAtomically() {
    for (const ReductionItem &Item : Items)
      emitRepeat(B, getLength(Item), "omp.red.element", [&](Value *Index) {
        Value *Own = advance(B, Item.Private, Index, Item.ElementSize);
        emitBinUpdate(B, Item, Scope::Grid,
                      advance(B, Item.Original, Index, Item.ElementSize),
                      B.CreateLoad(getAtomicType(B, Item), Own));
      });
  }

  IRBuilderBase &B;
  Function &F;
  ArrayRef<ReductionItem> Items;
  unsigned WarpSize;
  Exchange Layout;
  Value *Shared;

  Value *Thread = nullptr;
  Value *NumThreads = nullptr;
  Primitive Barrier = Primitive::BlockBarrier;
};

} // namespace

/// OpenMPOpt may later run a generic kernel on all threads, and then puts
/// barriers around each store that it finds in the sequential code. This
/// reduction picks its own thread, so it goes in a function that is kept from
/// that treatment.
static uint64_t emitForMainThreads(IRBuilderBase &B,
                                   ArrayRef<ReductionItem> Items) {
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
  ReductionEmitter Emitter(Inner, Passed, /*Shared=*/nullptr);
  Emitter.emitForMainThreads();
  Inner.CreateRetVoid();
  return Emitter.getSlotSize();
}

uint64_t gpu::emitReduction(IRBuilderBase &B, ArrayRef<ReductionItem> Items,
                            Scope Who, Value *Shared) {
  assert(!Items.empty() && "Nothing to reduce");
  assert((Shared || isOneThread(Who)) && "The warps need shared memory");
  if (Who == Scope::MainThreads)
    return emitForMainThreads(B, Items);

  ReductionEmitter Emitter(B, Items, Shared);
  if (spansTeams(Who)) {
    Emitter.emitForGrid();
    return Emitter.getSlotSize();
  }
  if (Who == Scope::Thread)
    Emitter.emitForThread();
  else
    Emitter.emitForRegion();
  return 0;
}
