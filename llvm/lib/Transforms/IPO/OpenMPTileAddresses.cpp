//===- OpenMPTileAddresses.cpp - Addresses in a nest ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The inner counter of a collapsed nest is `n - q * d`, where n is the
// iteration and q the outer counter. So the address
//
//   base + q * row + (n - q * d) * element
//
// is also `base + n * element + q * (row - d * element)`, whose factors a
// thread computes once. That saves the inner counter, and most of the
// multiplications of 64 bits, each of which takes a GPU several instructions.
//
//===----------------------------------------------------------------------===//

#include "OpenMPTileAddresses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;
using namespace llvm::PatternMatch;

namespace {

/// For each index its factor, and for null the constant term. Those are i64,
/// and the same in all iterations.
using Sum = SmallMapVector<Value *, Value *, 4>;

class Flattener {
public:
  /// \p B makes the factors.
  Flattener(const TileBody &Body, const TileIndices &Indices, IRBuilderBase &B)
      : Body(Body), Indices(Indices), B(B) {}

  /// The same address, computed before \p Access, or null if that gains
  /// nothing.
  Value *run(Value *Address, Instruction &Access) {
    const DataLayout &DL = Access.getDataLayout();
    while (!Body.Items.isLoopInvariant(Address)) {
      auto *Step = dyn_cast<GetElementPtrInst>(Address);
      MapVector<Value *, APInt> Scaled;
      APInt Fixed(64, 0);
      if (!Step || DL.getIndexTypeSizeInBits(Step->getType()) != 64 ||
          !Step->collectOffset(DL, 64, Scaled, Fixed))
        return nullptr;
      Immediate += Fixed.getZExtValue();
      for (auto &[Index, Scale] : Scaled)
        if (!add(Index, B.getInt(Scale)))
          return nullptr;
      Address = Step->getPointerOperand();
    }
    if (!HasWideProduct || !HasRest)
      return nullptr;

    IRBuilder<> InBody(&Access);
    if (Value *Fixed = Terms.lookup(nullptr))
      Address = B.CreatePtrAdd(Address, Fixed);
    Value *Offset = InBody.getInt64(0);
    for (auto [Index, Factor] : Terms) {
      if (!Index)
        continue;
      Value *Term =
          InBody.CreateMul(InBody.CreateZExt(Index, B.getInt64Ty()), Factor);
      // The addresses of a tile's items then differ by constants there.
      if (Index == &Body.Iteration && isa<Constant>(Factor))
        Address = InBody.CreatePtrAdd(Address, Term);
      else
        Offset = InBody.CreateAdd(Term, Offset);
    }
    return InBody.CreatePtrAdd(InBody.CreatePtrAdd(Address, Offset),
                               InBody.getInt64(Immediate));
  }

private:
  Value *scale(Value *Factor, Value *By) {
    return B.CreateMul(Factor, B.CreateSExt(By, B.getInt64Ty()));
  }

  void addTerm(Value *Index, Value *Factor) {
    Value *&Known = Terms[Index];
    Known = Known ? B.CreateAdd(Known, Factor) : Factor;
  }

  void addIndex(Value *Index, Value *Factor) {
    const TileIndex Parts = Indices.lookup(Index);
    if (match(Index, m_Trunc(m_Specific(&Body.Iteration))))
      return addTerm(&Body.Iteration, Factor);
    if (!Parts.Divisor)
      return addTerm(Index, Factor);
    HasRest = true;
    addIndex(Parts.Dividend, Factor);
    addIndex(Parts.Quotient, B.CreateNeg(scale(Factor, Parts.Divisor)));
  }

  /// Add \p Factor times \p V, extended by its sign.
  bool add(Value *V, Value *Factor) {
    // A value that is used twice is followed twice.
    constexpr unsigned MaxSteps = 64;
    if (++NumSteps > MaxSteps || V->getType()->getScalarSizeInBits() > 64)
      return false;
    if (Body.Items.isLoopInvariant(V))
      return addTerm(nullptr, scale(Factor, V)), true;
    if (Indices.contains(V) || V == &Body.Iteration)
      return addIndex(V, Factor), true;

    auto *I = cast<Instruction>(V);
    Value *X = nullptr;
    Value *Y = nullptr;
    if (match(I, m_SExtLike(m_Value(X))) || match(I, m_NSWTrunc(m_Value(X))))
      return add(X, Factor);
    if (match(I, m_DisjointOr(m_Value(X), m_Value(Y))))
      return add(X, Factor) && add(Y, Factor);
    const bool IsWide = I->getType()->isIntegerTy(64);
    if (!isa<OverflowingBinaryOperator>(I) || !(IsWide || I->hasNoSignedWrap()))
      return false;
    if (match(I, m_Add(m_Value(X), m_Value(Y))))
      return add(X, Factor) && add(Y, Factor);
    if (match(I, m_Sub(m_Value(X), m_Value(Y))))
      return add(X, Factor) && add(Y, B.CreateNeg(Factor));
    if (uint64_t By = 0; match(I, m_Shl(m_Value(X), m_ConstantInt(By))))
      return By < 64 && add(X, B.CreateShl(Factor, By));
    if (!match(I, m_Mul(m_Value(X), m_Value(Y))))
      return false;
    if (Body.Items.isLoopInvariant(X))
      std::swap(X, Y);
    HasWideProduct |= IsWide && !isa<Constant>(Y);
    return Body.Items.isLoopInvariant(Y) && add(X, scale(Factor, Y));
  }

  const TileBody &Body;
  const TileIndices &Indices;
  IRBuilderBase &B;
  Sum Terms;
  /// What the instruction itself can add.
  uint64_t Immediate = 0;
  unsigned NumSteps = 0;
  bool HasWideProduct = false;
  bool HasRest = false;
};

} // namespace

void gpu::flattenAddresses(const TileBody &Body, const TileIndices &Indices) {
  Body.emitOnce([&](IRBuilderBase &B) {
    for (BasicBlock *Block : Body.Items.blocks())
      for (Instruction &I : *Block)
        if (Value *Address = getLoadStorePointerOperand(&I))
          if (Value *Flat = Flattener(Body, Indices, B).run(Address, I))
            I.replaceUsesOfWith(Address, Flat);
  });
}
