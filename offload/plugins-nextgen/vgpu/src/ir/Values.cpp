//===- Values.cpp - Values in registers -----------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Values.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Scalar/SROA.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

Value *omp::target::vgpu::convertBits(IRBuilderBase &B, Value *V, Type *Ty) {
  Type *From = V->getType();
  if (From == Ty)
    return V;
  if (From->isPointerTy() && Ty->isPointerTy())
    return B.CreateAddrSpaceCast(V, Ty);
  auto GetInteger = [&](Type *T) {
    return B.getIntNTy(T->isPointerTy() ? 64 : T->getPrimitiveSizeInBits());
  };
  V = B.CreateBitOrPointerCast(V, GetInteger(From));
  return B.CreateBitOrPointerCast(B.CreateZExtOrTrunc(V, GetInteger(Ty)), Ty);
}

void omp::target::vgpu::promoteVariables(Function &F) {
  if (F.isDeclaration())
    return;
  // An aggregate in a register would have one taint for all of its members: see
  // check/Shuffles.h. A temporary ptrtoint keeps SROA from promoting it.
  SmallVector<Instruction *> Escapes;
  for (Instruction &I : instructions(F))
    if (auto *Variable = dyn_cast<AllocaInst>(&I);
        Variable && Variable->getAllocatedType()->isAggregateType())
      Escapes.push_back(new PtrToIntInst(
          Variable, Type::getInt64Ty(F.getContext()), "", I.getNextNode()));

  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return TargetIRAnalysis(); });
  Analyses.registerPass([] { return AssumptionAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  SROAPass(SROAOptions::PreserveCFG).run(F, Analyses);
  for (Instruction *Escape : Escapes)
    Escape->eraseFromParent();
}
