//===- KernelLimits.cpp - What a kernel's IR says of its launch -----------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "ir/Conventions.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

unsigned omp::target::vgpu::getMaxThreads(const Function &Kernel) {
  uint64_t Result =
      Kernel.getFnAttributeAsParsedInteger(MaxThreadsAttribute, MaxTeamSize);
  Kernel.getFnAttribute("amdgpu-flat-work-group-size")
      .getValueAsString()
      .split(',')
      .second.getAsInteger(10, Result);
  if (const NamedMDNode *Notes =
          Kernel.getParent()->getNamedMetadata("nvvm.annotations"))
    for (const MDNode *Note : Notes->operands())
      if (Note->getNumOperands() == 3 &&
          mdconst::dyn_extract_or_null<Function>(Note->getOperand(0)) ==
              &Kernel &&
          Note->getOperand(1).equalsStr("maxntidx"))
        Result =
            mdconst::extract<ConstantInt>(Note->getOperand(2))->getZExtValue();
  return std::min<uint64_t>(Result, MaxTeamSize);
}

/// Add the functions and variables that refer to one of \p Values, directly or
/// not.
static void addReferrers(SmallSetVector<const Value *, 16> &Values) {
  for (size_t Next = 0; Next != Values.size(); ++Next)
    for (const User *U : Values[Next]->users()) {
      const auto *I = dyn_cast<Instruction>(U);
      Values.insert(I ? I->getFunction() : U);
    }
}

SmallPtrSet<const Value *, 16>
omp::target::vgpu::findPrinters(const Module &M) {
  SmallSetVector<const Value *, 16> Printers;
  if (const Function *Print = M.getFunction("vprintf"))
    Printers.insert(Print);
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallInst>(&I))
        if (const auto *Assembly =
                dyn_cast<InlineAsm>(Call->getCalledOperand());
            Assembly &&
            StringRef(Assembly->getAsmString()).trim() == PrintfMarker)
          Printers.insert(&F);
  addReferrers(Printers);
  return {Printers.begin(), Printers.end()};
}

DenseMap<const Function *, uint64_t>
omp::target::vgpu::getStaticSharedSizes(const Module &M) {
  DenseMap<const Function *, uint64_t> Sizes;
  // AMDGPU's link has laid the variables out already.
  if (Triple(M.getTargetTriple()).isAMDGCN()) {
    for (const Function &F : M)
      F.getFnAttribute("amdgpu-lds-size")
          .getValueAsString()
          .split(',')
          .first.getAsInteger(10, Sizes[&F]);
    return Sizes;
  }
  const DataLayout &DL = M.getDataLayout();
  for (const GlobalVariable &Variable : M.globals()) {
    if (Variable.getAddressSpace() != SharedAddressSpace)
      continue;
    SmallSetVector<const Value *, 16> Referrers;
    Referrers.insert(&Variable);
    addReferrers(Referrers);
    for (const Value *Referrer : Referrers) {
      if (const auto *F = dyn_cast<Function>(Referrer))
        Sizes[F] = alignTo(Sizes[F], DL.getPreferredAlign(&Variable)) +
                   DL.getTypeAllocSize(Variable.getValueType());
    }
  }
  return Sizes;
}
