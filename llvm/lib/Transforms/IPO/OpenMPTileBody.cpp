//===- OpenMPTileBody.cpp - The body of a tile's loop ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMPTileBody.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace llvm::omp::gpu;

TileBody::TileBody(TileIterationCall &Iteration, Loop &Items)
    : Iteration(Iteration), Items(Items) {
  Varying.insert(&Iteration);
  for (size_t Next = 0; Next != Varying.size(); ++Next)
    for (const User *U : Varying[Next]->users())
      if (Items.contains(cast<Instruction>(U)))
        Varying.insert(U);
}

bool TileBody::canComputeAhead(Value *V, bool ForAnyIteration) const {
  SmallSetVector<Value *, 16> Needed;
  Needed.insert(V);
  for (size_t Next = 0; Next != Needed.size(); ++Next) {
    if (Needed[Next] == &Iteration || Items.isLoopInvariant(Needed[Next]))
      continue;
    auto *I = cast<Instruction>(Needed[Next]);
    if (isa<AllocaInst, FreezeInst, PHINode>(I) || I->mayReadOrWriteMemory() ||
        I->mayHaveSideEffects() ||
        (ForAnyIteration && !isSafeToSpeculativelyExecute(I)))
      return false;
    Needed.insert(I->value_op_begin(), I->value_op_end());
  }
  return true;
}

Value *TileBody::computeAhead(IRBuilderBase &B, Value *V, Values &Known) const {
  if (Items.isLoopInvariant(V))
    return V;
  if (Value *Computed = Known.lookup(V))
    return Computed;
  assert(V != &Iteration && "Expected to be given the iteration");
  Instruction *Copy = cast<Instruction>(V)->clone();
  for (Use &Operand : Copy->operands())
    Operand = computeAhead(B, Operand, Known);
  return Known[V] = B.Insert(Copy);
}

std::optional<TileBody::Stride> TileBody::getStride(const SCEV *S) const {
  constexpr uint64_t MaxBytes = 1 << 20;
  auto IsIteration = [&](const SCEV *Part) {
    const auto *Unknown = dyn_cast<SCEVUnknown>(Part);
    return Unknown && Unknown->getValue() == &Iteration;
  };
  // Scalar evolution cannot tell whether such a value is the same throughout.
  auto IsComputedInBody = [&](const SCEV *Part) {
    const auto *Unknown = dyn_cast<SCEVUnknown>(Part);
    return Unknown && !Items.isLoopInvariant(Unknown->getValue());
  };
  if (IsIteration(S))
    return Stride{1};
  const SCEV *Growing = nullptr;
  for (const SCEV *Operand : S->operands()) {
    if (SCEVExprContains(Operand, IsIteration)) {
      if (std::exchange(Growing, Operand))
        return std::nullopt;
    } else if (SCEVExprContains(Operand, IsComputedInBody)) {
      return std::nullopt;
    }
  }
  // A narrower index wraps in most loops.
  if (!Growing ||
      Iteration.getDataLayout().getTypeSizeInBits(Growing->getType()) < 32 ||
      !isa<SCEVAddExpr, SCEVCastExpr, SCEVMulExpr>(S))
    return std::nullopt;

  std::optional<Stride> Result = getStride(Growing);
  if (!Result || isa<SCEVAddExpr>(S))
    return Result;
  if (isa<SCEVCastExpr>(S))
    return Stride{Result->Bytes, /*MayWrap=*/true};
  const auto *Factor = dyn_cast<SCEVConstant>(S->operands().front());
  if (!Factor || S->operands().size() != 2 || !Result->Bytes)
    return Stride{std::nullopt, Result->MayWrap};
  if (Factor->getAPInt().ugt(MaxBytes / *Result->Bytes))
    return std::nullopt;
  return Stride{*Result->Bytes * Factor->getAPInt().getZExtValue(),
                Result->MayWrap};
}

std::optional<TileBody::Stride> TileBody::getStride(Value *Address,
                                                    ScalarEvolution &SE) const {
  if (!canComputeAhead(Address, /*ForAnyIteration=*/true))
    return std::nullopt;
  return isVarying(Address) ? getStride(SE.getSCEV(Address)) : Stride{0};
}

void TileBody::emitOnce(function_ref<void(IRBuilderBase &)> Emit) const {
  Instruction *End = Items.getLoopPreheader()->getTerminator();
  SmallVector<Instruction *> Made;
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> B(
      End->getContext(), ConstantFolder(),
      IRBuilderCallbackInserter([&](Instruction *I) { Made.push_back(I); }));
  B.SetInsertPoint(End);
  Emit(B);

  const Loop *Tiles = Items.getParentLoop();
  BasicBlock *Before = Tiles ? Tiles->getLoopPreheader() : nullptr;
  for (Instruction *I : Made) {
    // The body may never compute an address for the iteration in question.
    I->dropPoisonGeneratingAnnotations();
    if (Before && Tiles->hasLoopInvariantOperands(I))
      I->moveBefore(Before->getTerminator());
  }
}
