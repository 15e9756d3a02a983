//===- OpenMPTileAccesses.cpp - Reorder a tile's accesses -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A load that is made ahead passes the stores of the thread's earlier items,
// and a store that is made behind passes all accesses of its later ones. A
// thread's own iterations may depend on each other, so each such pair must be
// known to be independent: from alias analysis, from a constant distance
// between the two, or from a test before the loop. That test compares the
// ranges of addresses that they have in the whole loop. Equal ranges pass too
// if an iteration keeps the order of the two, so that `a[i] = b[i]` is as fast
// when `a` is `b`.
//
//===----------------------------------------------------------------------===//

#include "OpenMPTileAccesses.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Frontend/OpenMP/OMPGPUBins.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace llvm::omp::gpu;

/// The widest access of either target.
static constexpr uint64_t MaxAccessSize = 16;
/// On either target, a global address is also the generic one. Those of other
/// spaces cannot be compared.
static constexpr unsigned GlobalAddressSpace = 1;
/// Each thread makes the tests, so more would cost what they gain.
static constexpr size_t MaxTests = 24;

TileAccess TileAccesses::describe(Instruction &I, DominatorTree &DT) const {
  TileAccess Access = {&I, nullptr, 0, std::nullopt};
  if (!isa<LoadInst, StoreInst>(I) || I.isVolatile() || I.isAtomic())
    return Access;
  Type *Ty = getLoadStoreType(&I);
  const DataLayout &DL = I.getDataLayout();
  Access.Address = getLoadStorePointerOperand(&I);
  Access.Size = DL.getTypeStoreSize(Ty);
  Access.IsPredictable =
      VectorType::isValidElementType(Ty) && DL.typeSizeEqualsStoreSize(Ty) &&
      DT.dominates(I.getParent(), Body.Items.getLoopLatch()) &&
      Body.canComputeAhead(Access.Address);
  // A stride that is no constant is most often that of a Fortran array of
  // assumed shape, which is most often contiguous.
  if (const auto Stride = Body.getStride(Access.Address, SE);
      Stride && Access.Address->getType()->getPointerAddressSpace() <=
                    GlobalAddressSpace) {
    Access.Stride = Stride->Bytes.value_or(Access.Size);
    Access.IsStrideAssumed = !Stride->Bytes || Stride->MayWrap;
  }
  return Access;
}

TileAccesses::TileAccesses(const TileBody &Body, LoopInfo &LI,
                           DominatorTree &DT, ScalarEvolution &SE,
                           AAResults &AA)
    : Body(Body), SE(SE), AA(AA) {
  LoopBlocksRPO Blocks(&Body.Items);
  Blocks.perform(&LI);
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      if (I.mayReadOrWriteMemory() && !I.hasMetadata(BinUpdateName))
        All.push_back(describe(I, DT));

  for (TileAccess &Load : All)
    for (const TileAccess &Store : make_range(All.begin(), &Load))
      if (isa<LoadInst>(Load.I) && isa<StoreInst>(Store.I) &&
          Load.IsPredictable && Store.Address && getDistance(Load, Store) == 0)
        Load.Source = Store.IsPredictable &&
                              getLoadStoreType(Store.I) == Load.I->getType()
                          ? cast<StoreInst>(Store.I)
                          : nullptr;
}

/// Whether \p Access is to memory of the iteration's own, and not of the
/// thread.
bool TileAccesses::isOwn(const TileAccess &Access) const {
  return any_of(Access.I->operand_values(), [&](const Value *V) {
    return (!Access.Address || V == Access.Address) &&
           V->getType()->isPointerTy() && Body.isVarying(V) &&
           !isa<AllocaInst>(getUnderlyingObject(V));
  });
}

uint64_t TileAccesses::countBytes(unsigned Opcode) const {
  uint64_t Bytes = 0;
  for (const TileAccess &Access : All)
    if (Access.I->getOpcode() == Opcode && isOwn(Access) && !Access.Source)
      Bytes += Access.Size;
  return Bytes;
}

std::optional<int64_t> TileAccesses::getDistance(const TileAccess &A,
                                                 const TileAccess &B) const {
  if (A.Address->getType() != B.Address->getType())
    return std::nullopt;
  const auto *Distance = dyn_cast<SCEVConstant>(
      SE.getMinusSCEV(SE.getSCEV(B.Address), SE.getSCEV(A.Address)));
  return Distance ? Distance->getAPInt().trySExtValue() : std::nullopt;
}

unsigned TileAccesses::findWidth(StringRef &Obstacle) const {
  auto Own = make_filter_range(
      All, [&](const TileAccess &Access) { return isOwn(Access); });
  uint64_t Width = MaxAccessSize;
  for (const TileAccess &Access : Own) {
    // Any such access would be spread out across the warp.
    if (!Access.IsPredictable || Access.Stride != Access.Size ||
        !isPowerOf2_64(Access.Size) || Access.Size >= MaxAccessSize) {
      Obstacle = Access.IsPredictable
                     ? "an access is not to consecutive elements"
                     : "an access is conditional, indirect or atomic";
      return 1;
    }
    Width = std::min(Width, MaxAccessSize / Access.Size);
  }
  for (const TileAccess &A : Own)
    for (const TileAccess &B : Own)
      if (getDistance(A, B).value_or(0) %
          static_cast<int64_t>(Width * A.Size)) {
        Obstacle = "two accesses to one array cannot both be aligned";
        return 1;
      }
  return Width;
}

/// Alias analysis only speaks for other iterations if it is asked about fixed
/// objects, and without the scopes of inlined `restrict` parameters.
bool TileAccesses::mayAlias(const TileAccess &Moving,
                            const TileAccess &Other) const {
  AAMDNodes Tags;
  Tags.TBAA = Moving.I->getAAMetadata().TBAA;
  const Value *Object = getUnderlyingObject(Moving.Address);
  if (!Body.Items.isLoopInvariant(Object))
    return true;
  const ModRefInfo Effect =
      AA.getModRefInfo(Other.I, MemoryLocation::getBeforeOrAfter(Object, Tags));
  return Moving.I->mayWriteToMemory() ? isModOrRefSet(Effect)
                                      : isModSet(Effect);
}

/// \returns false if not even a test can show that the two are independent.
bool TileAccesses::separate(const TileAccess &Moving, const TileAccess &Other,
                            bool MayBeSame) {
  if (!mayAlias(Moving, Other))
    return true;
  if (!Moving.Stride || !Other.Stride)
    return false;
  const uint64_t Stride = *Moving.Stride;
  MayBeSame &= Stride == Other.Stride && Moving.Size == Other.Size &&
               Stride >= Moving.Size;
  const TileAccess *Second = &Other;
  if (const std::optional<int64_t> Distance = getDistance(Moving, Other)) {
    // Fields of one element, as in `p[i].x += p[i].y`, are independent too.
    const auto [Low, High] =
        *Distance < 0 ? std::pair(&Other, &Moving) : std::pair(&Moving, &Other);
    const uint64_t Gap = std::abs(*Distance);
    if (Gap ? Gap < Low->Size || Gap + High->Size > Stride : !MayBeSame)
      return false;
    if (!Moving.IsStrideAssumed)
      return true;
    Second = nullptr;
  }

  auto *Known = find_if(Tests, [&](const Test &T) {
    auto IsLike = [](const TileAccess *A, const TileAccess *B) {
      return A && B ? A->Address == B->Address && A->Size == B->Size : A == B;
    };
    return (IsLike(T.First, &Moving) && IsLike(T.Second, Second)) ||
           (IsLike(T.Second, &Moving) && IsLike(T.First, Second));
  });
  if (Known != Tests.end())
    Known->MayBeSame &= MayBeSame;
  else
    Tests.push_back({&Moving, Second, MayBeSame});
  return Tests.size() <= MaxTests;
}

bool TileAccesses::tryToMove(const TileAccess &Moving) {
  const SmallVector<Test> Before = Tests;
  const bool IsLoad = isa<LoadInst>(Moving.I);
  // Whether an iteration's store and load of one element keep their order, or
  // the load gets the value of that store or a later one.
  auto KeepsOrder = [](const TileAccess &Store, const TileAccess &Load) {
    return &Load < &Store || (Load.Source && Store.I == Load.Source) ||
           (Load.Source && Store.I->getParent() == Load.Source->getParent() &&
            Store.I->comesBefore(Load.Source));
  };
  for (const TileAccess &Other : All) {
    if (&Other == &Moving || (IsLoad && !Other.I->mayWriteToMemory()))
      continue;
    const bool MayBeSame = IsLoad                   ? KeepsOrder(Other, Moving)
                           : isa<LoadInst>(Other.I) ? KeepsOrder(Moving, Other)
                                                    : isOwn(Other);
    if (!separate(Moving, Other, MayBeSame)) {
      Tests = Before;
      return false;
    }
  }
  (!IsLoad ? Behind : Moving.Source ? Forwarded : Ahead).push_back(&Moving);
  return true;
}

bool TileAccesses::choose(bool IsWide) {
  Ahead.clear();
  Behind.clear();
  Forwarded.clear();
  Tests.clear();
  for (const TileAccess &Access : All)
    if (isOwn(Access) && Access.IsPredictable &&
        (IsWide || isa<LoadInst>(Access.I)) && !tryToMove(Access) && IsWide)
      return false;
  return true;
}

Value *TileAccesses::emitFirst(IRBuilderBase &B, const TileAccess &Access) {
  AtFirst[&Body.Iteration] = B.getInt64(0);
  return Body.computeAhead(B, Access.Address, AtFirst);
}

/// An access that is never made may have no valid address.
static Value *emitNumber(IRBuilderBase &B, const TileAccess &Access,
                         Value *Address) {
  Value *Number = B.CreatePtrToInt(Address, B.getInt64Ty());
  return Access.IsPredictable ? Number : B.CreateFreeze(Number);
}

/// The distance from the first address of \p Access to its last, if it keeps
/// its stride.
Value *TileAccesses::emitSpan(IRBuilderBase &B, const TileAccess &Access) {
  Value *&Last = AtLast[&Body.Iteration];
  if (!Last)
    Last = B.CreateSub(Body.Iteration.getTripCount(), B.getInt64(1));
  return B.CreateMul(Last, B.getInt64(Access.Stride.value_or(0)));
}

/// A wrapping index would shorten the distance from the first to the last.
Value *TileAccesses::emitKeepsStride(IRBuilderBase &B,
                                     const TileAccess &Access) {
  if (!Access.IsStrideAssumed)
    return B.getTrue();
  Value *Span = emitSpan(B, Access);
  Value *First = emitNumber(B, Access, emitFirst(B, Access));
  auto EmitDistance = [&](TileBody::Values &At) {
    return B.CreateSub(
        emitNumber(B, Access, Body.computeAhead(B, Access.Address, At)), First);
  };
  AtSecond[&Body.Iteration] = B.getInt64(1);
  Value *Step = EmitDistance(AtSecond);
  Value *Starts = B.CreateICmpEQ(Step, B.getInt64(Access.Stride.value_or(0)));
  return B.CreateAnd(Starts, B.CreateICmpEQ(EmitDistance(AtLast), Span));
}

static Value *emitAnd(IRBuilderBase &B, Value *X, Value *Y) {
  return X == B.getTrue() ? Y : Y == B.getTrue() ? X : B.CreateAnd(X, Y);
}

Value *TileAccesses::emitIsIndependent(IRBuilderBase &B) {
  Value *Result = B.getTrue();
  // The first address of each access, and the end of its last element.
  DenseMap<const TileAccess *, std::pair<Value *, Value *>> Ranges;
  auto GetRange = [&](const TileAccess *Access) {
    auto &Range = Ranges[Access];
    if (!Range.first) {
      Result = emitAnd(B, Result, emitKeepsStride(B, *Access));
      Value *First = emitNumber(B, *Access, emitFirst(B, *Access));
      Range = {First,
               B.CreateAdd(First, B.CreateAdd(emitSpan(B, *Access),
                                              B.getInt64(Access->Size)))};
    }
    return Range;
  };
  for (const Test &T : Tests) {
    const auto [Begin, End] = GetRange(T.First);
    if (!T.Second)
      continue;
    const auto [OtherBegin, OtherEnd] = GetRange(T.Second);
    Value *Passes = B.CreateICmpULE(End, OtherBegin);
    Passes = B.CreateOr(Passes, B.CreateICmpULE(OtherEnd, Begin));
    if (T.MayBeSame)
      Passes = B.CreateOr(Passes, B.CreateICmpEQ(Begin, OtherBegin));
    Result = emitAnd(B, Result, Passes);
  }
  return Result;
}

Value *TileAccesses::emitIsAligned(IRBuilderBase &B, unsigned Width) {
  Value *Result = B.getTrue();
  Value *Excess = B.getInt64(0);
  for (const TileAccess *Access : concat<const TileAccess *>(Ahead, Behind)) {
    Result = emitAnd(B, Result, emitKeepsStride(B, *Access));
    Value *First = emitNumber(B, *Access, emitFirst(B, *Access));
    Excess = B.CreateOr(B.CreateAnd(First, Width * Access->Size - 1), Excess);
  }
  return emitAnd(B, Result, B.CreateIsNull(Excess));
}
