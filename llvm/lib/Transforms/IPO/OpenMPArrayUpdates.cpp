//===- OpenMPArrayUpdates.cpp - Updates of a private array ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An update loads an element, computes `old op x` in some way, where x does not
// depend on the array, and stores that to the same element. To make it atomic
// there is no need to find x: the same computation on the operator's identity
// gives it. So the matcher only follows each old value forwards, and checks
// that every step keeps the form `old op x`. A value of that form is a carrier.
//
// A minimum, a maximum, `&&` and `||` may also branch on the old value. The
// code that the branch skips must have no effect but the update. If it could
// fault, the branch gets the shared element in place of the identity. Other
// threads only move that further, so what it skips, a private copy might have
// too.
//
//===----------------------------------------------------------------------===//

#include "OpenMPArrayUpdates.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Frontend/OpenMP/OMPControlFlow.h"
#include "llvm/Frontend/OpenMP/OMPGPUBins.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::PatternMatch;
using gpu::ArrayAccesses;
using gpu::ArrayUpdates;
using gpu::getOperation;
using gpu::isSameValue;
using gpu::NumberKind;
using Combiner = gpu::OperatorKind;

Intrinsic::ID gpu::getOperation(const CallInst &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isIntrinsic())
    return Call.getIntrinsicID();
  return StringSwitch<Intrinsic::ID>(Callee->getName())
      .Cases("fma", "fmaf", "__nv_fma", "__nv_fmaf", "__ocml_fma_f32",
             "__ocml_fma_f64", Intrinsic::fma)
      .Cases("fmin", "fminf", "__nv_fmin", "__nv_fminf", "__ocml_fmin_f32",
             "__ocml_fmin_f64", Intrinsic::minnum)
      .Cases("fmax", "fmaxf", "__nv_fmax", "__nv_fmaxf", "__ocml_fmax_f32",
             "__ocml_fmax_f64", Intrinsic::maxnum)
      .Cases("__nv_min", "__nv_llmin", Intrinsic::smin)
      .Cases("__nv_max", "__nv_llmax", Intrinsic::smax)
      .Cases("__nv_umin", "__nv_ullmin", Intrinsic::umin)
      .Cases("__nv_umax", "__nv_ullmax", Intrinsic::umax)
      .Default(Intrinsic::not_intrinsic);
}

static Value *stripExtensions(Value *V) {
  while (isa<ZExtInst, SExtInst, FPExtInst>(V))
    V = cast<CastInst>(V)->getOperand(0);
  return V;
}

bool gpu::isSameValue(const Value *A, const Value *B, unsigned Depth) {
  constexpr unsigned MaxDepth = 12;
  if (A == B)
    return true;
  const auto *First = dyn_cast<Instruction>(A);
  const auto *Second = dyn_cast<Instruction>(B);
  return First && Second && Depth != MaxDepth &&
         isa<GetElementPtrInst, CastInst, BinaryOperator>(First) &&
         First->isSameOperationAs(Second) &&
         std::equal(First->value_op_begin(), First->value_op_end(),
                    Second->value_op_begin(),
                    [&](const Value *X, const Value *Y) {
                      return isSameValue(X, Y, Depth + 1);
                    });
}

/// Whether \p V is the truth value that \p Op never changes again.
static bool isFinalValue(Value *V, Combiner Op, NumberKind Kind) {
  return Kind == NumberKind::Boolean &&
         (Op == Combiner::And ? match(V, m_Zero())
                              : Op == Combiner::Or && match(V, m_One()));
}

namespace {

/// Checks what becomes of the value of one load.
class UpdateMatcher {
public:
  UpdateMatcher(LoadInst &Old, const gpu::ListItem &Item,
                const ArrayAccesses &Accesses, const DominatorTree &DT,
                ArrayUpdates &Result)
      : Old(Old), ElementTy(Item.NumberType), Op(Item.Description.Combiner),
        Kind(Item.Description.Element), Accesses(Accesses), DT(DT),
        Result(Result) {}

  /// \returns an instruction that is no part of an update, if there is one.
  Instruction *run() {
    if (Old.getType() != ElementTy)
      return &Old;
    Carriers.insert(&Old);
    for (size_t Next = 0; Next != Carriers.size(); ++Next)
      for (Use &U : Carriers[Next]->uses())
        if (!visit(U))
          return cast<Instruction>(U.getUser());
    for (Instruction *Merge : Merges)
      if (!Decided.contains(Merge) && !mergesCarriers(*Merge))
        return Merge;
    (IsGuard ? Result.Guards : Result.OldValues).push_back(&Old);
    return nullptr;
  }

private:
  bool isExtremum() const { return Op == Combiner::Min || Op == Combiner::Max; }

  /// An instruction that is claimed twice has two operands that depend on the
  /// array, as in `h[k] + h[k]`.
  bool claim(Instruction &I) { return Result.Computation.insert(&I); }

  bool carry(Instruction &I) {
    Carriers.insert(&I);
    return claim(I);
  }

  bool visit(Use &U) {
    auto &I = *cast<Instruction>(U.getUser());
    if (auto *Store = dyn_cast<StoreInst>(&I))
      return acceptStore(*Store);
    if (auto *Cast = dyn_cast<CastInst>(&I))
      return keepsValue(*Cast) && carry(I);
    if (isa<PHINode>(I) ||
        (isa<SelectInst>(I) && U.getOperandNo() && !isLogicalStep(I))) {
      if (!Merges.insert(&I) || Decided.contains(&I))
        return true;
      return carry(I);
    }
    if (Kind == NumberKind::Boolean)
      return visitBoolean(U, I);
    if (auto *Compare = dyn_cast<CmpInst>(&I))
      return isExtremum() && visitComparison(*Compare, U.getOperandNo());
    return appliesOperator(I, U.getOperandNo()) && carry(I);
  }

  bool acceptStore(StoreInst &Store) {
    const Instruction *Start = &Old;
    // In `x && e`, the element is not always loaded.
    if (!DT.dominates(&Old, &Store))
      Start = DT.findNearestCommonDominator(Old.getParent(), Store.getParent())
                  ->getTerminator();
    return isSameValue(Store.getPointerOperand(), Old.getPointerOperand()) &&
           Store.getValueOperand()->getType() == ElementTy &&
           !gpu::mayBeWrittenBetween(*Start, Store, Accesses) &&
           Result.Stores.insert(&Store);
  }

  bool keepsValue(const CastInst &Cast) const {
    const unsigned Bits = Cast.getType()->getScalarSizeInBits();
    const bool IsWideEnough = Bits >= ElementTy->getScalarSizeInBits();
    switch (Cast.getOpcode()) {
    case Instruction::FPExt:
    case Instruction::FPTrunc:
      return IsWideEnough;
    case Instruction::Trunc:
      return IsWideEnough || Kind == NumberKind::Boolean;
    case Instruction::ZExt:
      return !isExtremum() || Kind == NumberKind::Unsigned;
    case Instruction::SExt:
      return isExtremum() ? Kind == NumberKind::Signed
                          : Kind != NumberKind::Boolean;
    default:
      return false;
    }
  }

  bool appliesOperator(Instruction &I, unsigned Position) const {
    switch (I.getOpcode()) {
    case Instruction::Add:
    case Instruction::FAdd:
      return Op == Combiner::Add;
    case Instruction::Sub:
    case Instruction::FSub:
      return Op == Combiner::Add && Position == 0;
    case Instruction::And:
      return Op == Combiner::And;
    case Instruction::Or:
      return Op == Combiner::Or;
    case Instruction::Xor:
      return Op == Combiner::Xor;
    case Instruction::Call:
      return appliesOperator(cast<CallInst>(I), Position);
    default:
      return false;
    }
  }

  bool appliesOperator(CallInst &Call, unsigned Position) const {
    auto Is = [&](Combiner Which, CmpInst::Predicate Order) {
      return Op == Which &&
             comparesElements(Order, Call.getArgOperand(Position),
                              Call.getArgOperand(!Position));
    };
    switch (getOperation(Call)) {
    case Intrinsic::fma:
    case Intrinsic::fmuladd:
      return Op == Combiner::Add && Position == 2;
    case Intrinsic::minnum:
      return Op == Combiner::Min;
    case Intrinsic::maxnum:
      return Op == Combiner::Max;
    case Intrinsic::smin:
      return Is(Combiner::Min, CmpInst::ICMP_SLT);
    case Intrinsic::smax:
      return Is(Combiner::Max, CmpInst::ICMP_SGT);
    case Intrinsic::umin:
      return Is(Combiner::Min, CmpInst::ICMP_ULT);
    case Intrinsic::umax:
      return Is(Combiner::Max, CmpInst::ICMP_UGT);
    default:
      return false;
    }
  }

  /// Whether every value that \p Merge chooses from is a carrier, or one that
  /// the operator never changes again.
  bool mergesCarriers(Instruction &Merge) const {
    return all_of(drop_begin(Merge.operands(), isa<SelectInst>(Merge)),
                  [&](Value *Input) {
                    return Carriers.contains(dyn_cast<Instruction>(Input)) ||
                           isFinalValue(Input, Op, Kind);
                  });
  }

  // Minimum and maximum

  /// Whether \p Order ranks \p Operand and \p Carrier as it would elements. An
  /// integer that is too large for an element would be cut off after it has
  /// won.
  bool comparesElements(CmpInst::Predicate Order, Value *Carrier,
                        Value *Operand) const {
    if (Kind == NumberKind::Floating)
      return true;
    const bool IsSigned = Kind == NumberKind::Signed;
    if (Carrier->getType() == ElementTy)
      return CmpInst::isSigned(Order) == IsSigned;
    const DataLayout &DL = Old.getDataLayout();
    const unsigned Bits = ElementTy->getScalarSizeInBits();
    if (IsSigned)
      return CmpInst::isSigned(Order) &&
             ComputeMaxSignificantBits(Operand, DL) <= Bits;
    return computeKnownBits(Operand, DL).countMaxActiveBits() <= Bits;
  }

  /// Whether \p V is \p Operand, or the element that it would be stored as.
  bool isOperand(Value *V, Value *Operand) const {
    if (auto *Known = dyn_cast<Constant>(Operand);
        Known && V->getType() == ElementTy && Known->getType() != ElementTy)
      return V == ConstantFoldCastInstruction(Kind == NumberKind::Floating
                                                  ? Instruction::FPTrunc
                                                  : Instruction::Trunc,
                                              Known, ElementTy);
    if (isa<TruncInst, FPTruncInst>(V) &&
        cast<CastInst>(V)->getOperand(0) == Operand &&
        V->getType() == ElementTy)
      return true;
    return V == Operand || (isa<ZExtInst, SExtInst, FPExtInst>(Operand) &&
                            cast<CastInst>(Operand)->getOperand(0) == V);
  }

  bool visitComparison(CmpInst &Compare, unsigned Position) {
    Value *Carrier = Compare.getOperand(Position);
    Value *Operand = Compare.getOperand(!Position);
    // As `Operand Order Carrier`.
    const CmpInst::Predicate Order =
        Position ? Compare.getPredicate() : Compare.getSwappedPredicate();
    const StringRef Name = CmpInst::getPredicateName(Order);
    const bool IsGreater = Name.ends_with("gt") || Name.ends_with("ge");
    if (!(IsGreater || Name.ends_with("lt") || Name.ends_with("le")) ||
        !comparesElements(Order, Carrier, Operand) || !claim(Compare))
      return false;
    return visitChoices(Compare, IsGreater == (Op == Combiner::Max), Carrier,
                        Operand);
  }

  /// \p Operand beats \p Carrier if \p Condition has the value \p Wins.
  bool visitChoices(Instruction &Condition, bool Wins, Value *Carrier,
                    Value *Operand) {
    return all_of(Condition.users(), [&](User *U) {
      auto &I = *cast<Instruction>(U);
      if (auto *Branch = dyn_cast<BranchInst>(&I))
        return guardsUpdate(*Branch, Wins, Operand);
      if (Wins && match(&I, m_LogicalAnd()))
        return claim(I) && visitChoices(I, Wins, Carrier, Operand);
      auto *Choice = dyn_cast<SelectInst>(&I);
      if (!Choice || Choice->getCondition() != &Condition)
        return false;
      Value *Loser = Wins ? Choice->getFalseValue() : Choice->getTrueValue();
      Value *Winner = Wins ? Choice->getTrueValue() : Choice->getFalseValue();
      if (stripExtensions(Loser) != stripExtensions(Carrier) ||
          !isOperand(Winner, Operand))
        return false;
      Decided.insert(Choice);
      return Merges.contains(Choice) || carry(*Choice);
    });
  }

  // Booleans

  bool isLogicalStep(Instruction &I) const {
    return Kind == NumberKind::Boolean &&
           (Op == Combiner::And
                ? match(&I, m_LogicalAnd())
                : Op == Combiner::Or && match(&I, m_LogicalOr()));
  }

  bool visitBoolean(Use &U, Instruction &I) {
    if (auto *Branch = dyn_cast<BranchInst>(&I))
      return Op != Combiner::Xor &&
             guardsUpdate(*Branch, Op == Combiner::And, nullptr);
    if (isLogicalStep(I))
      return carry(I);
    if (!isa<BinaryOperator, ICmpInst>(I))
      return false;
    Value *Operand = I.getOperand(!U.getOperandNo());
    const bool IsTruthValue =
        computeKnownBits(Operand, Old.getDataLayout()).countMaxActiveBits() <=
        1;
    if (auto *Compare = dyn_cast<ICmpInst>(&I))
      return Compare->getPredicate() == CmpInst::ICMP_NE &&
             (match(Operand, m_Zero()) ||
              (Op == Combiner::Xor && IsTruthValue)) &&
             carry(I);
    // `e |= 2` makes an integer that is only a truth value after a comparison.
    const bool IsCompared = all_of(I.users(), IsaPred<ICmpInst>);
    return (IsTruthValue || (Op != Combiner::Xor && IsCompared)) &&
           appliesOperator(I, U.getOperandNo()) && carry(I);
  }

  // Branches

  /// Whether \p Branch only skips the rest of an update unless its condition is
  /// \p Enters. That is a store of \p Stored, or for a Boolean the evaluation
  /// of the other operand.
  bool guardsUpdate(BranchInst &Branch, bool Enters, Value *Stored) {
    BasicBlock *First = Branch.getSuccessor(!Enters);
    BasicBlock *Join = Branch.getSuccessor(Enters);
    if (!First->getSinglePredecessor())
      return false;
    SmallVector<BasicBlock *> Blocks;
    DT.getDescendants(First, Blocks);
    for (BasicBlock *Block : Blocks) {
      if (!isa<BranchInst, SwitchInst>(Block->getTerminator()) ||
          any_of(successors(Block), [&](BasicBlock *Next) {
            return Next != Join && !DT.dominates(First, Next);
          }))
        return false;
      for (Instruction &I : Block->instructionsWithoutDebug()) {
        auto *Store = dyn_cast<StoreInst>(&I);
        if (Store ? !Stored || !isOperand(Store->getValueOperand(), Stored) ||
                        !acceptStore(*Store)
                  : I.mayHaveSideEffects())
          return false;
        IsGuard |=
            !Store && !I.isTerminator() && !isSafeToSpeculativelyExecute(&I);
      }
    }

    // Nothing but the update may learn which way the branch went.
    for (PHINode &Phi : Join->phis()) {
      Value *Skipped = Phi.getIncomingValueForBlock(Branch.getParent());
      if (all_of(Phi.blocks(), [&](BasicBlock *From) {
            return !DT.dominates(First, From) ||
                   Phi.getIncomingValueForBlock(From) == Skipped;
          }))
        continue;
      // A path around the branch would store a value of its own.
      if (Stored || !isFinalValue(Skipped, Op, Kind) ||
          any_of(Phi.blocks(),
                 [&](BasicBlock *From) {
                   return !DT.dominates(First, From) &&
                          !isFinalValue(Phi.getIncomingValueForBlock(From), Op,
                                        Kind);
                 }) ||
          !carry(Phi))
        return false;
      Decided.insert(&Phi);
    }
    return true;
  }

  LoadInst &Old;
  Type *ElementTy;
  Combiner Op;
  NumberKind Kind;
  const ArrayAccesses &Accesses;
  const DominatorTree &DT;
  ArrayUpdates &Result;

  SetVector<Instruction *> Carriers;
  /// The phis and selects that choose a carrier, and those among all phis and
  /// selects that are known to be a minimum, a maximum, `&&` or `||`.
  SetVector<Instruction *> Merges;
  SmallPtrSet<Instruction *, 4> Decided;
  bool IsGuard = false;
};

} // namespace

ArrayUpdates gpu::findUpdates(ItemCall &Item, const ArrayAccesses &Accesses) {
  ArrayUpdates Result;
  if (!Accesses.Escapes.empty()) {
    Result.Other = Accesses.Escapes.front();
    return Result;
  }
  const ListItem Described = Item.describe();
  DenseMap<Function *, DominatorTree> Trees;
  for (LoadInst *Load : Accesses.Loads) {
    Function &F = *Load->getFunction();
    const DominatorTree &DT = Trees.try_emplace(&F, F).first->second;
    Result.Other = UpdateMatcher(*Load, Described, Accesses, DT, Result).run();
    if (Result.Other)
      return Result;
  }
  for (StoreInst *Store : Accesses.Stores) {
    Value *New = Store->getValueOperand();
    if (New->getType() == Described.NumberType &&
        isFinalValue(New, Described.Description.Combiner,
                     Described.Description.Element))
      Result.Stores.insert(Store);
    if (!Result.Stores.contains(Store)) {
      Result.Other = Store;
      break;
    }
  }
  return Result;
}

void gpu::makeAtomic(ItemCall &Item, const ArrayUpdates &Updates) {
  assert(!Updates.Other && "Threads could tell that they share the array");
  const ListItem Described = Item.describe();
  // The parts of a sum may overflow where the sum did not.
  for (Instruction *I : Updates.Computation)
    I->dropPoisonGeneratingFlags();
  for (LoadInst *Load : Updates.OldValues) {
    Load->replaceAllUsesWith(getIdentity(Described));
    Load->eraseFromParent();
  }
  for (LoadInst *Load : Updates.Guards) {
    Load->setAtomic(AtomicOrdering::Monotonic);
    Load->setMetadata(BinUpdateName, MDNode::get(Load->getContext(), {}));
  }
  for (StoreInst *Store : Updates.Stores) {
    IRBuilder<> B(Store);
    emitBefore(B, *Store, [&] {
      emitBinUpdate(B, Described.Description, Item.getConstruct()->getScope(),
                    Store->getPointerOperand(), Store->getValueOperand());
    });
    Store->eraseFromParent();
  }
}
