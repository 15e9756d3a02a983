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

#ifndef LLVM_FRONTEND_OPENMP_OMPCONTROLFLOW_H
#define LLVM_FRONTEND_OPENMP_OMPCONTROLFLOW_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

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

/// Have \p Emit, which expects to be at the end of a block, emit its code
/// before \p I instead. The builder keeps its debug location.
inline void emitBefore(IRBuilderBase &B, Instruction &I,
                       function_ref<void()> Emit) {
  BasicBlock *Head = I.getParent();
  BasicBlock *Tail = Head->splitBasicBlock(&I, "omp.rest");
  Head->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Head);
  Emit();
  B.CreateBr(Tail);
  MergeBlockIntoPredecessor(Tail);
}

enum class Unrolling { Allowed, Never };

/// Emit `for (I = Begin; I < End;) I = Body(I);` on unsigned values, and return
/// the last value of I.
inline Value *emitWhileBelow(IRBuilderBase &B, Value *Begin, Value *End,
                             const Twine &Name,
                             function_ref<Value *(Value *)> Body,
                             Unrolling Unroll = Unrolling::Allowed) {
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
  Value *Next = Body(Index);
  Index->addIncoming(Next, B.GetInsertBlock());
  BranchInst *Latch = B.CreateBr(Header);
  if (Unroll == Unrolling::Never) {
    LLVMContext &C = B.getContext();
    MDNode *Hint = MDNode::get(C, MDString::get(C, "llvm.loop.unroll.disable"));
    MDNode *Loop = MDNode::getDistinct(C, {nullptr, Hint});
    Loop->replaceOperandWith(0, Loop);
    Latch->setMetadata(LLVMContext::MD_loop, Loop);
  }

  B.SetInsertPoint(Exit);
  return Index;
}

/// Emit `for (I = Begin; I < End; I += Step) Body(I);` on unsigned values, and
/// return the last value of I. The addition must not wrap.
inline Value *emitFor(IRBuilderBase &B, Value *Begin, Value *End, Value *Step,
                      const Twine &Name, function_ref<void(Value *)> Body,
                      Unrolling Unroll = Unrolling::Allowed) {
  auto RunAndStep = [&](Value *Index) {
    Body(Index);
    return B.CreateNUWAdd(Index, Step);
  };
  return emitWhileBelow(B, Begin, End, Name, RunAndStep, Unroll);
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

/// Like emitFor, but take \p Batch iterations at a time while that many are
/// left. More unrolling than that would only cost registers and code.
inline void emitBatchedFor(IRBuilderBase &B, Value *Begin, Value *End,
                           Value *Step, unsigned Batch, const Twine &Name,
                           function_ref<void(Value *)> Body) {
  Type *Ty = Step->getType();
  if (Batch > 1) {
    Value *Span = B.CreateNUWMul(Step, ConstantInt::get(Ty, Batch - 1));
    auto EmitBatch = [&](Value *First) {
      emitRepeat(B, ConstantInt::get(Ty, Batch), Name + ".item", [&](Value *I) {
        Body(B.CreateNUWAdd(First, B.CreateNUWMul(I, Step)));
      });
    };
    Value *Limit = B.CreateBinaryIntrinsic(Intrinsic::usub_sat, End, Span);
    Begin = emitFor(B, Begin, Limit, B.CreateNUWAdd(Span, Step),
                    Name + ".batch", EmitBatch, Unrolling::Never);
  }
  emitFor(B, Begin, End, Step, Name, Body, Unrolling::Never);
}

inline Value *emitUMin(IRBuilderBase &B, Value *X, Value *Y) {
  return B.CreateBinaryIntrinsic(Intrinsic::umin, X, Y);
}

} // namespace llvm::omp::gpu

#endif // LLVM_FRONTEND_OPENMP_OMPCONTROLFLOW_H
