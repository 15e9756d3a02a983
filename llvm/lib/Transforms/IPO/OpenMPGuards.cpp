//===- OpenMPGuards.cpp - Writes in sequential GPU code -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMPGuards.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Assumptions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/IPO/Attributor.h"

using namespace llvm;
using namespace llvm::omp;

static Value *getDestination(Instruction &I) {
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return Store->getPointerOperand();
  if (isa<AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(I))
    return I.getOperand(0);
  return nullptr;
}

namespace {

/// Finds out what the objects are that a pointer may point into.
struct ObjectWalker {
  void visitPointer(Value &Pointer) {
    if (!Visited.insert(&Pointer).second)
      return;
    const auto *Objects = A.getAAFor<AAUnderlyingObjects>(
        QueryingAA, IRPosition::value(Pointer), DepClassTy::OPTIONAL);
    if (!Objects) {
      HasShared = true;
      return;
    }
    // The set of objects starts empty, and grows.
    UsedAssumedInformation |= !Objects->getState().isAtFixpoint();
    SmallVector<Value *> Found;
    Objects->forallUnderlyingObjects([&](Value &Object) {
      Found.push_back(&Object);
      return true;
    });
    for (Value *Object : Found)
      visitObject(*Object);
  }

  void visitObject(Value &Object) {
    // Nothing is written through these.
    if (isa<UndefValue, ConstantPointerNull>(Object))
      return;
    if (movesToStack(Object) ||
        AA::isAssumedThreadLocalObject(A, Object, QueryingAA))
      HasOwn = true;
    else if (auto *Parameter = dyn_cast<Argument>(&Object))
      HasShared |= !visitArguments(*Parameter);
    else
      HasShared = true;
  }

  /// Return whether all callers are known.
  bool visitArguments(Argument &Parameter) {
    SmallVector<Value *> Passed;
    auto Collect = [&](const AbstractCallSite &Site) {
      return Passed.emplace_back(Site.getCallArgOperand(Parameter)) != nullptr;
    };
    if (!A.checkForAllCallSites(Collect, *Parameter.getParent(),
                                /*RequireAllCallSites=*/true, &QueryingAA,
                                UsedAssumedInformation))
      return false;
    for (Value *Pointer : Passed)
      visitPointer(*Pointer);
    return true;
  }

  bool movesToStack(Value &Object) {
    auto *Allocation = dyn_cast<CallBase>(&Object);
    if (!Allocation)
      return false;
    const auto *HeapToStack = A.getAAFor<AAHeapToStack>(
        QueryingAA, IRPosition::function(*Allocation->getFunction()),
        DepClassTy::OPTIONAL);
    if (!HeapToStack || !HeapToStack->isAssumedHeapToStack(*Allocation))
      return false;
    UsedAssumedInformation |= !HeapToStack->getState().isAtFixpoint();
    return true;
  }

  Attributor &A;
  const AbstractAttribute &QueryingAA;
  bool &UsedAssumedInformation;
  SmallPtrSet<Value *, 8> Visited = {};
  bool HasOwn = false;
  bool HasShared = false;
};

} // namespace

WrittenMemory omp::classifyWrite(Attributor &A,
                                 const AbstractAttribute &QueryingAA,
                                 Instruction &I, bool &UsedAssumedInformation) {
  Value *Destination = getDestination(I);
  if (!Destination)
    return I.mayWriteToMemory() && !isa<CallBase>(I) ? WrittenMemory::Shared
                                                     : WrittenMemory::Own;
  ObjectWalker Walker = {A, QueryingAA, UsedAssumedInformation};
  Walker.visitPointer(*Destination);
  if (!Walker.HasShared)
    return WrittenMemory::Own;
  return Walker.HasOwn ? WrittenMemory::Mixed : WrittenMemory::Shared;
}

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
