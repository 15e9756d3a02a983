//===- OMPGPUCopies.cpp - Private copies in global memory -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OMPGPUCopies.h"
#include "OMPGPUMemory.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

static Value *getBytes(IRBuilderBase &B, const ListItem &Item) {
  return B.CreateNUWMul(Item.Length, B.getInt64(Item.Description.ElementSize));
}

/// A construct only nests in those of earlier scopes, so with an arena for
/// each, no team waits for memory that waiting teams hold. That fails outside
/// the outermost parallel region. There, and in a nested region, the thread
/// that is to free the memory may be the caller, or another lane of its warp.
Value *gpu::emitArena(const Team &T, StringRef Purpose) {
  IRBuilderBase &B = T.B;
  Constant *Heap = ConstantPointerNull::get(B.getPtrTy());
  if (T.Who == Scope::Thread)
    return Heap;
  StringRef Place = "teams";
  if (!spansTeams(T.Who))
    Place = T.Who == Scope::Parallel ? "parallel" : "loop";
  const std::string Name = ("__omp_" + Purpose + "_arena_" + Place).str();
  GlobalVariable *Variable = getModule(B).getNamedGlobal(Name);
  if (!Variable) {
    Variable = new GlobalVariable(getModule(B), B.getPtrTy(), false,
                                  GlobalValue::WeakAnyLinkage, Heap, Name);
    Variable->setExternallyInitialized(true);
    Variable->setVisibility(GlobalValue::ProtectedVisibility);
  }
  Value *Address = B.CreateAddrSpaceCast(Variable, B.getPtrTy());
  if (spansTeams(T.Who))
    return Address;
  Value *Level = emitPrimitive(B, Primitive::RegionLevel);
  return B.CreateSelect(B.CreateICmpEQ(Level, B.getInt32(1)), Address, Heap);
}

/// Thread 0 takes the block, and tells the others.
void CopiesEmitter::acquire(bool TeamsMayIdle) {
  Value *CopyBytes = B.getInt64(0);
  uint64_t Padding = 0;
  for (const ListItem *Item : Items) {
    CopyBytes = B.CreateNUWAdd(CopyBytes, getBytes(B, *Item));
    Padding += Item->Description.Alignment.value();
  }

  StructType *NewsTy =
      StructType::get(B.getPtrTy(), B.getInt64Ty(), B.getInt64Ty());
  const uint64_t NewsSize = 3 * sizeof(uint64_t);
  const Align NewsAlignment(sizeof(uint64_t));
  Value *News = createTemporary(B, NewsSize, NewsAlignment, "omp.red.memory");
  if (!isOneThread(T.Who))
    News = B.CreateSelect(
        T.IsAlone, News,
        createShared(getModule(B), NewsSize, NewsAlignment, "copies"));
  auto Field = [&](unsigned Index) {
    return B.CreateStructGEP(NewsTy, News, Index);
  };

  T.inThreadZero([&] {
    Value *Count =
        emitPrimitive(B, Primitive::CountCopies,
                      {Arena, CopyBytes, B.getInt64(Padding), T.Size});
    if (T.Who == Scope::SPMDTeams)
      Count =
          B.CreateSelect(B.CreateICmpEQ(Count, T.Size), Count, B.getInt64(1));
    Value *Bytes =
        B.CreateNUWAdd(B.CreateNUWMul(Count, CopyBytes), B.getInt64(Padding));
    if (TeamsMayIdle) {
      Value *Teams = emitPrimitive(
          B, Primitive::CountCopies,
          {Arena, Bytes, B.getInt64(0), T.get(Primitive::NumTeams)});
      B.CreateStore(Teams, Field(2));
      Count = B.CreateSelect(B.CreateICmpULT(T.get(Primitive::TeamId), Teams),
                             Count, B.getInt64(0));
    }
    B.CreateStore(Count, Field(1));
    B.CreateStore(ConstantPointerNull::get(B.getPtrTy()), Field(0));
    emitIf(B, B.CreateIsNotNull(Count), "omp.red.acquire", [&] {
      B.CreateStore(emitPrimitive(B, Primitive::AcquireCopies, {Arena, Bytes}),
                    Field(0));
    });
  });
  T.wait();
  Block = B.CreateLoad(B.getPtrTy(), Field(0));
  NumCopies = B.CreateLoad(B.getInt64Ty(), Field(1));
  if (TeamsMayIdle)
    NumTeams = B.CreateLoad(B.getInt64Ty(), Field(2));
}

/// Emit \p Body so that no other team folds copies into originals meanwhile.
void CopiesEmitter::withOriginals(function_ref<void()> Body) {
  if (!spansTeams(T.Who))
    return Body();
  T.inThreadZero([&] { emitPrimitive(B, Primitive::LockOriginals, Arena); });
  T.wait();
  Body();
  T.wait();
  T.inThreadZero([&] { emitPrimitive(B, Primitive::UnlockOriginals, Arena); });
}

Value *CopiesEmitter::getElement(size_t Item, Value *Copy, Value *Index) {
  return advance(
      B, Starts[Item],
      B.CreateNUWAdd(B.CreateNUWMul(Copy, Items[Item]->Length), Index),
      Items[Item]->Description.ElementSize);
}

void CopiesEmitter::initialize() {
  for (size_t Number = 0; Number != Items.size(); ++Number) {
    const ListItem &Item = *Items[Number];
    const uint64_t Size = Item.Description.ElementSize;
    auto Initialize = [&] {
      T.forEach(B.CreateNUWMul(NumCopies, Item.Length), [&](Value *Index) {
        Value *Original = Item.Original;
        if (Item.InitializerReadsOriginal)
          Original =
              advance(B, Original, B.CreateURem(Index, Item.Length), Size);
        call(B, Item.Initializer,
             {advance(B, Starts[Number], Index, Size), Original});
      });
    };
    if (Item.InitializerReadsOriginal)
      withOriginals(Initialize);
    else
      Initialize();
  }
  T.wait();
}

void CopiesEmitter::resizeRegion(Primitive How) {
  if (isOneThread(T.Who) || T.Who == Scope::SPMDTeams)
    return;
  emitIf(B, B.CreateICmpULT(NumCopies, T.Size), "omp.red.resize", [&] {
    emitPrimitive(B, How,
                  {B.CreateTrunc(T.Size, B.getInt32Ty()),
                   B.CreateTrunc(NumCopies, B.getInt32Ty())});
  });
}

void CopiesEmitter::begin(bool TeamsMayIdle) {
  assert((!TeamsMayIdle || T.Who == Scope::Grid) && "Every team has work");
  Arena = emitArena(T, "reduction");
  acquire(TeamsMayIdle);
  TakesPart = B.CreateICmpULT(T.Thread, NumCopies);
  // The threads of an SPMD team that have no copy share the first.
  Value *OwnCopy = B.CreateSelect(TakesPart, T.Thread, B.getInt64(0));

  Value *Next = Block;
  for (auto [Number, Item] : enumerate(Items)) {
    Value *Padding =
        B.CreateAnd(B.CreateNeg(B.CreatePtrToInt(Next, B.getInt64Ty())),
                    Item->Description.Alignment.value() - 1);
    Starts.push_back(B.CreatePtrAdd(Next, Padding));
    Next = B.CreatePtrAdd(Starts.back(),
                          B.CreateNUWMul(NumCopies, getBytes(B, *Item)));
    Item->Private = getElement(Number, OwnCopy, B.getInt64(0));
  }
  emitIf(B, B.CreateIsNotNull(NumCopies), "omp.red.copies", [&] {
    initialize();
    resizeRegion(Primitive::NarrowRegion);
  });
}

void CopiesEmitter::fold() {
  // A tree over the copies, whose every level all threads work on.
  if (!isOneThread(T.Who)) {
    Value *Last = B.CreateNUWSub(NumCopies, B.getInt64(1));
    Value *NumLevels = B.CreateNUWSub(
        B.getInt64(64),
        B.CreateBinaryIntrinsic(Intrinsic::ctlz, Last, B.getFalse()));
    emitRepeat(B, NumLevels, "omp.red.level", [&](Value *Level) {
      T.wait();
      Value *Distance = B.CreateShl(B.getInt64(1), Level);
      Value *NumPairs =
          B.CreateLShr(B.CreateLShr(B.CreateNUWAdd(Last, Distance), Level), 1);
      for (size_t Number = 0; Number != Items.size(); ++Number) {
        const ListItem &Item = *Items[Number];
        T.forEach(B.CreateNUWMul(NumPairs, Item.Length), [&](Value *Task) {
          Value *Index = B.CreateURem(Task, Item.Length);
          Value *Left = B.CreateShl(
              B.CreateNUWMul(B.CreateUDiv(Task, Item.Length), Distance), 1);
          call(B, Item.Combiner,
               {getElement(Number, Left, Index),
                getElement(Number, B.CreateNUWAdd(Left, Distance), Index)});
        });
      }
    });
    T.wait();
  }

  withOriginals([&] {
    for (size_t Number = 0; Number != Items.size(); ++Number) {
      const ListItem &Item = *Items[Number];
      T.forEach(Item.Length, [&](Value *Index) {
        call(B, Item.Combiner,
             {advance(B, Item.Original, Index, Item.Description.ElementSize),
              getElement(Number, B.getInt64(0), Index)});
      });
    }
  });
  if (!spansTeams(T.Who))
    T.wait();
}

void CopiesEmitter::end(bool Folds) {
  emitIf(B, B.CreateIsNotNull(NumCopies), "omp.red.copies", [&] {
    resizeRegion(Primitive::WidenRegion);
    if (Folds)
      fold();
    for (size_t Number = Items.size(); Number--;) {
      const ListItem &Item = *Items[Number];
      if (!Item.Destructor)
        continue;
      T.forEach(B.CreateNUWMul(NumCopies, Item.Length), [&](Value *Index) {
        call(B, Item.Destructor,
             advance(B, Starts[Number], Index, Item.Description.ElementSize));
      });
      T.wait();
    }
    T.inThreadZero(
        [&] { emitPrimitive(B, Primitive::ReleaseCopies, {Arena, Block}); });
  });
}
