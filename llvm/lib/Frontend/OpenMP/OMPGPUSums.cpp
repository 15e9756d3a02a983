//===- OMPGPUSums.cpp - Reproducible sums on a GPU ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OMPGPUSums.h"
#include "OMPGPUCopies.h"
#include "llvm/Frontend/OpenMP/OMPAccumulators.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

std::pair<Function *, uint64_t> gpu::getLastStep(Module &M,
                                                 const ListItem &Sum) {
  if (Sum.Description.IsInnerSum)
    return {sums::getAddTotalToOwn(M), OwnAccumulatorBytes};
  return {sums::getFinish(M, Sum.NumberType),
          M.getDataLayout().getTypeAllocSize(Sum.NumberType)};
}

SmallVector<ReductionItem> gpu::emitTotals(IRBuilderBase &B,
                                           const ListItem &Sum) {
  Module &M = getModule(B);
  const auto [LastStep, OriginalSize] = getLastStep(M, Sum);
  SmallVector<ReductionItem> Parts;
  uint64_t Next = 0;
  for (const ItemDescription &Part : getExchangedParts(Sum.Description)) {
    const uint64_t Length = Part.Length.value_or(0);
    Value *First = B.getInt64(std::exchange(Next, Next + Length));
    Value *Totals =
        createTemporary(B, Length * SumTotalBytes, Part.Alignment, "omp.total");
    callOnElements(B, sums::getTakeTotal(M), B.getInt64(Length),
                   {Totals, SumTotalBytes},
                   {advance(B, Sum.Private, First, OwnAccumulatorBytes),
                    OwnAccumulatorBytes});
    Parts.push_back({Part, advance(B, Sum.Original, First, OriginalSize),
                     Totals, sums::getAddTotals(M), Sum.OriginalIsReplicated,
                     LastStep, OriginalSize});
  }
  return Parts;
}

/// Give every thread the value that \p Ask emits for thread 0.
Value *SharedSumsEmitter::askThreadZero(Type *Ty, function_ref<Value *()> Ask) {
  if (isOneThread(T.Who))
    return Ask();
  const uint64_t Size = sizeof(uint64_t);
  Value *Answer = createShared(getModule(B), Size, Align(Size), "sums");
  // Each thread of a team may be alone in a nested region at once.
  if (!T.isBlock())
    Answer = B.CreateSelect(
        T.IsAlone, createTemporary(B, Size, Align(Size), "omp.sum.answer"),
        Answer);
  T.inThreadZero([&] { B.CreateStore(Ask(), Answer); });
  T.wait();
  return B.CreateLoad(Ty, Answer);
}

/// Take memory for all accumulators, and clear it.
Value *SharedSumsEmitter::create() {
  constexpr uint64_t WordsEach = SharedAccumulatorBytes / sizeof(uint64_t);
  // The heap has no empty blocks.
  Value *NumWords = B.getInt64(1);
  for (const ListItem *Sum : Sums)
    NumWords = B.CreateNUWAdd(
        B.CreateNUWMul(Sum->Length, B.getInt64(WordsEach)), NumWords);
  Value *Memory = askThreadZero(B.getPtrTy(), [&] {
    Value *Bytes = B.CreateNUWMul(NumWords, B.getInt64(sizeof(uint64_t)));
    // This stops the program if the arena is too small.
    emitPrimitive(B, Primitive::CountCopies,
                  {Arena, Bytes, B.getInt64(0), B.getInt64(1)});
    return emitPrimitive(B, Primitive::AcquireCopies, {Arena, Bytes});
  });
  T.forEach(NumWords, [&](Value *Index) {
    B.CreateStore(B.getInt64(0), advance(B, Memory, Index, sizeof(uint64_t)));
  });
  T.wait();
  return Memory;
}

void SharedSumsEmitter::begin() {
  // In the arena of copies, a team could wait for room that its sums have.
  Arena = emitArena(T, "sum");
  if (spansTeams(T.Who)) {
    Value *Environment = emitLaunchEnvironment(B);
    Value *Found = askThreadZero(B.getPtrTy(), [&] {
      return emitPrimitive(B, Primitive::JoinSums, Environment);
    });
    BasicBlock *Asked = B.GetInsertBlock();
    BasicBlock *Offered = nullptr;
    Value *Made = nullptr;
    emitIf(B, B.CreateIsNull(Found), "omp.sum.first", [&] {
      Made = create();
      T.inThreadZero(
          [&] { emitPrimitive(B, Primitive::OfferSums, {Environment, Made}); });
      Offered = B.GetInsertBlock();
    });
    PHINode *Either = B.CreatePHI(B.getPtrTy(), 2, "omp.sums");
    Either->addIncoming(Found, Asked);
    Either->addIncoming(Made, Offered);
    Block = Either;
  } else {
    Block = create();
  }

  Value *Next = Block;
  for (ListItem *Sum : Sums) {
    Sum->Private = Next;
    Next = advance(B, Next, Sum->Length, SharedAccumulatorBytes);
  }
}

void SharedSumsEmitter::finish() {
  Module &M = getModule(B);
  for (const ListItem *Sum : Sums)
    T.forEach(Sum->Length, [&](Value *Index) {
      const uint64_t Size = M.getDataLayout().getTypeAllocSize(Sum->NumberType);
      call(B, sums::getFinishShared(M, Sum->NumberType),
           {advance(B, Sum->Original, Index, Size),
            advance(B, Sum->Private, Index, SharedAccumulatorBytes)});
    });
  T.wait();
  T.inThreadZero(
      [&] { emitPrimitive(B, Primitive::ReleaseCopies, {Arena, Block}); });
}

void SharedSumsEmitter::end() {
  T.wait();
  if (!spansTeams(T.Who))
    return finish();
  Value *IsLast = askThreadZero(B.getInt32Ty(), [&] {
    return emitPrimitive(B, Primitive::LeaveSumsIsLast,
                         emitLaunchEnvironment(B));
  });
  emitIf(B, B.CreateIsNotNull(IsLast), "omp.sum.last", [&] { finish(); });
}
