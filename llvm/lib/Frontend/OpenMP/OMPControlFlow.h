//===- OMPControlFlow.h - Structured control flow ---------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Conditionals and loops for code that is emitted top to bottom. Each helper
// starts and ends at the end of a block that has no terminator yet.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_FRONTEND_OPENMP_OMPCONTROLFLOW_H
#define LLVM_LIB_FRONTEND_OPENMP_OMPCONTROLFLOW_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::omp::gpu {

/// Make a block that follows the current one in the function's layout.
inline BasicBlock *createNextBlock(IRBuilderBase &B, const Twine &Name) {
  BasicBlock *Current = B.GetInsertBlock();
  return BasicBlock::Create(B.getContext(), Name, Current->getParent(),
                            Current->getNextNode());
}

/// Emit `if (Condition) Then();`.
inline void emitIf(IRBuilderBase &B, Value *Condition, const Twine &Name,
                   function_ref<void()> Then) {
  BasicBlock *End = createNextBlock(B, Name + ".end");
  BasicBlock *Body = createNextBlock(B, Name);
  B.CreateCondBr(Condition, Body, End);
  B.SetInsertPoint(Body);
  Then();
  B.CreateBr(End);
  B.SetInsertPoint(End);
}

/// Emit `for (I = Begin; I < End; I += Step) Body(I);` on unsigned values, and
/// return the last value of I. The addition must not wrap.
inline Value *emitFor(IRBuilderBase &B, Value *Begin, Value *End, Value *Step,
                      const Twine &Name, function_ref<void(Value *)> Body) {
  BasicBlock *Entry = B.GetInsertBlock();
  BasicBlock *Exit = createNextBlock(B, Name + ".end");
  BasicBlock *First = createNextBlock(B, Name + ".body");
  BasicBlock *Header = createNextBlock(B, Name);
  B.CreateBr(Header);

  B.SetInsertPoint(Header);
  PHINode *Index = B.CreatePHI(Begin->getType(), 2, Name + ".index");
  Index->addIncoming(Begin, Entry);
  B.CreateCondBr(B.CreateICmpULT(Index, End), First, Exit);

  B.SetInsertPoint(First);
  Body(Index);
  Index->addIncoming(B.CreateNUWAdd(Index, Step), B.GetInsertBlock());
  B.CreateBr(Header);

  B.SetInsertPoint(Exit);
  return Index;
}

/// Emit `for (I = 0; I < Count; ++I) Body(I);`.
inline void emitRepeat(IRBuilderBase &B, Value *Count, const Twine &Name,
                       function_ref<void(Value *)> Body) {
  Constant *Zero = ConstantInt::get(Count->getType(), 0);
  Constant *One = ConstantInt::get(Count->getType(), 1);
  if (Count == One)
    Body(Zero);
  else
    emitFor(B, Zero, Count, One, Name, Body);
}

inline Value *emitUMin(IRBuilderBase &B, Value *X, Value *Y) {
  return B.CreateBinaryIntrinsic(Intrinsic::umin, X, Y);
}

} // namespace llvm::omp::gpu

#endif // LLVM_LIB_FRONTEND_OPENMP_OMPCONTROLFLOW_H
