//===- NVPTXAtomicOrdering.cpp - Order atomics with membar ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Instruction selection knows only relaxed atomics. This pass makes every
// stronger one relaxed, with a membar before it if it releases and one after
// it if it acquires. Those are the release and acquire patterns of the PTX
// memory model, where membar is fence.sc, and they work on every GPU.
//
//===----------------------------------------------------------------------===//

#include "NVPTXAtomicOrdering.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"

using namespace llvm;

/// Make \p I relaxed, and return the ordering that it had.
static AtomicOrdering relax(Instruction &I) {
  auto Exchange = [](auto *Access) {
    const AtomicOrdering Ordering = Access->getOrdering();
    Access->setOrdering(AtomicOrdering::Monotonic);
    return Ordering;
  };
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return Exchange(Load);
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return Exchange(Store);
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Exchange(Update);
  auto &Swap = cast<AtomicCmpXchgInst>(I);
  const AtomicOrdering Ordering = Swap.getMergedOrdering();
  Swap.setSuccessOrdering(AtomicOrdering::Monotonic);
  Swap.setFailureOrdering(AtomicOrdering::Monotonic);
  return Ordering;
}

static void lower(Instruction &I) {
  auto Fence = [Scope = *getAtomicSyncScopeID(&I)](Instruction *Before) {
    if (Scope != SyncScope::SingleThread)
      IRBuilder<>(Before).CreateIntrinsic(Intrinsic::nvvm_membar_sys, {}, {});
  };
  if (isa<FenceInst>(I)) {
    Fence(&I);
    I.eraseFromParent();
    return;
  }
  const AtomicOrdering Ordering = relax(I);
  if (isReleaseOrStronger(Ordering))
    Fence(&I);
  if (isAcquireOrStronger(Ordering) && !isa<StoreInst>(I))
    Fence(I.getNextNode());
}

namespace {
struct NVPTXAtomicOrdering : FunctionPass {
  static char ID;
  NVPTXAtomicOrdering() : FunctionPass(ID) {}

  StringRef getPassName() const override { return "NVPTX order atomics"; }

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.setPreservesCFG();
  }

  bool runOnFunction(Function &F) override {
    // CUDA's atomicAdd and its kin are relaxed, yet Clang emits them as
    // seq_cst, and fences would slow them down. So a read-modify-write gets its
    // fences only in OpenMP device code, where the ordering is the one that the
    // program asked for.
    const bool OrderUpdates = F.getParent()->getModuleFlag("openmp-device");
    bool Changed = false;
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (!I.isAtomic() ||
          (isa<AtomicRMWInst, AtomicCmpXchgInst>(I) && !OrderUpdates))
        continue;
      lower(I);
      Changed = true;
    }
    return Changed;
  }
};
} // namespace

char NVPTXAtomicOrdering::ID = 0;

FunctionPass *llvm::createNVPTXAtomicOrderingPass() {
  return new NVPTXAtomicOrdering();
}
