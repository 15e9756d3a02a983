//===- OpenMPGuards.cpp - Writes in sequential GPU code -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMPGuards.h"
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
