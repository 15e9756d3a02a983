//===- ExpandPowi.cpp - Integer powers as loops ---------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/CodeGen/ExpandPowi.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Pass.h"

using namespace llvm;

static void expandPowi(IntrinsicInst &Call) {
  Value *Exponent = Call.getArgOperand(1);
  Constant *One = ConstantFP::get(Call.getType(), 1.0);
  BasicBlock *Before = Call.getParent();
  BasicBlock *After = Before->splitBasicBlock(&Call, "powi.end");
  BasicBlock *Loop = BasicBlock::Create(Call.getContext(), "powi.loop",
                                        Before->getParent(), After);
  Before->getTerminator()->setSuccessor(0, Loop);

  IRBuilder<> B(Before->getTerminator());
  B.setFastMathFlags(Call.getFastMathFlags());
  Value *Magnitude =
      B.CreateBinaryIntrinsic(Intrinsic::abs, Exponent, B.getFalse());
  B.SetInsertPoint(Loop);
  PHINode *Bits = B.CreatePHI(Exponent->getType(), 2);
  PHINode *Square = B.CreatePHI(Call.getType(), 2);
  PHINode *Product = B.CreatePHI(Call.getType(), 2);
  Value *Result = B.CreateSelect(B.CreateTrunc(Bits, B.getInt1Ty()),
                                 B.CreateFMul(Product, Square), Product);
  Value *Rest = B.CreateLShr(Bits, 1);
  Bits->addIncoming(Magnitude, Before);
  Bits->addIncoming(Rest, Loop);
  Square->addIncoming(Call.getArgOperand(0), Before);
  Square->addIncoming(B.CreateFMul(Square, Square), Loop);
  Product->addIncoming(One, Before);
  Product->addIncoming(Result, Loop);
  B.CreateCondBr(B.CreateIsNull(Rest), After, Loop);

  B.SetInsertPoint(&Call);
  Call.replaceAllUsesWith(B.CreateSelect(B.CreateIsNeg(Exponent),
                                         B.CreateFDiv(One, Result), Result));
  Call.eraseFromParent();
}

namespace {
struct ExpandPowi : FunctionPass {
  static inline char ID = 0;
  ExpandPowi() : FunctionPass(ID) {}

  StringRef getPassName() const override { return "Expand llvm.powi"; }

  bool runOnFunction(Function &F) override {
    // Instruction selection multiplies out a constant, unless that is long and
    // the function is optimized for size.
    SmallVector<IntrinsicInst *> Calls;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<IntrinsicInst>(&I);
          Call && Call->getIntrinsicID() == Intrinsic::powi &&
          (!isa<ConstantInt>(Call->getArgOperand(1)) || F.hasOptSize()))
        Calls.push_back(Call);
    for (IntrinsicInst *Call : Calls)
      expandPowi(*Call);
    return !Calls.empty();
  }
};
} // namespace

FunctionPass *llvm::createExpandPowiPass() { return new ExpandPowi(); }
