//===- OpenMPPendingReads.cpp - Reads before a guarded write --------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMPPendingReads.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Assumptions.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

static bool mayBeShared(const Value *Address) {
  const Value *Object = getUnderlyingObject(Address);
  const auto *Variable = dyn_cast<GlobalVariable>(Object);
  return !isa<AllocaInst>(Object) && !(Variable && Variable->isConstant());
}

static StringRef getCalleeName(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee ? Callee->getName() : "";
}

/// Whether \p I may read the user's shared memory. \p Seen has the functions
/// that are known not to, or are being looked into.
static bool mayReadShared(const Instruction &I,
                          SmallPtrSetImpl<const Function *> &Seen) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return mayBeShared(Load->getPointerOperand());
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    return mayBeShared(Copy->getRawSource());
  const auto *Call = dyn_cast<CallBase>(&I);
  const StringRef Name = getCalleeName(I);
  if (!Call || !I.mayReadFromMemory() || isAssumeLikeIntrinsic(&I) ||
      Name.starts_with("__kmpc_") || Name.starts_with("omp_") ||
      hasAssumption(*Call, KnownAssumptionString("ompx_spmd_amenable")))
    return false;
  const Function *Callee = Call->getCalledFunction();
  if (!Callee || Callee->isDeclaration())
    return true;
  return Seen.insert(Callee).second &&
         any_of(instructions(Callee), [&](const Instruction &Inner) {
           return mayReadShared(Inner, Seen);
         });
}

/// Whether all threads of an SPMD kernel have met when \p I is done.
static bool endsInBarrier(const Instruction &I) {
  return is_contained({"__kmpc_target_init", "__kmpc_parallel_51",
                       "__kmpc_barrier_simple_spmd"},
                      getCalleeName(I));
}

bool omp::mayOvertakeRead(Instruction &Write,
                          function_ref<bool(Instruction &)> IsGuarded) {
  SmallPtrSet<const Function *, 8> Callees;
  SmallPtrSet<Instruction *, 32> Visited;
  SmallVector<Instruction *> Pending = {&Write};
  while (!Pending.empty()) {
    Instruction *Later = Pending.pop_back_val();
    SmallVector<Instruction *> Earlier;
    if (Instruction *Previous = Later->getPrevNode()) {
      Earlier.push_back(Previous);
    } else if (!Later->getParent()->isEntryBlock()) {
      for (BasicBlock *Block : predecessors(Later->getParent()))
        Earlier.push_back(Block->getTerminator());
    } else {
      for (User *U : Later->getFunction()->users())
        if (auto *Call = dyn_cast<CallBase>(U);
            Call && Visited.insert(Call).second)
          Pending.push_back(Call);
    }

    for (Instruction *I : Earlier) {
      if (endsInBarrier(*I) || IsGuarded(*I))
        continue;
      if (mayReadShared(*I, Callees))
        return true;
      if (Visited.insert(I).second)
        Pending.push_back(I);
    }
  }
  return false;
}
