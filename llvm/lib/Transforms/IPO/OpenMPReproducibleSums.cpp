//===- OpenMPReproducibleSums.cpp - Sums in any order ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A front end emits the body of a reproducible sum as it does any other, on a
// private copy of numbers. This pass, for a GPU and for a host alike:
//
//  1. Takes all fused multiply-adds apart that the source did not ask for. One
//     target has them and another not, and a term may come from anywhere in the
//     module, through calls and through memory.
//  2. Finds the accesses to each copy, and the nest of constructs that reduce
//     into it. The planner picks one kind of accumulator for a nest.
//  3. Replaces each store by the terms that it adds. That leaves the loads
//     without a use, or else the code reads a partial sum, which is an error.
//  4. Stretches the copy, so that an accumulator stands where each number did.
//     Every offset from one of its addresses is multiplied by the ratio of
//     their sizes, and every distance between two divided. So an address is
//     still just an address, in whatever variable, descriptor or fork it
//     travels.
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/IPO/OpenMPReproducibleSums.h"
#include "OpenMPExposeAccesses.h"
#include "OpenMPSumChecks.h"
#include "OpenMPSumTerms.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Frontend/OpenMP/OMPAccumulators.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

#define DEBUG_TYPE "openmp-reproducible-sums"

STATISTIC(NumSums, "Number of items that got accumulators");
STATISTIC(NumTerms, "Number of places where a term is added");

static void forbidContraction(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isa<FPMathOperator>(I))
      continue;
    I.setHasAllowContract(false);
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (!Call || !is_contained({Intrinsic::fmuladd,
                                Intrinsic::experimental_constrained_fmuladd},
                               Call->getIntrinsicID()))
      continue;
    IRBuilder<> B(&I);
    B.setIsFPConstrained(isa<ConstrainedFPIntrinsic>(I));
    B.setFastMathFlags(I.getFastMathFlags());
    I.replaceAllUsesWith(B.CreateFAdd(
        B.CreateFMul(I.getOperand(0), I.getOperand(1)), I.getOperand(2)));
    I.eraseFromParent();
  }
}

namespace {

/// One item, from the search for its accesses to their replacement.
class SumRewriter {
public:
  explicit SumRewriter(ItemCall &Item)
      : Item(Item), Accesses(findAccesses(Item)), Checker(Item),
        DL(Item.getDataLayout()), NumberTy(Item.describe().NumberType),
        NumberSize(DL.getTypeAllocSize(NumberTy)) {}

  const SetVector<ItemCall *> &getInnerItems() const {
    return Accesses.InnerItems;
  }

  void giveAccumulators(SumForm Form, bool IsInner,
                        FunctionAnalysisManager &FAM) {
    Checker.checkCode(Accesses);
    Item.setAccumulators(Form, IsInner);
    // That was an error. The accesses may belong to another item too.
    if (!Accesses.Escapes.empty())
      return;
    const uint64_t Ratio = Item.describe().Description.ElementSize / NumberSize;
    Module &M = *Item.getModule();
    replaceUpdates(Form == SumForm::Own ? sums::getAddTerm(M)
                                        : sums::getAddTermToShared(M),
                   Ratio, FAM);
    stretch(Ratio);
    // A debugger would take an accumulator's bytes for numbers.
    replaceDbgUsesWithUndef(&Item);
    ++NumSums;
  }

private:
  void replaceUpdates(Function *AddTerm, uint64_t Ratio,
                      FunctionAnalysisManager &FAM) {
    for (StoreInst *Store : Accesses.Stores) {
      const uint64_t Size =
          DL.getTypeStoreSize(Store->getValueOperand()->getType());
      for (uint64_t Offset = 0; Offset < Size; Offset += NumberSize) {
        const std::optional<SumTerms> Terms =
            emitTerms(*Store, Offset, NumberTy, Accesses);
        if (!Terms) {
          Checker.refuseStore(*Store);
          break;
        }
        IRBuilder<> B(Store);
        B.setIsFPConstrained(
            Store->getFunction()->hasFnAttribute(Attribute::StrictFP));
        Value *Accumulator = B.CreatePtrAdd(
            B.CreateAddrSpaceCast(Store->getPointerOperand(), B.getPtrTy()),
            B.getInt64(Offset * Ratio));
        for (Value *Term : *Terms)
          B.CreateCall(AddTerm, {Accumulator, Term});
        NumTerms += Terms->size();
      }
    }
    for (StoreInst *Store : Accesses.Stores) {
      dropSimdHints(*Store->getParent(), FAM);
      Store->eraseFromParent();
    }
    for (LoadInst *Load : Accesses.Loads) {
      Checker.checkUnused(*Load);
      Load->replaceAllUsesWith(Constant::getNullValue(Load->getType()));
      Load->eraseFromParent();
    }
  }

  /// An accumulator takes one term after the other, so a `simd` loop around
  /// \p Block would get a warning that it was not vectorized.
  static void dropSimdHints(BasicBlock &Block, FunctionAnalysisManager &FAM) {
    for (Loop *L =
             FAM.getResult<LoopAnalysis>(*Block.getParent()).getLoopFor(&Block);
         L; L = L->getParentLoop())
      if (MDNode *Hints = L->getLoopID())
        L->setLoopID(makePostTransformationMetadata(
            Block.getContext(), Hints, {"llvm.loop.vectorize."}, {}));
  }

  void stretch(uint64_t Ratio) {
    for (GetElementPtrInst *Address : Accesses.Offsets) {
      IRBuilder<> B(Address);
      Value *Offset = emitGEPOffset(&B, DL, Address, /*NoAssumptions=*/true);
      Address->replaceAllUsesWith(B.CreatePtrAdd(
          Address->getPointerOperand(),
          B.CreateMul(Offset, ConstantInt::get(Offset->getType(), Ratio))));
      Address->eraseFromParent();
    }
    for (Instruction *Distance : Accesses.Distances) {
      IRBuilder<> B(Distance);
      Value *Stretched = B.Insert(Distance->clone());
      Distance->replaceAllUsesWith(B.CreateExactSDiv(
          Stretched, ConstantInt::get(Distance->getType(), Ratio)));
      Distance->eraseFromParent();
    }
  }

  ItemCall &Item;
  ArrayAccesses Accesses;
  SumChecker Checker;
  const DataLayout &DL;
  Type *NumberTy;
  uint64_t NumberSize;
};

} // namespace

/// Give accumulators to \p Outermost and to the items that reduce into it.
static void runOnNest(ItemCall &Outermost, FunctionAnalysisManager &FAM) {
  SmallSetVector<ItemCall *, 4> Items;
  Items.insert(&Outermost);
  SmallVector<SumRewriter, 2> Sums;
  SmallVector<ItemDescription> Descriptions;
  for (size_t Next = 0; Next != Items.size(); ++Next) {
    Descriptions.push_back(Items[Next]->describe().Description);
    for (ItemCall *Inner : Sums.emplace_back(*Items[Next]).getInnerItems())
      if (isWanted(*Inner, Wanted::Sums))
        Items.insert(Inner);
  }
  const SumForm Form = planSum(Descriptions, isGPU(*Outermost.getModule()));
  for (auto [Index, One] : enumerate(Sums))
    One.giveAccumulators(Form, /*IsInner=*/Index != 0, FAM);
}

PreservedAnalyses OpenMPReproducibleSumsPass::run(Module &M,
                                                  ModuleAnalysisManager &AM) {
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M)
    forbidContraction(F);
  exposeAccesses(M, FAM, Wanted::Sums);

  // A list of uses has the latest first.
  const SmallVector<ItemCall *> Items(reverse(getWantedItems(M, Wanted::Sums)));
  SmallPtrSet<ItemCall *, 8> Inner;
  for (ItemCall *Item : Items)
    for (ItemCall *Other : findAccesses(*Item).InnerItems)
      Inner.insert(Other);
  for (ItemCall *Item : Items)
    if (!Inner.contains(Item))
      runOnNest(*Item, FAM);

  if (isGPU(M))
    return PreservedAnalyses::none();
  for (BeginCall *Construct : getCalls<BeginCall>(M))
    lowerConstructForHost(*Construct);
  for (const StringRef Name :
       {BeginCall::getCalleeName(), ItemCall::getCalleeName(),
        EndCall::getCalleeName()})
    if (Function *Callee = M.getFunction(Name))
      Callee->eraseFromParent();
  return PreservedAnalyses::none();
}
