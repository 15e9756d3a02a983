//===- OpenMPKernelInit.cpp - Drop unused runtime setup -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A parallel kernel (see OMPGPUPrimitives.h) starts by filling in the runtime's
// state, in shared memory, and passing a barrier. Most such kernels never ask
// the runtime anything. This decides so from what the kernel can call, and so,
// unlike dead store elimination, whatever the module's other kernels do.
//
//===----------------------------------------------------------------------===//

#include "OpenMPKernelInit.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/Frontend/OpenMP/OMPGPUReduction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

#define DEBUG_TYPE "openmp-opt"

STATISTIC(NumInitsRemoved, "Number of kernels that do not set up the runtime");

/// Once the runtime is inlined, its state is only known by where it lives.
static bool mayReferToState(const Value *V) {
  constexpr unsigned SharedAddressSpace = 3;
  if (const auto *Global = dyn_cast<GlobalValue>(V))
    return Global->getAddressSpace() == SharedAddressSpace &&
           !Global->getName().starts_with(omp::gpu::SharedMemoryPrefix);
  const auto *C = dyn_cast<Constant>(V);
  return C && any_of(C->operand_values(), mayReferToState);
}

static bool mayUseState(const CallInst &Init) {
  SmallSetVector<const Function *, 16> Reached;
  Reached.insert(Init.getFunction());
  for (size_t Next = 0; Next != Reached.size(); ++Next) {
    for (const Instruction &I : instructions(Reached[Next])) {
      if (any_of(I.operand_values(), mayReferToState))
        return true;
      const auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || Call == &Init || Call->isInlineAsm())
        continue;
      const Function *Callee = Call->getCalledFunction();
      if (!Callee)
        return true;
      if (Callee->isIntrinsic() || omp::gpu::isStatelessPrimitive(*Callee))
        continue;
      if (Callee->isDeclaration() || Callee->isInterposable())
        return true;
      Reached.insert(Callee);
    }
  }
  return false;
}

bool omp::removeUnusedKernelInits(Module &M) {
  Function *Init =
      M.getFunction(gpu::getName(gpu::Primitive::ParallelKernelInit));
  if (!Init)
    return false;
  bool Changed = false;
  for (User *U : make_early_inc_range(Init->users())) {
    auto *Call = dyn_cast<CallInst>(U);
    if (Call && Call->getCalledOperand() == Init && !mayUseState(*Call)) {
      Call->eraseFromParent();
      ++NumInitsRemoved;
      Changed = true;
    }
  }
  return Changed;
}
