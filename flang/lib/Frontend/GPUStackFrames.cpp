//===- GPUStackFrames.cpp - Stack frames of a fixed size ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A GPU's stack frame cannot grow, so an alloca must be in the entry block. The
// translation leaves allocas where their OpenMP region or loop starts, some of
// them between llvm.stacksave and llvm.stackrestore. The pass
// omp-check-gpu-code has refused each one whose size is no constant, so all can
// move.
//
//===----------------------------------------------------------------------===//

#include "GPUModule.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

static void fixStackFrame(Function &function) {
  SmallVector<Instruction *> variables;
  for (Instruction &op : make_early_inc_range(instructions(function))) {
    const auto *call = dyn_cast<IntrinsicInst>(&op);
    if (auto *variable = dyn_cast<AllocaInst>(&op)) {
      assert(isa<Constant>(variable->getArraySize()) &&
             "omp-check-gpu-code has let a dynamic alloca pass");
      variables.push_back(variable);
    } else if (call &&
               is_contained({Intrinsic::stacksave, Intrinsic::stackrestore},
                            call->getIntrinsicID())) {
      if (!op.use_empty())
        op.replaceAllUsesWith(PoisonValue::get(op.getType()));
      op.eraseFromParent();
    }
  }
  for (Instruction *variable : reverse(variables))
    if (variable != &function.front().front())
      variable->moveBefore(&function.front().front());
}

void Fortran::frontend::fixStackFrames(Module &module) {
  for (Function &function : module)
    fixStackFrame(function);
}
