//===- OpenMPRegionCalls.cpp - Calls of parallel regions ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMPRegionCalls.h"
#include "llvm/Frontend/OpenMP/OMPDeviceConstants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/OpenMPOpt.h"

using namespace llvm;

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

bool omp::matchRegionTypes(Module &M) {
  constexpr unsigned RegionOperand = 5;
  Function *Fork = M.getFunction("__kmpc_parallel_51");
  if (!Fork || Fork->isDeclaration())
    return false;

  auto IsInteger = [](const Argument &A) { return A.getType()->isIntegerTy(); };
  bool Changed = false;
  for (User *U : Fork->users()) {
    auto *Call = dyn_cast<CallBase>(U);
    if (!Call || Call->getCalledFunction() != Fork)
      continue;
    auto *Region = dyn_cast<Function>(Call->getArgOperand(RegionOperand));
    if (!Region || Region->hasFnAttribute(Attribute::NoInline) ||
        none_of(Region->args(), IsInteger))
      continue;
    Call->setArgOperand(RegionOperand, createAdapter(*Region));
    Changed = true;
  }
  return Changed;
}

static bool wasMadeSPMD(const Function &F) {
  constexpr unsigned ConfigurationField = 0;
  constexpr unsigned ExecModeField = 2;
  const GlobalVariable *Environment = F.getParent()->getNamedGlobal(
      (F.getName() + "_kernel_environment").str());
  return Environment && Environment->hasInitializer() &&
         Environment->getInitializer()
                 ->getAggregateElement(ConfigurationField)
                 ->getAggregateElement(ExecModeField)
                 ->getUniqueInteger() == omp::OMP_TGT_EXEC_MODE_GENERIC_SPMD;
}

bool omp::dropUnusedWrappers(Module &M) {
  constexpr unsigned WrapperOperand = 6;
  Function *Fork = M.getFunction("__kmpc_parallel_51");
  if (!Fork || Fork->isDeclaration())
    return false;

  bool Changed = false;
  for (User *U : Fork->users()) {
    auto *Call = dyn_cast<CallBase>(U);
    if (!Call || Call->getCalledFunction() != Fork ||
        !wasMadeSPMD(*Call->getCaller()))
      continue;
    Use &Wrapper = Call->getArgOperandUse(WrapperOperand);
    Changed |= !isa<ConstantPointerNull>(Wrapper);
    Wrapper = Constant::getNullValue(Wrapper->getType());
    Call->removeParamAttr(WrapperOperand, Attribute::NonNull);
  }
  return Changed;
}
