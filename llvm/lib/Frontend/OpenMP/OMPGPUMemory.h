//===- OMPGPUMemory.h - Addresses and moves for GPU code --------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What reductions and scans share: memory in a team and in a thread, and moving
// an item's elements as bytes.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_FRONTEND_OPENMP_OMPGPUMEMORY_H
#define LLVM_LIB_FRONTEND_OPENMP_OMPGPUMEMORY_H

#include "llvm/Frontend/OpenMP/OMPControlFlow.h"
#include "llvm/Frontend/OpenMP/OMPGPUReduction.h"
#include "llvm/IR/Module.h"

namespace llvm::omp::gpu {

inline constexpr uint64_t WordSize = 4;

inline Module &getModule(IRBuilderBase &B) {
  return *B.GetInsertBlock()->getModule();
}

/// Memory that the threads of a team share.
inline Constant *createShared(Module &M, uint64_t Size, Align Alignment,
                              const Twine &Name) {
  constexpr unsigned SharedAddressSpace = 3;
  Type *Ty = ArrayType::get(Type::getInt8Ty(M.getContext()), Size);
  auto *Memory = new GlobalVariable(
      M, Ty, /*isConstant=*/false, GlobalValue::InternalLinkage,
      PoisonValue::get(Ty), SharedMemoryPrefix + Name, nullptr,
      GlobalValue::NotThreadLocal, SharedAddressSpace);
  Memory->setAlignment(Alignment);
  return ConstantExpr::getAddrSpaceCast(Memory,
                                        PointerType::getUnqual(M.getContext()));
}

/// Memory of the calling thread, in whole words.
inline Value *createTemporary(IRBuilderBase &B, uint64_t Size, Align Alignment,
                              const Twine &Name) {
  BasicBlock &First = B.GetInsertBlock()->getParent()->getEntryBlock();
  IRBuilder<> Entry(&First, First.begin());
  Entry.SetCurrentDebugLocation(DebugLoc());
  AllocaInst *Memory = Entry.CreateAlloca(
      ArrayType::get(B.getInt32Ty(), divideCeil(Size, WordSize)), nullptr,
      Name);
  Memory->setAlignment(std::max(Alignment, Align(WordSize)));
  return Entry.CreateAddrSpaceCast(Memory, B.getPtrTy());
}

inline Value *advance(IRBuilderBase &B, Value *Base, Value *Index,
                      uint64_t Stride) {
  Value *Offset =
      B.CreateNUWMul(B.CreateZExt(Index, B.getInt64Ty()), B.getInt64(Stride));
  return Offset == B.getInt64(0) ? Base : B.CreateInBoundsPtrAdd(Base, Offset);
}

inline void call(IRBuilderBase &B, Function *Callee,
                 ArrayRef<Value *> Arguments) {
  B.CreateCall(Callee, Arguments)->setCallingConv(Callee->getCallingConv());
}

inline void copy(IRBuilderBase &B, const ReductionItem &Item, Value *To,
                 Value *From, Value *Count) {
  B.CreateMemCpy(To, Item.Alignment, From, Item.Alignment,
                 B.CreateNUWMul(Count, B.getInt64(Item.ElementSize)));
}

struct ElementArray {
  Value *Start;
  uint64_t ElementSize;
};

/// Call \p Callee on each of \p Count elements of \p Out, and that of \p In.
inline void callOnElements(IRBuilderBase &B, Function *Callee, Value *Count,
                           ElementArray Out, ElementArray In) {
  emitRepeat(B, Count, "omp.red.element", [&](Value *Index) {
    call(B, Callee,
         {advance(B, Out.Start, Index, Out.ElementSize),
          advance(B, In.Start, Index, In.ElementSize)});
  });
}

inline void combine(IRBuilderBase &B, const ReductionItem &Item, Value *Out,
                    Value *In, Value *Count) {
  callOnElements(B, Item.Fold, Count, {Out, Item.ElementSize},
                 {In, Item.ElementSize});
}

/// Copy the element at \p From, as another lane has it, to a temporary.
/// \p Exchange gets one word from that lane.
inline Value *shuffle(IRBuilderBase &B, const ReductionItem &Item, Value *From,
                      function_ref<Value *(Value *)> Exchange) {
  // An element of more words than this is shuffled by a loop.
  constexpr uint64_t MaxUnrolledWords = 8;
  const uint64_t NumWords = divideCeil(Item.ElementSize, WordSize);
  Value *Received =
      createTemporary(B, Item.ElementSize, Item.Alignment, "omp.red.received");
  if (Item.ElementSize % WordSize)
    B.CreateStore(B.getInt32(0),
                  advance(B, Received, B.getInt64(NumWords - 1), WordSize));
  copy(B, Item, Received, From, B.getInt64(1));

  auto ShuffleWord = [&](Value *Index) {
    Value *Address = advance(B, Received, Index, WordSize);
    // Padding has no defined value.
    Value *Word = B.CreateFreeze(B.CreateLoad(B.getInt32Ty(), Address));
    B.CreateStore(Exchange(Word), Address);
  };
  if (NumWords > MaxUnrolledWords)
    emitRepeat(B, B.getInt64(NumWords), "omp.red.word", ShuffleWord);
  else
    for (uint64_t Index = 0; Index != NumWords; ++Index)
      ShuffleWord(B.getInt64(Index));
  return Received;
}

/// How many threads of the warp of \p Thread are below \p Count. The first is.
inline Value *countLanesBelow(IRBuilderBase &B, Value *Thread, Value *Count,
                              unsigned WarpSize) {
  Value *FirstLane = B.CreateAnd(Thread, ~(WarpSize - 1));
  return emitUMin(B, B.CreateSub(Count, FirstLane), B.getInt32(WarpSize));
}

} // namespace llvm::omp::gpu

#endif // LLVM_LIB_FRONTEND_OPENMP_OMPGPUMEMORY_H
