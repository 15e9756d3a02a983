//===- OpenMPRegionCalls.cpp - Calls of parallel regions ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMPRegionCalls.h"
#include "llvm/Frontend/OpenMP/OMPRuntimeCalls.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/IPO/OpenMPOpt.h"

using namespace llvm;

static cl::opt<unsigned> MaxInlinedRegions(
    "openmp-opt-max-inlined-regions", cl::Hidden, cl::init(8),
    cl::desc("Inline no parallel region into a function that forks more."));

bool omp::shouldSpecializeIndirectCall(Attributor &, const AbstractAttribute &,
                                       CallBase &Call, Function &) {
  Function &Caller = *Call.getCaller();
  return !isa<Argument>(Call.getCalledOperand()->stripPointerCasts()) ||
         !Caller.hasFnAttribute(Attribute::AlwaysInline) ||
         isOpenMPKernel(Caller);
}

static Function *createAdapter(Function &Region) {
  IRBuilder<> B(Region.getContext());
  const SmallVector<Type *> Pointers(Region.arg_size(), B.getPtrTy());
  Function *Adapter =
      Function::Create(FunctionType::get(B.getVoidTy(), Pointers, false),
                       GlobalValue::InternalLinkage,
                       Region.getName() + "_adapter", Region.getParent());
  Adapter->addFnAttrs(
      AttrBuilder(B.getContext(), Region.getAttributes().getFnAttrs()));
  Adapter->addFnAttr(Attribute::AlwaysInline);
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "entry", Adapter));
  SmallVector<Value *> Arguments;
  for (auto [Given, Wanted] : zip_equal(Adapter->args(), Region.args()))
    Arguments.push_back(B.CreatePointerCast(&Given, Wanted.getType()));
  B.CreateCall(&Region, Arguments);
  B.CreateRetVoid();
  return Adapter;
}

/// The forks of \p M, once the runtime is linked into it.
static SmallVector<omp::ForkCall *> getLinkedForks(Module &M) {
  const Function *Fork = M.getFunction(omp::ForkCall::getCalleeName());
  if (!Fork || Fork->isDeclaration())
    return {};
  return omp::getCalls<omp::ForkCall>(M);
}

bool omp::matchRegionTypes(Module &M) {
  auto IsInteger = [](const Argument &A) { return A.getType()->isIntegerTy(); };
  bool Changed = false;
  for (ForkCall *Fork : getLinkedForks(M)) {
    Function *Region = Fork->getRegion();
    if (!Region || Region->hasFnAttribute(Attribute::NoInline) ||
        none_of(Region->args(), IsInteger))
      continue;
    Fork->setRegion(createAdapter(*Region));
    Changed = true;
  }
  return Changed;
}

bool omp::dropUnusedWrappers(Module &M) {
  bool Changed = false;
  for (ForkCall *Fork : getLinkedForks(M)) {
    const auto Environment = KernelEnvironment::get(*Fork->getCaller());
    if (!Environment ||
        Environment->getExecMode() != OMP_TGT_EXEC_MODE_GENERIC_SPMD ||
        isa<ConstantPointerNull>(Fork->getWrapper()))
      continue;
    Fork->dropWrapper();
    Changed = true;
  }
  return Changed;
}

bool omp::keepManyRegionsOutOfLine(Module &M) {
  const SmallVector<ForkCall *> Forks = getLinkedForks(M);
  DenseMap<const Function *, unsigned> NumForks;
  for (ForkCall *Fork : Forks)
    ++NumForks[Fork->getCaller()];

  bool Changed = false;
  for (ForkCall *Fork : Forks) {
    Function *Region = Fork->getRegion();
    if (!Region || Region->hasFnAttribute(Attribute::NoInline) ||
        NumForks[Fork->getCaller()] <= MaxInlinedRegions)
      continue;
    Region->removeFnAttr(Attribute::AlwaysInline);
    Region->addFnAttr(Attribute::NoInline);
    Changed = true;
  }
  return Changed;
}
