//===- Instrument.cpp - Makes device code report to the checker -----------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instrument.h"
#include "HostCalls.h"
#include "Locations.h"
#include "check/Checker.h"
#include "ir/Conventions.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

/// PTX computes an address anew for each use.
static bool isSameAddress(const Value *X, const Value *Y, unsigned Depth = 4) {
  const auto *First = dyn_cast<Instruction>(X);
  const auto *Second = dyn_cast<Instruction>(Y);
  if (X == Y || !First || !Second || !Depth)
    return X == Y;
  return (isa<CastInst, GetElementPtrInst, BinaryOperator>(First)) &&
         First->isSameOperationAs(Second) &&
         all_of(seq(First->getNumOperands()), [&](unsigned Index) {
           return isSameAddress(First->getOperand(Index),
                                Second->getOperand(Index), Depth - 1);
         });
}

/// Whether the value of \p Load, or some of its bits, only goes back where it
/// came from. A store to a bit-field does that, and so does a variable that the
/// optimizer keeps in a register for a loop that may not assign to it.
static bool isOnlyStoredBack(const LoadInst &Load) {
  SmallSetVector<const Value *, 8> Copies;
  Copies.insert(&Load);
  for (size_t Next = 0; Next != Copies.size(); ++Next) {
    const Value *Copy = Copies[Next];
    for (const User *U : Copy->users()) {
      const auto &I = cast<Instruction>(*U);
      const bool IsMasked = Operator::getOpcode(Copy) == Instruction::And ||
                            Operator::getOpcode(Copy) == Instruction::Or;
      if (isa<PHINode>(I) || (isa<SelectInst>(I) && I.getOperand(0) != Copy) ||
          (I.getOpcode() == Instruction::And &&
           isa<Constant>(I.getOperand(1))) ||
          (I.getOpcode() == Instruction::Or && IsMasked) || isa<CastInst>(I))
        Copies.insert(&I);
      else if (!isa<StoreInst>(I) ||
               !isSameAddress(I.getOperand(1), Load.getPointerOperand()))
        return false;
    }
  }
  return true;
}

namespace {

class Instrumenter {
public:
  explicit Instrumenter(Module &M) : DL(M.getDataLayout()), B(M.getContext()) {
    M.getContext().getSyncScopeNames(ScopeNames);
    for (Function &F : M)
      for (Instruction &I : instructions(F))
        if (auto *Load = dyn_cast<LoadInst>(&I);
            Load && isOnlyStoredBack(*Load))
          StoredBack.insert(Load);
  }

  void instrument(Instruction &I) {
    B.SetInsertPoint(&I);
    if (isa<LoadInst, StoreInst>(I))
      instrumentAccess(I);
    else if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
      instrumentAtomic(
          I, Update->getPointerOperand(), I.getType(),
          Hooks::Reads | Hooks::Writes |
              (Update->getOperation() == AtomicRMWInst::Xchg && I.use_empty()
                   ? Hooks::Discards
                   : 0),
          Update->getOrdering());
    else if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
      instrumentAtomic(
          I, Swap->getPointerOperand(), Swap->getNewValOperand()->getType(),
          Hooks::Reads | Hooks::Writes, Swap->getSuccessOrdering());
    else if (auto *Fence = dyn_cast<FenceInst>(&I))
      instrumentFence(*Fence);
    else if (auto *Call = dyn_cast<CallInst>(&I); Call && !isHostCall(*Call))
      instrumentCall(*Call);
  }

private:
  /// PTX makes a volatile access a relaxed atomic one.
  Scope getScope(const Instruction &I) const {
    if (!I.isAtomic())
      return Scope::Device;
    StringRef Name = ScopeNames[*getAtomicSyncScopeID(&I)];
    Name.consume_back("-one-as");
    return StringSwitch<Scope>(Name)
        .Case("singlethread", Scope::Thread)
        .Case("wavefront", Scope::Warp)
        .Case(TeamScopeName, Scope::Team)
        .Default(Scope::Device);
  }

  uint64_t getSize(Type *Ty) const { return DL.getTypeStoreSize(Ty); }

  void instrumentAccess(Instruction &I) {
    Value *Address = getLoadStorePointerOperand(&I);
    Type *Ty = getLoadStoreType(&I);
    auto *Load = dyn_cast<LoadInst>(&I);
    if (I.isAtomic() || I.isVolatile())
      instrumentAtomic(I, Address, Ty, Load ? Hooks::Reads : Hooks::Writes,
                       Load ? Load->getOrdering()
                            : cast<StoreInst>(I).getOrdering());
    else if (isa<AllocaInst>(Address->stripInBoundsConstantOffsets()))
      return;
    else if (Load)
      callHost(B, Hooks::read, Address, getSize(Ty),
               StoredBack.contains(Load) ? 0 : getSize(Ty->getScalarType()),
               getSite(I));
    else
      callHost(B, Hooks::write, Address, getSize(Ty), getSite(I));
  }

  void instrumentAtomic(Instruction &I, Value *Address, Type *Ty,
                        uint32_t Actions, AtomicOrdering Order) {
    const Site Where = getSite(I);
    callHost(B, Hooks::beforeAtomic, Address, getSize(Ty), Actions, getScope(I),
             Where);
    B.SetInsertPoint(I.getNextNode());
    Value *Done = B.getInt32(Actions);
    Value *Ordering = B.getInt32(static_cast<uint32_t>(Order));
    if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I)) {
      Value *Swapped = B.CreateExtractValue(Swap, 1);
      Done = B.CreateSelect(Swapped, Done, B.getInt32(Hooks::Reads));
      Ordering = B.CreateSelect(
          Swapped, Ordering,
          B.getInt32(static_cast<uint32_t>(Swap->getFailureOrdering())));
    }
    callHost(B, Hooks::afterAtomic, Address, getSize(Ty), Done, Ordering,
             getScope(I), Where);
  }

  /// The acquire goes before the fence and the release after it. On AMDGPU the
  /// lanes of a wave synchronize at the fence, so each lane then releases what
  /// the others have acquired too.
  void instrumentFence(FenceInst &Fence) {
    callHost(B, Hooks::reach, ++LastNumber, getSite(Fence));
    callHost(B, Hooks::acquire, Fence.getOrdering(), getScope(Fence));
    B.SetInsertPoint(Fence.getNextNode());
    callHost(B, Hooks::release, Fence.getOrdering(), getScope(Fence));
  }

  void instrumentCall(CallInst &Call) {
    if (auto *Fill = dyn_cast<MemIntrinsic>(&Call)) {
      const Site Where = getSite(Call);
      if (auto *Copy = dyn_cast<MemTransferInst>(Fill))
        callHost(B, Hooks::read, Copy->getRawSource(), Copy->getLength(),
                 Copy->getLength(), Where);
      callHost(B, Hooks::write, Fill->getRawDest(), Fill->getLength(), Where);
      return;
    }
    if (isa<IntrinsicInst>(Call)) {
      if (Call.isConvergent())
        callHost(B, Hooks::reach, ++LastNumber, getSite(Call));
      return;
    }
    const Site Where = getSite(Call);
    for (const unsigned Index : seq(Call.arg_size()))
      if (Type *Copied = Call.getParamByValType(Index))
        callHost(B, Hooks::read, Call.getOperand(Index), getSize(Copied),
                 getSize(Copied), Where);
    if (Call.isIndirectCall())
      callHost(B, Hooks::callIndirectly, Call.getCalledOperand(), Where);
    callHost(B, Hooks::enter, ++LastNumber, Where);
    Call.setTailCallKind(CallInst::TCK_None);
    B.SetInsertPoint(Call.getNextNode());
    callHost(B, Hooks::leave);
  }

  const DataLayout &DL;
  IRBuilder<> B;
  SmallVector<StringRef> ScopeNames;
  DenseSet<const LoadInst *> StoredBack;
  uint32_t LastNumber = 0;
};

} // namespace

void omp::target::vgpu::instrument(Module &M) {
  // This looks at the uses of loads, to which trackTaints adds.
  Instrumenter Emitter(M);
  trackTaints(M);
  for (Function &F : M)
    for (Instruction *I :
         SmallVector<Instruction *>(make_pointer_range(instructions(F))))
      Emitter.instrument(*I);
}
