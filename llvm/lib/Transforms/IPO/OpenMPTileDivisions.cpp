//===- OpenMPTileDivisions.cpp - Divide by multiplying --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A collapsed nest gets its counters by dividing the iteration, and so does a
// program that flattens a nest itself. No GPU has an instruction for that. The
// divisors are the same in all iterations, so each thread computes
//
//   s = ceil(log2(d)) - 1,  m = ceil(2^(32 + s) / d)
//
// once. For any n below 2^31, n / d is then the upper half of m * n, shifted
// right by s. See Granlund and Montgomery, "Division by invariant integers
// using multiplication", 1994.
//
// Below 2^31, signed and unsigned divisions of 32 and 64 bits all agree.
//
//===----------------------------------------------------------------------===//

#include "OpenMPTileDivisions.h"
#include "OpenMPTileAddresses.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::omp::gpu;
using namespace llvm::PatternMatch;

/// An index below the limit and such a start add up to less than 2^31.
static constexpr uint64_t MaxStart = 1 << 16;
static constexpr uint64_t IndexLimit = (uint64_t(1) << 31) - MaxStart;

bool TileDivisions::isIndex(Instruction &I) const {
  if ((!I.getType()->isIntegerTy(32) && !I.getType()->isIntegerTy(64)) ||
      !I.getNumOperands() || !Indices.contains(I.getOperand(0)))
    return false;
  Value *Index = I.getOperand(0);
  if (const APInt *Known = nullptr; I.isIntDivRem())
    return match(I.getOperand(1), m_APInt(Known))
               ? Known->ugt(1) && Known->ult(IndexLimit)
               : Body.Items.isLoopInvariant(I.getOperand(1));
  // `n - n / d * d` and `n - n % d`.
  Value *Divisor = nullptr;
  Instruction *Part = nullptr;
  auto Quotient = m_CombineAnd(m_IDiv(m_Specific(Index), m_Value(Divisor)),
                               m_Instruction(Part));
  auto Rest =
      m_CombineAnd(m_IRem(m_Specific(Index), m_Value()), m_Instruction(Part));
  if (match(&I, m_Sub(m_Value(), m_c_Mul(Quotient, m_Deferred(Divisor)))) ||
      match(&I, m_Sub(m_Value(), Rest)))
    return Indices.contains(Part);
  return isa<TruncInst, ZExtInst, SExtInst, FreezeInst>(I) ||
         match(&I, m_And(m_Value(), m_Value()));
}

TileDivisions::TileDivisions(const TileBody &Body, LoopInfo &LI) : Body(Body) {
  Indices.insert(&Body.Iteration);
  LoopBlocksRPO Blocks(&Body.Items);
  Blocks.perform(&LI);
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      // The back end finds the multipliers of constants without a tile.
      if (isIndex(I) && Indices.insert(&I) && I.isIntDivRem() &&
          !isa<Constant>(I.getOperand(1)))
        ++NumDivisions;
}

/// The body may never divide by \p Divisor, which then may be anything.
static Value *emitDivisor(IRBuilderBase &B, Value *Divisor) {
  return B.CreateZExt(B.CreateFreeze(Divisor), B.getInt64Ty());
}

Value *TileDivisions::emitIsInRange(IRBuilderBase &B) const {
  assert(!empty() && "There is nothing to test");
  Value *Largest = Body.Iteration.getTripCount();
  SmallPtrSet<Value *, 4> Seen;
  // A divisor of one has no multiplier of 32 bits.
  for (Value *Index : Indices)
    if (auto *I = dyn_cast<BinaryOperator>(Index);
        I && I->isIntDivRem() && Seen.insert(I->getOperand(1)).second)
      Largest = B.CreateBinaryIntrinsic(
          Intrinsic::umax, Largest,
          B.CreateSub(emitDivisor(B, I->getOperand(1)), B.getInt64(2)));
  return B.CreateICmpULT(Largest, B.getInt64(IndexLimit));
}

static Value *emitUpperProduct(IRBuilderBase &B, Value *X, Value *Y) {
  // Its back end does not look for an extension in another block.
  if (Triple(B.GetInsertBlock()->getModule()->getTargetTriple()).isNVPTX())
    return B.CreateIntrinsic(Intrinsic::nvvm_mulhi_ui, {}, {X, Y});
  Value *Product = B.CreateZExt(X, B.getInt64Ty());
  Product = B.CreateNUWMul(Product, B.CreateZExt(Y, B.getInt64Ty()));
  return B.CreateTrunc(B.CreateLShr(Product, 32), B.getInt32Ty());
}

/// A counter of type `int` that starts at a constant has become
/// `((Index << 32) + (Start << 32)) >> 32`. It cannot overflow here.
static void widenCounters(Value &Index, Value &Wide) {
  SmallVector<std::pair<User *, int64_t>> Shifted;
  for (User *U : Index.users())
    if (match(U, m_Shl(m_Specific(&Index), m_SpecificInt(32)))) {
      Shifted.push_back({U, 0});
      const APInt *Start = nullptr;
      for (User *Sum : U->users())
        if (match(Sum, m_Add(m_Specific(U), m_APInt(Start))) &&
            Start->countr_zero() >= 32 && Start->ashr(32).abs().ult(MaxStart))
          Shifted.push_back({Sum, Start->ashr(32).getSExtValue()});
    }
  for (auto [Upper, Start] : Shifted)
    for (User *U : Upper->users())
      if (uint64_t By = 0;
          match(U, m_AShr(m_Specific(Upper), m_ConstantInt(By))) && By <= 32) {
        IRBuilder<> B(cast<Instruction>(U));
        U->replaceAllUsesWith(
            B.CreateShl(B.CreateNSWAdd(&Wide, B.getInt64(Start)), 32 - By));
      }
}

namespace {
/// What a thread computes once for a divisor. All are i32.
struct Reciprocal {
  Value *Multiplier = nullptr;
  Value *Shift = nullptr;
  Value *Negated = nullptr;

  void emit(IRBuilderBase &B, Value *Original) {
    Value *Divisor = B.CreateBinaryIntrinsic(
        Intrinsic::umax, emitDivisor(B, Original), B.getInt64(2));
    Value *Below =
        B.CreateTrunc(B.CreateSub(Divisor, B.getInt64(1)), B.getInt32Ty());
    Negated = B.CreateNot(Below);
    Shift = B.CreateXor(
        B.CreateBinaryIntrinsic(Intrinsic::ctlz, Below, B.getFalse()), 31);
    Value *Power = B.CreateShl(B.getInt64(uint64_t(1) << 32),
                               B.CreateZExt(Shift, B.getInt64Ty()));
    Value *Quotient = B.CreateUDiv(B.CreateSub(Power, B.getInt64(1)), Divisor);
    Multiplier =
        B.CreateAdd(B.CreateTrunc(Quotient, B.getInt32Ty()), B.getInt32(1));
  }
};
} // namespace

void TileDivisions::replace() {
  if (empty())
    return;
  DenseMap<Value *, Reciprocal> Reciprocals;
  // Each index as an i32.
  DenseMap<Value *, Value *> Narrow;
  DenseMap<std::tuple<BasicBlock *, Value *, Value *>, Value *> Quotients;
  TileIndices Made;
  auto EmitDivision = [&](IRBuilderBase &B, Value *N, Value *Divisor,
                          bool WantsRest) {
    Reciprocal &R = Reciprocals[Divisor];
    if (!R.Multiplier)
      Body.emitOnce([&](IRBuilderBase &Before) { R.emit(Before, Divisor); });
    Value *&Quotient = Quotients[{B.GetInsertBlock(), N, Divisor}];
    if (!Quotient)
      Quotient = B.CreateLShr(emitUpperProduct(B, N, R.Multiplier), R.Shift);
    if (!WantsRest)
      return Quotient;
    Value *Rest = B.CreateAdd(B.CreateMul(Quotient, R.Negated), N);
    Made[Rest] = {N, Quotient, Divisor};
    return Rest;
  };
  for (Value *Index : Indices) {
    auto *I = cast<Instruction>(Index);
    IRBuilder<> B(I->getNextNode());
    Value *N = Narrow.lookup(I->getOperand(0));
    Value *Divisor = nullptr;
    if (I->isIntDivRem())
      N = EmitDivision(B, N, I->getOperand(1),
                       match(I, m_IRem(m_Value(), m_Value())));
    else if (match(I,
                   m_Sub(m_Value(), m_c_Mul(m_IDiv(m_Value(), m_Value(Divisor)),
                                            m_Deferred(Divisor)))))
      N = EmitDivision(B, N, Divisor, /*WantsRest=*/true);
    else if (isa<BinaryOperator, TileIterationCall>(I))
      N = B.CreateTrunc(I, B.getInt32Ty());
    Narrow[I] = N;
    Made.try_emplace(N);
  }

  for (Value *Index : drop_begin(Indices)) {
    auto *I = cast<Instruction>(Index);
    auto *N = cast<Instruction>(Narrow[I]);
    if (N == I || match(N, m_Trunc(m_Specific(I))))
      continue;
    IRBuilder<> B(
        (N->getParent() == I->getParent() && I->comesBefore(N) ? N : I)
            ->getNextNode());
    Value *Result = B.CreateZExt(N, I->getType(), "", /*IsNonNeg=*/true);
    widenCounters(*I, *Result);
    I->replaceAllUsesWith(Result);
  }
  flattenAddresses(Body, Made);
}
