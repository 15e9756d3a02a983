//===- OpenMPSumTerms.cpp - The terms that a store adds -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The search goes back from a stored number to a load of the same one. Each
// addition on the way gives a term, so `s = s + a - b` has two, and a product
// that was fused with one is a term by itself. Where two ways meet, as in
// `s = c ? s + a : s`, the terms are chosen as the sums were, and the way with
// fewer gets zeros. A way through a loop would have any number, and is refused.
//
// The parts of a complex number travel in aggregates, vectors and integers,
// whichever a target's calling convention asks for. So the search follows a
// byte offset in a value.
//
//===----------------------------------------------------------------------===//

#include "OpenMPSumTerms.h"
#include "OpenMPArrayUpdates.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include <map>

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;
using namespace llvm::PatternMatch;

namespace {

/// A floating-point number in a value.
struct Part {
  Value *Whole;
  uint64_t Offset;
  Type *Ty;
};

enum class Step { Other, Add, Subtract, MultiplyAdd, Convert };

} // namespace

static Step getStep(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallInst>(&I)) {
    switch (getOperation(*Call)) {
    case Intrinsic::experimental_constrained_fadd:
      return Step::Add;
    case Intrinsic::experimental_constrained_fsub:
      return Step::Subtract;
    case Intrinsic::fma:
    case Intrinsic::experimental_constrained_fma:
      return Step::MultiplyAdd;
    case Intrinsic::experimental_constrained_fpext:
    case Intrinsic::experimental_constrained_fptrunc:
      return Step::Convert;
    default:
      return Step::Other;
    }
  }
  if (isa<FPExtInst, FPTruncInst>(I))
    return Step::Convert;
  if (I.getOpcode() == Instruction::FAdd)
    return Step::Add;
  return I.getOpcode() == Instruction::FSub ? Step::Subtract : Step::Other;
}

/// Where \p P was before the instruction \p I moved it, if that is what it
/// does.
static std::optional<Part> findEarlierPlace(Instruction &I, Part P) {
  const DataLayout &DL = I.getDataLayout();
  const uint64_t Size = DL.getTypeStoreSize(P.Ty);
  auto In = [&](unsigned Operand, uint64_t Offset) -> std::optional<Part> {
    Value *Whole = I.getOperand(Operand);
    const uint64_t Room = DL.getTypeStoreSize(Whole->getType());
    if (Offset > Room || Room - Offset < Size)
      return std::nullopt;
    return Part{Whole, Offset, P.Ty};
  };
  // Operand 1 of an insertion goes to byte Start of operand 0.
  auto Inserted = [&](uint64_t Start) {
    const uint64_t Length = DL.getTypeStoreSize(I.getOperand(1)->getType());
    return P.Offset + Size <= Start || P.Offset >= Start + Length
               ? In(0, P.Offset)
               : In(1, P.Offset - Start);
  };
  auto GetStart = [&](ArrayRef<unsigned> Path) {
    return getMemberOffset(DL, I.getOperand(0)->getType(), Path);
  };

  if (const auto *Extract = dyn_cast<ExtractValueInst>(&I))
    return In(0, P.Offset + GetStart(Extract->getIndices()));
  if (const auto *Insert = dyn_cast<InsertValueInst>(&I))
    return Inserted(GetStart(Insert->getIndices()));
  uint64_t Count = 0;
  const uint64_t LaneSize = DL.getTypeStoreSize(I.getType()->getScalarType());
  if (match(&I, m_ExtractElt(m_Value(), m_ConstantInt(Count))))
    return In(0, P.Offset + Count * LaneSize);
  if (match(&I, m_InsertElt(m_Value(), m_Value(), m_ConstantInt(Count))))
    return Inserted(Count * LaneSize);
  if (isa<BitCastInst>(I))
    return In(0, P.Offset);

  if (!I.getType()->isIntegerTy() || !DL.isLittleEndian())
    return std::nullopt;
  if (isa<TruncInst, ZExtInst>(I))
    return In(0, P.Offset);
  if (match(&I, m_LogicalShift(m_Value(), m_ConstantInt(Count))) &&
      Count % 8 == 0)
    return In(0, I.getOpcode() == Instruction::Shl ? P.Offset - Count / 8
                                                   : P.Offset + Count / 8);
  const bool IsAnd = I.getOpcode() == Instruction::And;
  if (IsAnd || I.getOpcode() == Instruction::Or)
    for (const unsigned Operand : {0, 1}) {
      const KnownBits Other = computeKnownBits(I.getOperand(!Operand), DL)
                                  .extractBits(8 * Size, 8 * P.Offset);
      if (IsAnd ? Other.isAllOnes() : Other.isZero())
        return In(Operand, P.Offset);
    }
  return std::nullopt;
}

namespace {

class TermFinder {
  using Result = std::optional<SumTerms>;

public:
  TermFinder(StoreInst &Store, uint64_t Offset, Type *NumberTy,
             const ArrayAccesses &Accesses)
      : Store(Store), StoredOffset(Offset), NumberTy(NumberTy),
        Accesses(Accesses), DL(Store.getDataLayout()) {}

  Result run() {
    return find({Store.getValueOperand(), StoredOffset, NumberTy}, Store);
  }

private:
  /// The terms that \p P has more than the number in memory has at \p Until.
  Result find(Part P, Instruction &Until) {
    auto *I = dyn_cast<Instruction>(P.Whole);
    if (!I)
      return std::nullopt;
    // A part that is met again before it has a result is in a cycle.
    const auto [Known, IsNew] = Results.try_emplace({I, P.Offset, &Until});
    if (IsNew)
      Known->second = visit(*I, P, Until);
    return Known->second;
  }

  Result visit(Instruction &I, Part P, Instruction &Until) {
    if (auto *Load = dyn_cast<LoadInst>(&I)) {
      const bool IsOld = Accesses.Loads.contains(Load) && P.Ty == NumberTy &&
                         getDistance(Load->getPointerOperand()) ==
                             static_cast<int64_t>(P.Offset);
      return IsOld && isUnchanged(I, Until) ? Result(SumTerms()) : std::nullopt;
    }
    if (auto *Choice = dyn_cast<SelectInst>(&I))
      return visitSelect(*Choice, P, Until);
    if (auto *Merge = dyn_cast<PHINode>(&I))
      return isUnchanged(I, Until) ? visitPhi(*Merge, P) : std::nullopt;
    if (const std::optional<Part> Earlier = findEarlierPlace(I, P))
      return find(*Earlier, Until);
    return I.getType() == P.Ty ? visitArithmetic(I, Until) : std::nullopt;
  }

  /// How many bytes the stored number is after \p Address, if that is known.
  std::optional<int64_t> getDistance(const Value *Address) const {
    int64_t From = 0;
    int64_t To = 0;
    if (!isSameValue(GetPointerBaseWithConstantOffset(Address, From, DL),
                     GetPointerBaseWithConstantOffset(Store.getPointerOperand(),
                                                      To, DL)))
      return std::nullopt;
    return To + static_cast<int64_t>(StoredOffset) - From;
  }

  bool isUnchanged(const Instruction &From, const Instruction &To) const {
    return !mayBeWrittenBetween(From, To, Accesses, [&](StoreInst &Other) {
      const auto Distance = getDistance(Other.getPointerOperand());
      return Distance &&
             static_cast<uint64_t>(*Distance) >=
                 DL.getTypeStoreSize(Other.getValueOperand()->getType());
    });
  }

  Result visitArithmetic(Instruction &I, Instruction &Until) {
    auto FindIn = [&](unsigned Operand) {
      Value *Sum = I.getOperand(Operand);
      return find({Sum, 0, Sum->getType()}, Until);
    };
    IRBuilder<> B(&I);
    B.setIsFPConstrained(I.getFunction()->hasFnAttribute(Attribute::StrictFP));
    auto Append = [&](Result Terms, function_ref<Value *()> EmitTerm) {
      if (!Terms)
        return Terms;
      Value *Term = EmitTerm();
      Terms->push_back(Term->getType()->getScalarSizeInBits() > 64
                           ? B.CreateFPTrunc(Term, B.getDoubleTy())
                       : Term->getType()->isDoubleTy()
                           ? Term
                           : B.CreateFPExt(Term, B.getDoubleTy()));
      return Terms;
    };

    switch (getStep(I)) {
    case Step::Other:
      return std::nullopt;
    case Step::Convert:
      return I.getOperand(0)->getType()->getScalarSizeInBits() >=
                     NumberTy->getScalarSizeInBits()
                 ? FindIn(0)
                 : std::nullopt;
    case Step::Add:
      if (Result Terms = Append(FindIn(0), [&] { return I.getOperand(1); }))
        return Terms;
      return Append(FindIn(1), [&] { return I.getOperand(0); });
    case Step::Subtract:
      return Append(FindIn(0), [&] { return B.CreateFNeg(I.getOperand(1)); });
    case Step::MultiplyAdd:
      return Append(FindIn(2), [&] {
        return B.CreateFMul(I.getOperand(0), I.getOperand(1));
      });
    }
    llvm_unreachable("unknown step");
  }

  /// Find the terms of each of \p Ways, and make the lists equally long.
  bool findAll(ArrayRef<std::pair<Value *, Instruction *>> Ways, Part P,
               SmallVectorImpl<SumTerms> &Lists) {
    size_t Longest = 0;
    for (const auto &[Whole, Until] : Ways) {
      const Result Terms = find({Whole, P.Offset, P.Ty}, *Until);
      if (!Terms)
        return false;
      Longest = std::max(Longest, Lists.emplace_back(*Terms).size());
    }
    for (SumTerms &List : Lists)
      List.resize(Longest,
                  ConstantFP::getZero(Type::getDoubleTy(Store.getContext())));
    return true;
  }

  Result visitSelect(SelectInst &Choice, Part P, Instruction &Until) {
    SmallVector<SumTerms> Lists;
    if (Choice.getCondition()->getType()->isVectorTy() ||
        !findAll(
            {{Choice.getTrueValue(), &Until}, {Choice.getFalseValue(), &Until}},
            P, Lists))
      return std::nullopt;
    SumTerms Terms;
    for (auto [IfTrue, IfFalse] : zip_equal(Lists[0], Lists[1]))
      Terms.push_back(IRBuilder<>(&Choice).CreateSelect(Choice.getCondition(),
                                                        IfTrue, IfFalse));
    return Terms;
  }

  Result visitPhi(PHINode &Merge, Part P) {
    SmallVector<std::pair<Value *, Instruction *>> Ways;
    for (auto [Input, From] : zip_equal(Merge.operands(), Merge.blocks()))
      Ways.push_back({Input, From->getTerminator()});
    SmallVector<SumTerms> Lists;
    if (Ways.empty() || !findAll(Ways, P, Lists))
      return std::nullopt;
    SumTerms Terms;
    IRBuilder<> B(&Merge);
    for (size_t Index = 0; Index != Lists.front().size(); ++Index) {
      PHINode *Term = B.CreatePHI(B.getDoubleTy(), Lists.size());
      for (auto [List, From] : zip_equal(Lists, Merge.blocks()))
        Term->addIncoming(List[Index], From);
      Terms.push_back(Term);
    }
    return Terms;
  }

  StoreInst &Store;
  uint64_t StoredOffset;
  Type *NumberTy;
  const ArrayAccesses &Accesses;
  const DataLayout &DL;
  std::map<std::tuple<Instruction *, uint64_t, Instruction *>, Result> Results;
};

} // namespace

std::optional<SumTerms> gpu::emitTerms(StoreInst &Store, uint64_t Offset,
                                       Type *NumberTy,
                                       const ArrayAccesses &Accesses) {
  return TermFinder(Store, Offset, NumberTy, Accesses).run();
}
