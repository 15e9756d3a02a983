//===- Taints.cpp - Follows values from inactive lanes --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each value that may come from a shuffle gets a second one beside it, its
// taint: see Shuffles.h. A result has the taints of the operands that it
// depends on. A select depends only on the side that it takes, and `0 & X` not
// on X, since that is how compilers drop a value without a branch.
//
//===----------------------------------------------------------------------===//

#include "HostCalls.h"
#include "Instrument.h"
#include "Locations.h"
#include "check/Checker.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

/// If \p Callee reads from another lane, the operand that it reads.
static std::optional<unsigned> getShuffledOperand(const Function *Callee) {
  if (!Callee)
    return std::nullopt;
  switch (Callee->getIntrinsicID()) {
  case Intrinsic::amdgcn_readlane:
  case Intrinsic::amdgcn_readfirstlane:
    return 0;
  case Intrinsic::amdgcn_ds_bpermute:
  case Intrinsic::amdgcn_update_dpp:
    return 1;
  default:
    if (Callee->getName().starts_with("llvm.nvvm.shfl.sync."))
      return 1;
    return std::nullopt;
  }
}

static bool callsDeviceCode(const CallInst &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Call.isIndirectCall() || (Callee && !Callee->isDeclaration());
}

namespace {

class TaintTracker {
public:
  explicit TaintTracker(Function &F)
      : F(F), B(F.getContext()), IsKernel(F.hasFnAttribute("kernel")),
        MaySeeStack(!IsKernel || any_of(instructions(F), IsaPred<AllocaInst>)) {
  }

  void run() {
    findSuspects();
    SmallVector<Instruction *> Original;
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
      append_range(Original, make_pointer_range(*Block));

    B.SetInsertPoint(F.getEntryBlock().begin());
    for (Argument &Parameter : F.args())
      if (Suspects.contains(&Parameter))
        Taints[&Parameter] =
            callHost(B, Hooks::takeTaint, Parameter.getArgNo());
    for (Instruction *I : Original) {
      B.SetInsertPoint(I);
      if (Value *Taint = track(*I))
        Taints[I] = Taint;
    }
    for (Instruction *I : Original)
      if (auto *Phi = dyn_cast<PHINode>(I); Phi && Suspects.contains(Phi))
        for (auto [Incoming, Block] :
             zip(Phi->incoming_values(), Phi->blocks()))
          cast<PHINode>(get(Phi))->addIncoming(get(Incoming), Block);
  }

private:
  /// Find the values that may be tainted.
  void findSuspects() {
    if (!IsKernel)
      for (Argument &Parameter : F.args())
        Suspects.insert(&Parameter);
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallInst>(&I);
      if (Call ? callsDeviceCode(*Call) ||
                     getShuffledOperand(Call->getCalledFunction())
               : isa<LoadInst>(I) && MaySeeStack)
        Suspects.insert(&I);
    }
    for (size_t Next = 0; Next != Suspects.size(); ++Next)
      Suspects.insert(Suspects[Next]->user_begin(), Suspects[Next]->user_end());
  }

  Value *get(Value *V) {
    Value *Taint = Taints.lookup(V);
    return Taint ? Taint : B.getInt32(0);
  }

  static bool isClean(Value *Taint) { return isa<Constant>(Taint); }

  Value *combine(Value *X, Value *Y) {
    if (isClean(X) || isClean(Y))
      return isClean(X) ? Y : X;
    return B.CreateBinaryIntrinsic(Intrinsic::umax, X, Y);
  }

  Value *combineOperands(Instruction &I) {
    Value *Taint = B.getInt32(0);
    for (Value *Operand : I.operand_values())
      Taint = combine(Taint, get(Operand));
    return Taint;
  }

  void use(Instruction &I, Value *Taint) {
    if (!isClean(Taint))
      callHost(B, Hooks::useTaint, Taint, getSite(I));
  }

  /// The taint of the operand \p X of \p I, or none if the other operand, \p
  /// Other, is untainted and decides the result alone, as in `X & 0`.
  Value *getUnlessAbsorbed(BinaryOperator &I, Value *X, Value *Other) {
    Constant *Absorber =
        ConstantExpr::getBinOpAbsorber(I.getOpcode(), I.getType());
    if (!Absorber || !I.getType()->isIntegerTy() || isClean(get(X)))
      return get(X);
    Value *Absorbs = B.CreateLogicalAnd(B.CreateIsNull(get(Other)),
                                        B.CreateICmpEQ(Other, Absorber));
    return B.CreateSelect(Absorbs, B.getInt32(0), get(X));
  }

  Value *trackCall(CallInst &Call) {
    const auto Shuffled = getShuffledOperand(Call.getCalledFunction());
    if (Shuffled || callsDeviceCode(Call)) {
      use(Call, get(Call.getCalledOperand()));
      for (auto [Index, Argument] : enumerate(Call.args()))
        if (Shuffled && Index != *Shuffled)
          use(Call, get(Argument));
        else if (!isClean(get(Argument)))
          callHost(B, Hooks::passTaint, Shuffled ? 0 : Index, get(Argument));
      Call.setTailCallKind(CallInst::TCK_None);
      B.SetInsertPoint(Call.getNextNode());
      return Call.getType()->isVoidTy() ? nullptr
                                        : callHost(B, Hooks::takeTaint, 0);
    }
    if (auto *Fill = dyn_cast<MemSetInst>(&Call)) {
      trackStore(Call, Fill->getRawDest(), Fill->getLength(), Fill->getValue());
      return nullptr;
    }
    if (auto *Copy = dyn_cast<MemTransferInst>(&Call); Copy && MaySeeStack)
      callHost(B, Hooks::copyTaint, Copy->getRawDest(), Copy->getRawSource(),
               Copy->getLength(), getSite(Call));
    if (!Call.isConvergent() && Call.doesNotAccessMemory())
      return combineOperands(Call);
    if (!isAssumeLikeIntrinsic(&Call))
      use(Call, combineOperands(Call));
    return nullptr;
  }

  void trackStore(Instruction &I, Value *Address, Value *Size, Value *Stored) {
    use(I, combine(get(Address), get(Size)));
    if (MaySeeStack)
      callHost(B, Hooks::storeTaint, Address, Size, get(Stored), getSite(I));
    else
      use(I, get(Stored));
  }

  Value *getSize(Instruction &I) {
    return B.getInt64(I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I)));
  }

  /// Return the taint of \p I, or null if it has none.
  Value *track(Instruction &I) {
    if (auto *Call = dyn_cast<CallInst>(&I))
      return isHostCall(*Call) ? nullptr : trackCall(*Call);
    if (auto *Store = dyn_cast<StoreInst>(&I)) {
      trackStore(I, Store->getPointerOperand(), getSize(I),
                 Store->getValueOperand());
      return nullptr;
    }
    if (!Suspects.contains(&I))
      return nullptr;

    if (isa<PHINode>(I))
      return B.CreatePHI(B.getInt32Ty(), I.getNumOperands());
    if (isa<LoadInst>(I)) {
      use(I, get(I.getOperand(0)));
      return MaySeeStack
                 ? callHost(B, Hooks::loadTaint, I.getOperand(0), getSize(I))
                 : nullptr;
    }
    if (isa<ReturnInst>(I)) {
      callHost(B, Hooks::passTaint, 0, get(I.getOperand(0)));
      return nullptr;
    }
    if (I.isTerminator() || I.mayWriteToMemory()) {
      use(I, combineOperands(I));
      return nullptr;
    }
    if (isa<SelectInst>(I) && !I.getOperand(0)->getType()->isVectorTy())
      return combine(get(I.getOperand(0)),
                     B.CreateSelect(I.getOperand(0), get(I.getOperand(1)),
                                    get(I.getOperand(2))));
    if (auto *Binary = dyn_cast<BinaryOperator>(&I))
      return combine(
          getUnlessAbsorbed(*Binary, I.getOperand(0), I.getOperand(1)),
          getUnlessAbsorbed(*Binary, I.getOperand(1), I.getOperand(0)));
    // The second result of a shuffle says whether the source was in range.
    if (auto *Member = dyn_cast<ExtractValueInst>(&I))
      if (auto *Call = dyn_cast<CallInst>(I.getOperand(0));
          Call && getShuffledOperand(Call->getCalledFunction()) &&
          Member->getIndices().front() == 1)
        return nullptr;
    return combineOperands(I);
  }

  Function &F;
  IRBuilder<> B;
  const bool IsKernel;
  const bool MaySeeStack;
  SetVector<Value *> Suspects;
  DenseMap<Value *, Value *> Taints;
};

} // namespace

void omp::target::vgpu::trackTaints(Module &M) {
  if (none_of(M,
              [](Function &F) { return getShuffledOperand(&F).has_value(); }))
    return;
  for (Function &F : M)
    if (!F.isDeclaration())
      TaintTracker(F).run();
}
