//===- OpenMPSumChecks.cpp - Sums that cannot be repeated -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMPSumChecks.h"
#include "OpenMPArrayUpdates.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

void SumChecker::refuse(const Instruction &Where, const Twine &Reason) {
  if (std::exchange(HasReported, true))
    return;
  // Name a line in the file of the clause, and not one of an inlined header.
  const DILocation *Clause = Item.getDebugLoc();
  const DILocation *Line = Where.getDebugLoc();
  while (Line && Clause &&
         (!Line->getLine() || Line->getFilename() != Clause->getFilename()))
    Line = Line->getInlinedAt();
  const StringRef Name = Item.describe().Name;
  const std::string Text =
      ("the sum" + (Name.empty() ? "" : " '" + Name + "'") +
       " cannot be reproducible: " + Reason)
          .str();
  Item.getContext().diagnose(DiagnosticInfoUnsupported(
      *Where.getFunction(), Text, DebugLoc(Line ? Line : Clause)));
}

/// Whether a thread can leave the function without ending \p Construct.
static bool mayBeCancelled(BeginCall &Construct) {
  const SmallVector<EndCall *, 2> Ends = Construct.getParts<EndCall>();
  SmallSetVector<const BasicBlock *, 16> Reached;
  Reached.insert(Construct.getParent());
  for (size_t Next = 0; Next != Reached.size(); ++Next) {
    const BasicBlock *Block = Reached[Next];
    if (any_of(Ends, [&](EndCall *End) { return End->getParent() == Block; }))
      continue;
    if (isa<ReturnInst>(Block->getTerminator()))
      return true;
    Reached.insert(succ_begin(Block), succ_end(Block));
  }
  return false;
}

static StringRef explainEscape(const Instruction &I) {
  if (I.isAtomic() || I.isVolatile())
    return "it is accessed atomically, or is volatile; give each construct "
           "around this line the same reduction";
  if (isa<MemIntrinsic>(I))
    return "it is copied or set as a whole; only add to its elements";
  if (isCallOf(&I, OMPRTL___tgt_target_kernel))
    return "a target region inside uses it; give that a variable of its own, "
           "and add that to the sum";
  if (isa<CallBase>(I))
    return "it is passed to code that cannot be inlined here; define the "
           "function in this file, or have it return the term";
  return "its address is kept, or mixed with others; update it by its name";
}

void SumChecker::checkCode(const ArrayAccesses &Accesses) {
  if (mayBeCancelled(*Item.getConstruct()))
    refuse(Item, "its construct can be cancelled");
  if (!Accesses.Escapes.empty())
    refuse(*Accesses.Escapes.front(), explainEscape(*Accesses.Escapes.front()));
  for (const StoreInst *Store : Accesses.Stores)
    checkArithmetic(*Store);
}

void SumChecker::checkArithmetic(const StoreInst &Store) {
  const Function &F = *Store.getFunction();
  // These hold for the accumulator's own arithmetic too.
  bool IsFast = any_of(
      std::array{"unsafe-fp-math", "no-infs-fp-math", "no-nans-fp-math"},
      [&](StringRef Name) { return F.getFnAttribute(Name).getValueAsBool(); });
  bool Flushes = false;
  SmallSetVector<const Value *, 16> Sources;
  Sources.insert(Store.getValueOperand());
  for (size_t Next = 0; Next != Sources.size(); ++Next) {
    const auto *I = dyn_cast<Instruction>(Sources[Next]);
    if (!I)
      continue;
    Sources.insert(I->value_op_begin(), I->value_op_end());
    IsFast |= isa<FPMathOperator>(I) && I->getFastMathFlags().any();
    Flushes |= I->getType()->isFloatingPointTy() &&
               F.getDenormalMode(I->getType()->getFltSemantics()) !=
                   DenormalMode::getIEEE();
  }
  if (IsFast)
    refuse(Store, "-ffast-math, or a part of it, lets each target compute its "
                  "terms differently; compile with -fno-fast-math");
  else if (Flushes)
    refuse(Store, "subnormal numbers are flushed to zero; compile with "
                  "-fdenormal-fp-math=ieee");
}

void SumChecker::refuseStore(const StoreInst &Store) {
  refuse(Store, "this assignment does not just add terms to it; write "
                "'s = s + term', with no copy of the partial sum");
}

/// A vendor's fma has no attributes until its library is linked in.
static bool hasEffect(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallInst>(&I))
    if (isa<ConstrainedFPIntrinsic>(Call) ||
        getOperation(*Call) == Intrinsic::fma)
      return false;
  return I.isTerminator() || I.mayHaveSideEffects();
}

void SumChecker::checkUnused(const LoadInst &Load) {
  SmallSetVector<const Instruction *, 16> Dependent;
  Dependent.insert(&Load);
  for (size_t Next = 0; Next != Dependent.size(); ++Next) {
    const Instruction *I = Dependent[Next];
    if (hasEffect(*I))
      return refuse(*I, "this line uses the partial sum, which depends on the "
                        "order of the terms; only add to it");
    for (const User *U : I->users())
      Dependent.insert(cast<Instruction>(U));
  }
}
