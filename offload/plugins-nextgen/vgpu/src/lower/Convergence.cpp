//===- Convergence.cpp - Where each lane is -------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Operations on "the active lanes" need to know which lanes a GPU would have
// there together. The machine lets the lanes that are least far through the
// program go first, and this file defines "far":
//
//  - A function's instructions get places in an order in which every edge but
//    a loop's back edge goes forward, and a loop comes before all that follows.
//  - A lane's position is the places of the calls that it is in, and then that
//    of the operation. Positions are compared like words in a dictionary.
//  - Lanes reconverge at the end of each iteration, so that none is ever a
//    whole iteration ahead of another.
//
// Only calls and loops that can lead to such an operation are touched.
//
//===----------------------------------------------------------------------===//

#include "HostCalls.h"
#include "Lowering.h"
#include "machine/Operations.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

using CallSet = SmallSetVector<CallInst *, 32>;

/// The calls that may lead to one of \p Operations.
static CallSet findCallers(Module &M, ArrayRef<CallInst *> Operations) {
  CallSet Callers;
  SmallSetVector<Function *, 16> Functions;
  auto Add = [&](CallInst &Call) {
    Callers.insert(&Call);
    Functions.insert(Call.getFunction());
  };
  for (CallInst *Operation : Operations)
    Functions.insert(Operation->getFunction());

  bool HasAddedIndirectCalls = false;
  for (size_t Next = 0; Next != Functions.size(); ++Next) {
    Function *Callee = Functions[Next];
    for (User *U : Callee->users())
      if (auto *Call = dyn_cast<CallInst>(U);
          Call && Call->getCalledOperand() == Callee)
        Add(*Call);
    if (HasAddedIndirectCalls || !Callee->hasAddressTaken())
      continue;
    HasAddedIndirectCalls = true;
    for (Function &F : M)
      for (Instruction &I : instructions(F))
        if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isIndirectCall())
          Add(*Call);
  }
  return Callers;
}

/// Sort blocks by the reverse post-order numbers of the headers of their loops,
/// outermost first, and then by their own.
static SmallVector<BasicBlock *> orderBlocks(Function &F, const LoopInfo &LI) {
  const ReversePostOrderTraversal<Function *> Traversal(&F);
  SmallVector<BasicBlock *> Blocks(Traversal.begin(), Traversal.end());
  DenseMap<BasicBlock *, SmallVector<size_t, 4>> Keys;
  for (auto [Number, Block] : enumerate(Blocks)) {
    const Loop *Around = LI.getLoopFor(Block);
    if (Around && Around->getHeader() == Block)
      Around = Around->getParentLoop();
    SmallVector<size_t, 4> Key;
    if (Around)
      Key = Keys.at(Around->getHeader());
    Key.push_back(Number);
    Keys[Block] = Key;
  }
  sort(Blocks,
       [&](BasicBlock *X, BasicBlock *Y) { return Keys.at(X) < Keys.at(Y); });
  return Blocks;
}

/// Give \p L one latch, which all its other blocks come before, and have the
/// lanes meet there.
static CallInst *reconvergeAtLatch(Loop &L, DominatorTree &DT, LoopInfo &LI) {
  SmallVector<BasicBlock *> Latches;
  L.getLoopLatches(Latches);
  const SmallSetVector<BasicBlock *, 4> Unique(Latches.begin(), Latches.end());
  BasicBlock *Latch = SplitBlockPredecessors(
      L.getHeader(), Unique.getArrayRef(), ".reconverge", &DT, &LI);
  IRBuilder<> B(Latch->getTerminator());
  return callHost(B, ops::reconverge, 0);
}

static void numberPlaces(Function &F, CallSet &Operations,
                         const CallSet &Callers, uint32_t &NextPlace) {
  DominatorTree DT(F);
  LoopInfo LI(DT);
  SmallSetVector<Loop *, 8> Loops;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Operations.contains(Call) || Callers.contains(Call))
      for (Loop *L = LI.getLoopFor(I.getParent()); L; L = L->getParentLoop())
        Loops.insert(L);
  for (Loop *L : Loops)
    Operations.insert(reconvergeAtLatch(*L, DT, LI));

  for (BasicBlock *Block : orderBlocks(F, LI)) {
    for (Instruction &I : make_early_inc_range(*Block)) {
      auto *Call = dyn_cast<CallInst>(&I);
      IRBuilder<> B(&I);
      if (Operations.contains(Call)) {
        Call->setArgOperand(0, B.getInt32(NextPlace++));
      } else if (Callers.contains(Call)) {
        callHost(B, ops::enterCall, NextPlace++);
        Call->setTailCallKind(CallInst::TCK_None);
        B.SetInsertPoint(Call->getNextNode());
        callHost(B, ops::leaveCall);
      }
    }
  }
}

void omp::target::vgpu::addConvergence(Module &M,
                                       ArrayRef<CallInst *> Operations) {
  const CallSet Callers = findCallers(M, Operations);
  CallSet Numbered(Operations.begin(), Operations.end());
  SmallSetVector<Function *, 16> Functions;
  for (CallInst *Call : concat<CallInst *const>(Operations, Callers))
    Functions.insert(Call->getFunction());
  uint32_t NextPlace = 0;
  for (Function *F : Functions)
    numberPlaces(*F, Numbered, Callers, NextPlace);
}
