//===- OpenMPSerialCode.cpp - Serial code on all threads ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// All threads of a team take the same path through its serial code, as long as
// each load gives them all the same value. So a barrier must separate a load
// from any write of the team, before it or after it, and a region's writes from
// everything. No alias analysis is asked: any two accesses may conflict, unless
// one is to the thread's own memory.
//
//===----------------------------------------------------------------------===//

#include "OpenMPSerialCode.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

/// Whether \p Call accesses no memory that the program can name.
static bool hasNoEffect(const CallBase &Call) {
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call))
    if (Intrinsic->isAssumeLikeIntrinsic() ||
        is_contained(
            {Intrinsic::stacksave, Intrinsic::stackrestore, Intrinsic::trap},
            Intrinsic->getIntrinsicID()))
      return true;
  // The vendors' math functions are only declared here, and with no attributes.
  const Function *Callee = Call.getCalledFunction();
  const StringRef Name = Callee ? Callee->getName() : "";
  if (Name.starts_with("__nv_") || Name.starts_with("__ocml_"))
    return none_of(Call.args(), [](const Value *Argument) {
      return Argument->getType()->isPointerTy();
    });
  return Call.doesNotAccessMemory() ||
         isa<NoteCall, BeginCall, EndCall>(&Call) ||
         isCallOf(&Call, OMPRTL___kmpc_target_init) ||
         isCallOf(&Call, OMPRTL___kmpc_target_deinit) ||
         Name == getName(Primitive::BlockBarrier);
}

StringRef gpu::findReasonToFork(const Instruction &I, bool IsGeneric) {
  if (const auto *Construct = dyn_cast<BeginCall>(&I))
    return spansTeams(Construct->getScope())
               ? ""
               : "has a reduction outside its parallel regions";
  if (const auto *Call = dyn_cast<CallBase>(&I)) {
    const Function *Callee = Call->getCalledFunction();
    const bool KnowsItsThread = !Callee || Callee->isTargetIntrinsic();
    return isa<ItemCall, MemIntrinsic>(Call) ||
                   (hasNoEffect(*Call) && !KnowsItsThread)
               ? ""
               : "has a call that only one thread may make; define the "
                 "function in this file, or move it into a parallel region";
  }
  if (const auto *Variable = dyn_cast<AllocaInst>(&I))
    return Variable->isStaticAlloca() ? "" : "has an array of no constant size";
  const bool IsUpdate = isa<StoreInst, AtomicRMWInst>(I) && I.use_empty();
  return IsGeneric && (I.isAtomic() || I.isVolatile()) && !IsUpdate
             ? "has an atomic or volatile read outside its parallel regions"
             : "";
}

namespace {

/// A set of the kinds of access to memory that threads share.
using Accesses = unsigned;
enum : Accesses { Read = 1, GuardedWrite = 2, RegionWrite = 4 };

class Guards {
public:
  Guards(FlatKernel &Kernel, const TeamVariables &Variables)
      : Kernel(Kernel), Variables(Variables) {}

  void run() {
    for (Instruction *I : Kernel.find<Instruction>())
      if (!Kernel.isInRegion(*I))
        if (const Accesses Own = describe(*I, GuardedWrite))
          Events[I] = Own;
    for (const FlatKernel::Region &R : Kernel.Regions) {
      Accesses &Own = Events[&R.Entry->front()] = Read;
      for (const BasicBlock *Block : Kernel.getBlocks(R))
        for (const Instruction &I : *Block)
          Own |= describe(I, RegionWrite);
    }
    findBarriers();

    for (auto [I, Own] : Events) {
      IRBuilder<> B(I);
      if (NeedBarrier.contains(I))
        emitPrimitive(B, Primitive::BlockBarrier);
      if (Own & GuardedWrite)
        guard(*I);
    }
  }

private:
  static void guard(Instruction &Write) {
    IRBuilder<> B(&Write);
    Instruction *Then = SplitBlockAndInsertIfThen(
        B.CreateIsNull(emitPrimitive(B, Primitive::ThreadId)), &Write,
        /*Unreachable=*/false);
    // Keep the place where thread 0 meets the others again. If a guard at the
    // end of a loop merged with one before it, the others would get a back edge
    // of their own, and an AMD wave would take that for ever without thread 0.
    B.SetInsertPoint(&Write);
    B.CreateIntrinsic(Intrinsic::sideeffect, {}, {})->setConvergent();
    Write.moveBefore(Then);
  }

  /// \p Write is the kind of the writes where \p I is.
  Accesses describe(const Instruction &I, Accesses Write) const {
    auto Unless = [&](const Value *Address, Accesses Kind) -> Accesses {
      return Variables.isOwn(Address) ? 0 : Kind;
    };
    if (const auto *Load = dyn_cast<LoadInst>(&I))
      return Unless(Load->getPointerOperand(), Read);
    if (const auto *Store = dyn_cast<StoreInst>(&I))
      return Unless(Store->getPointerOperand(), Write);
    if (const auto *Bulk = dyn_cast<MemIntrinsic>(&I)) {
      const auto *Copy = dyn_cast<MemTransferInst>(Bulk);
      return Unless(Bulk->getDest(), Write) |
             (Copy ? Unless(Copy->getSource(), Read) : 0);
    }
    if (const auto *Item = dyn_cast<ItemCall>(&I))
      return Write == RegionWrite ? Unless(Item->getOriginalUse(), Write) : 0;
    if (const auto *Call = dyn_cast<CallBase>(&I); Call && hasNoEffect(*Call))
      return 0;
    return I.mayWriteToMemory() ? Write : 0;
  }

  static bool conflict(Accesses Earlier, Accesses Later) {
    const Accesses Both = Earlier | Later;
    return Earlier && Both != Read && Both != GuardedWrite;
  }

  /// Follow what may have been accessed since the last barrier.
  void findBarriers() {
    DenseMap<const BasicBlock *, Accesses> AtEntry;
    SetVector<BasicBlock *> Work;
    for (BasicBlock &Block : reverse(Kernel.F))
      Work.insert(&Block);
    while (!Work.empty()) {
      BasicBlock *Block = Work.pop_back_val();
      Accesses Pending = AtEntry[Block];
      for (Instruction &I : *Block) {
        const Accesses Own = Events.lookup(&I);
        if (Own && conflict(Pending, Own))
          NeedBarrier.insert(&I);
        Pending = NeedBarrier.contains(&I) ? Own : Pending | Own;
      }
      for (BasicBlock *Next : successors(Block))
        if (Accesses &Known = AtEntry[Next]; Pending & ~Known) {
          Known |= Pending;
          Work.insert(Next);
        }
    }
  }

  FlatKernel &Kernel;
  const TeamVariables &Variables;
  /// A region's first instruction stands for all of it.
  MapVector<Instruction *, Accesses> Events;
  SmallPtrSet<Instruction *, 8> NeedBarrier;
};

} // namespace

void gpu::guardSerialCode(FlatKernel &Kernel, const TeamVariables &Variables) {
  Guards(Kernel, Variables).run();
}
