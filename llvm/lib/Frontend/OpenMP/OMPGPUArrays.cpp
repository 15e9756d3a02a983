//===- OMPGPUArrays.cpp - Reductions that do not fit a thread -------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Frontend/OpenMP/OMPGPUArrays.h"
#include "OMPGPUMemory.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::omp::gpu;

/// That of the device heap, and enough for any bin.
static constexpr Align MemoryAlignment = Align::Constant<16>();

static bool spansTeams(ArrayScope Scope) {
  return Scope == ArrayScope::Grid || Scope == ArrayScope::MainThreads;
}

static bool isOneThread(ArrayScope Scope) {
  return Scope == ArrayScope::MainThreads || Scope == ArrayScope::Thread;
}

static StringRef getLevelName(ArrayScope Scope) {
  if (spansTeams(Scope))
    return "teams";
  return Scope == ArrayScope::Parallel ? "parallel" : "loop";
}

namespace {

/// The threads of one team that are in a scope.
struct Team {
  Team(IRBuilderBase &B, ArrayScope Scope)
      : B(B), Scope(Scope), Thread(B.getInt64(0)), Size(B.getInt64(1)) {
    if (!isOneThread(Scope)) {
      const bool IsBlock = Scope == ArrayScope::Grid;
      Thread = get(IsBlock ? Primitive::ThreadId : Primitive::RegionThreadId);
      Size = get(IsBlock ? Primitive::BlockSize : Primitive::RegionSize);
    }
    IsAlone = B.CreateICmpEQ(Size, B.getInt64(1));
  }

  Value *get(Primitive P) const {
    return B.CreateZExt(emitPrimitive(B, P), B.getInt64Ty());
  }

  void wait() const {
    if (Scope == ArrayScope::Grid)
      emitPrimitive(B, Primitive::BlockBarrier);
    else if (!isOneThread(Scope))
      emitIf(B, B.CreateNot(IsAlone), "omp.red.wait",
             [&] { emitPrimitive(B, Primitive::RegionBarrier); });
  }

  void inThreadZero(function_ref<void()> Body) const {
    emitIf(B, B.CreateIsNull(Thread), "omp.red.thread0", Body);
  }

  /// Share the indices below \p Count.
  void forEach(Value *Count, function_ref<void(Value *)> Body) const {
    emitFor(B, Thread, Count, Size, "omp.red.element", Body, Unrolling::Never);
  }

  /// Where the host runtime has put the scope's arena, or null for the heap.
  /// The lone thread of a nested region cannot wait for an arena: the thread
  /// that is to free it may be in its warp.
  Value *getArena() const {
    Constant *Heap = ConstantPointerNull::get(B.getPtrTy());
    if (Scope == ArrayScope::Thread)
      return Heap;
    const std::string Name =
        ("__omp_reduction_arena_" + getLevelName(Scope)).str();
    GlobalVariable *Arena = getModule(B).getNamedGlobal(Name);
    if (!Arena) {
      Arena = new GlobalVariable(getModule(B), B.getPtrTy(), false,
                                 GlobalValue::WeakAnyLinkage, Heap, Name);
      Arena->setExternallyInitialized(true);
      Arena->setVisibility(GlobalValue::ProtectedVisibility);
    }
    Value *Address = B.CreateAddrSpaceCast(Arena, B.getPtrTy());
    return spansTeams(Scope) ? Address : B.CreateSelect(IsAlone, Heap, Address);
  }

  IRBuilderBase &B;
  ArrayScope Scope;
  /// Two i64 and an i1.
  Value *Thread;
  Value *Size;
  Value *IsAlone;
};

} // namespace

static Value *getBytes(IRBuilderBase &B, const ArrayItem &Item) {
  return B.CreateNUWMul(Item.Length, B.getInt64(Item.ElementSize));
}

//===----------------------------------------------------------------------===//
// Bins
//===----------------------------------------------------------------------===//

static Constant *getIdentity(const ArrayItem &Item) {
  Type *Ty = Item.ElementType;
  const unsigned Bits = Ty->getScalarSizeInBits();
  switch (Item.Operation) {
  case AtomicRMWInst::And:
  case AtomicRMWInst::UMin:
    return Constant::getAllOnesValue(Ty);
  case AtomicRMWInst::Min:
    return ConstantInt::get(Ty, APInt::getSignedMaxValue(Bits));
  case AtomicRMWInst::Max:
    return ConstantInt::get(Ty, APInt::getSignedMinValue(Bits));
  case AtomicRMWInst::FMin:
  case AtomicRMWInst::FMax:
    return ConstantFP::getInfinity(Ty, Item.Operation == AtomicRMWInst::FMax);
  default:
    return Constant::getNullValue(Ty);
  }
}

static Value *applyOperation(IRBuilderBase &B, AtomicRMWInst::BinOp Operation,
                             Value *X, Value *Y) {
  switch (Operation) {
  case AtomicRMWInst::Add:
    return B.CreateAdd(X, Y);
  case AtomicRMWInst::And:
    return B.CreateAnd(X, Y);
  case AtomicRMWInst::Or:
    return B.CreateOr(X, Y);
  case AtomicRMWInst::Xor:
    return B.CreateXor(X, Y);
  case AtomicRMWInst::Min:
    return B.CreateBinaryIntrinsic(Intrinsic::smin, X, Y);
  case AtomicRMWInst::Max:
    return B.CreateBinaryIntrinsic(Intrinsic::smax, X, Y);
  case AtomicRMWInst::UMin:
    return B.CreateBinaryIntrinsic(Intrinsic::umin, X, Y);
  case AtomicRMWInst::UMax:
    return B.CreateBinaryIntrinsic(Intrinsic::umax, X, Y);
  case AtomicRMWInst::FAdd:
    return B.CreateFAdd(X, Y);
  case AtomicRMWInst::FMin:
    return B.CreateMinNum(X, Y);
  case AtomicRMWInst::FMax:
    return B.CreateMaxNum(X, Y);
  default:
    llvm_unreachable("no operator of a reduction");
  }
}

void omp::gpu::emitBinUpdate(IRBuilderBase &B, AtomicRMWInst::BinOp Operation,
                             Value *Bin, Value *Operand, bool MayBeOnStack) {
  LLVMContext &C = B.getContext();
  const bool IsAMD = Triple(getModule(B).getTargetTriple()).isAMDGCN();
  Bin = B.CreateAddrSpaceCast(Bin, B.getPtrTy());
  // The original may be in host memory. AMDGPU gets there with an addition or a
  // cmpxchg loop, and makes such a loop of the other integer operations only at
  // system scope.
  const bool StaysOnDevice = IsAMD && (Operation == AtomicRMWInst::Add ||
                                       AtomicRMWInst::isFPOperation(Operation));
  auto UpdateAtomically = [&] {
    B.CreateAtomicRMW(Operation, Bin, Operand, MaybeAlign(),
                      AtomicOrdering::Monotonic,
                      C.getOrInsertSyncScopeID(StaysOnDevice ? "agent" : ""))
        ->setMetadata(BinUpdateName, MDNode::get(C, {}));
  };
  if (!MayBeOnStack)
    return UpdateAtomically();

  Value *IsOnStack =
      B.CreateIntrinsic(IsAMD ? Intrinsic::ID(Intrinsic::amdgcn_is_private)
                              : Intrinsic::ID(Intrinsic::nvvm_isspacep_local),
                        {}, Bin);
  emitIf(B, IsOnStack, "omp.red.own", [&] {
    Value *Old = B.CreateLoad(Operand->getType(), Bin);
    B.CreateStore(applyOperation(B, Operation, Old, Operand), Bin);
  });
  emitIf(B, B.CreateNot(IsOnStack), "omp.red.atomic", UpdateAtomically);
}

/// Constructs that cannot nest share their memory, so that a kernel with many
/// of them does not run out.
static Value *getSharedBins(IRBuilderBase &B, uint64_t Size, ArrayScope Scope) {
  Size = PowerOf2Ceil(Size);
  const std::string Name =
      ("__omp_reduction_bins_" + getLevelName(Scope) + Twine(Size)).str();
  GlobalVariable *Bins = getModule(B).getNamedGlobal(Name);
  return ConstantExpr::getAddrSpaceCast(
      Bins ? Bins : createSharedVariable(B, Size, MemoryAlignment, Name),
      B.getPtrTy());
}

/// Call \p Body on each bin that the team has in shared memory, and its index.
static void
forEachSharedBin(const Team &T, ArrayRef<ArrayItem> Items,
                 function_ref<void(const ArrayItem &, Value *)> Body) {
  IRBuilderBase &B = T.B;
  for (const ArrayItem &Item : Items) {
    if (Item.Private == Item.Original)
      continue;
    Value *Count = Item.Length;
    if (auto *Choice = dyn_cast<SelectInst>(Item.Private))
      Count = B.CreateSelect(Choice->getCondition(), Count, B.getInt64(0));
    T.forEach(Count, [&](Value *Index) { Body(Item, Index); });
  }
}

static bool usesSharedBins(ArrayRef<ArrayItem> Items) {
  return any_of(Items, [](const ArrayItem &Item) {
    return Item.Private != Item.Original;
  });
}

void omp::gpu::beginBins(IRBuilderBase &B, MutableArrayRef<ArrayItem> Items,
                         ArrayScope Scope) {
  // The items take their room in order, while it lasts.
  struct Place {
    ArrayItem *Item;
    uint64_t Offset;
    uint64_t Room;
  };
  SmallVector<Place> Places;
  uint64_t End = 0;
  for (ArrayItem &Item : Items) {
    Item.Private = Item.Original =
        B.CreateAddrSpaceCast(Item.Original, B.getPtrTy());
    const auto *Length = dyn_cast<ConstantInt>(Item.Length);
    const uint64_t Room = Length ? Length->getZExtValue() * Item.ElementSize
                                 : MaxSharedBinBytes / 2;
    if (!isOneThread(Scope) && Room && End + Room <= MaxSharedBinBytes) {
      Places.push_back({&Item, End, Room});
      End = alignTo(End + Room, MemoryAlignment);
    }
  }
  if (Places.empty())
    return;

  const Team T(B, Scope);
  Value *Bins = getSharedBins(B, End, Scope);
  for (auto [Item, Offset, Room] : Places) {
    Value *Fits = B.CreateICmpULE(getBytes(B, *Item), B.getInt64(Room));
    // Each thread of a team may be alone in a nested region at once.
    if (Scope != ArrayScope::Grid)
      Fits = B.CreateAnd(Fits, B.CreateNot(T.IsAlone));
    Value *Shared = advance(B, Bins, B.getInt64(Offset), 1);
    Item->Private = Fits == B.getTrue()
                        ? Shared
                        : B.CreateSelect(Fits, Shared, Item->Original);
  }
  forEachSharedBin(T, Items, [&](const ArrayItem &Item, Value *Index) {
    B.CreateStore(getIdentity(Item),
                  advance(B, Item.Private, Index, Item.ElementSize));
  });
  T.wait();
}

void omp::gpu::endBins(IRBuilderBase &B, ArrayRef<ArrayItem> Items,
                       ArrayScope Scope) {
  if (!usesSharedBins(Items))
    return;
  const Team T(B, Scope);
  T.wait();
  forEachSharedBin(T, Items, [&](const ArrayItem &Item, Value *Index) {
    Value *Sum = B.CreateLoad(
        Item.ElementType, advance(B, Item.Private, Index, Item.ElementSize));
    Type *Bits = B.getIntNTy(Item.ElementType->getScalarSizeInBits());
    Value *IsUsed = B.CreateICmpNE(B.CreateBitCast(Sum, Bits),
                                   B.CreateBitCast(getIdentity(Item), Bits));
    emitIf(B, IsUsed, "omp.red.used", [&] {
      emitBinUpdate(B, Item.Operation,
                    advance(B, Item.Original, Index, Item.ElementSize), Sum,
                    /*MayBeOnStack=*/!spansTeams(Scope));
    });
  });
  // The next construct will clear the same memory.
  if (Scope != ArrayScope::Grid)
    T.wait();
}

//===----------------------------------------------------------------------===//
// Copies
//===----------------------------------------------------------------------===//

Value *omp::gpu::beginCopies(IRBuilderBase &B, MutableArrayRef<ArrayItem> Items,
                             ArrayScope Scope) {
  // Each item has the copies of all threads in a row, and room to align them.
  const Team T(B, Scope);
  SmallVector<Value *> Offsets = {B.getInt64(0)};
  for (const ArrayItem &Item : Items)
    Offsets.push_back(
        B.CreateNUWAdd(Offsets.back(),
                       B.CreateNUWAdd(B.CreateNUWMul(getBytes(B, Item), T.Size),
                                      B.getInt64(Item.Alignment.value()))));

  const Align PointerAlignment(sizeof(uint64_t));
  Value *Cell =
      createTemporary(B, sizeof(uint64_t), PointerAlignment, "omp.red.memory");
  if (!isOneThread(Scope))
    Cell = B.CreateSelect(
        T.IsAlone, Cell,
        createShared(B, sizeof(uint64_t), PointerAlignment, "copies"));
  T.inThreadZero([&] {
    B.CreateStore(emitPrimitive(B, Primitive::AcquireCopies,
                                {T.getArena(), Offsets.back()}),
                  Cell);
  });
  T.wait();

  Value *Memory = B.CreateLoad(B.getPtrTy(), Cell);
  for (auto [Item, Offset] : zip_first(Items, Offsets)) {
    Value *Start = B.CreateInBoundsPtrAdd(Memory, Offset);
    Value *Padding =
        B.CreateAnd(B.CreateNeg(B.CreatePtrToInt(Start, B.getInt64Ty())),
                    Item.Alignment.value() - 1);
    Item.Original = B.CreateAddrSpaceCast(Item.Original, B.getPtrTy());
    Item.Private = B.CreateInBoundsPtrAdd(
        Start,
        B.CreateNUWAdd(Padding, B.CreateNUWMul(getBytes(B, Item), T.Thread)));
  }
  return Memory;
}

void omp::gpu::withOriginals(IRBuilderBase &B, ArrayScope Scope,
                             function_ref<void()> Body) {
  if (!spansTeams(Scope))
    return Body();
  const Team T(B, Scope);
  T.inThreadZero(
      [&] { emitPrimitive(B, Primitive::LockOriginals, T.getArena()); });
  T.wait();
  Body();
  T.wait();
  T.inThreadZero(
      [&] { emitPrimitive(B, Primitive::UnlockOriginals, T.getArena()); });
}

void omp::gpu::foldCopies(IRBuilderBase &B, ArrayRef<ArrayItem> Items,
                          ArrayScope Scope) {
  const Team T(B, Scope);
  auto GetElement = [&](const ArrayItem &Item, Value *Thread, Value *Index) {
    Value *Row = B.CreateMul(B.CreateSub(Thread, T.Thread), Item.Length);
    return B.CreateInBoundsPtrAdd(
        B.CreateAddrSpaceCast(Item.Private, B.getPtrTy()),
        B.CreateMul(B.CreateAdd(Row, Index), B.getInt64(Item.ElementSize)));
  };

  // A tree over the threads, whose every level all threads work on.
  if (!isOneThread(Scope)) {
    Value *Last = B.CreateNUWSub(T.Size, B.getInt64(1));
    Value *NumLevels = B.CreateNUWSub(
        B.getInt64(64),
        B.CreateBinaryIntrinsic(Intrinsic::ctlz, Last, B.getFalse()));
    emitRepeat(B, NumLevels, "omp.red.level", [&](Value *Level) {
      T.wait();
      Value *Distance = B.CreateShl(B.getInt64(1), Level);
      Value *NumPairs =
          B.CreateLShr(B.CreateLShr(B.CreateNUWAdd(Last, Distance), Level), 1);
      for (const ArrayItem &Item : Items)
        T.forEach(B.CreateNUWMul(NumPairs, Item.Length), [&](Value *Task) {
          Value *Index = B.CreateURem(Task, Item.Length);
          Value *Left = B.CreateShl(
              B.CreateNUWMul(B.CreateUDiv(Task, Item.Length), Distance), 1);
          callCombiner(B, Item.Combiner, GetElement(Item, Left, Index),
                       GetElement(Item, B.CreateNUWAdd(Left, Distance), Index));
        });
    });
    T.wait();
  }

  withOriginals(B, Scope, [&] {
    for (const ArrayItem &Item : Items)
      T.forEach(Item.Length, [&](Value *Index) {
        Value *Original = B.CreateAddrSpaceCast(Item.Original, B.getPtrTy());
        callCombiner(B, Item.Combiner,
                     advance(B, Original, Index, Item.ElementSize),
                     GetElement(Item, B.getInt64(0), Index));
      });
  });
  // Thread 0 may now destroy its copy.
  if (!spansTeams(Scope))
    T.wait();
}

void omp::gpu::endCopies(IRBuilderBase &B, Value *Memory, ArrayScope Scope) {
  const Team T(B, Scope);
  T.wait();
  T.inThreadZero([&] {
    emitPrimitive(B, Primitive::ReleaseCopies, {T.getArena(), Memory});
  });
}
