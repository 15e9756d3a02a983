//===- Counters.cpp - Makes device code count what it does ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The counters behind LIBOMPTARGET_VGPU_STATS. countInstructions runs before
// the lowering adds instructions of its own, and leaves each block's count as
// metadata on its terminator. addCounters later turns that into a call.
//
//===----------------------------------------------------------------------===//

#include "HostCalls.h"
#include "Lowering.h"
#include "ir/Conventions.h"
#include "machine/Operations.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

/// Whether a back end makes no instruction of \p I.
static bool isFree(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return isa<PHINode, AllocaInst>(I) || (Call && Call->isAssumeLikeIntrinsic());
}

void omp::target::vgpu::countInstructions(Module &M) {
  for (Function &F : M)
    for (BasicBlock &Block : F)
      if (!getInstructionCount(Block))
        setInstructionCount(Block, Block.size() - count_if(Block, isFree));
}

static void countAccesses(Instruction &I) {
  IRBuilder<> B(&I);
  auto Count = [&](Value *Address, auto Size) {
    if (!isa<AllocaInst>(Address->stripInBoundsOffsets()))
      callHost(B, ops::countAccess, Address, Size);
  };
  if (isa<LoadInst, StoreInst>(I))
    Count(getLoadStorePointerOperand(&I),
          I.getDataLayout()
              .getTypeStoreSize(getLoadStoreType(&I))
              .getFixedValue());
  if (auto *Copy = dyn_cast<MemTransferInst>(&I))
    Count(Copy->getRawSource(), Copy->getLength());
  if (auto *Fill = dyn_cast<MemIntrinsic>(&I))
    Count(Fill->getRawDest(), Fill->getLength());
}

void omp::target::vgpu::addCounters(Module &M) {
  for (Function &F : M) {
    for (BasicBlock &Block : F) {
      unsigned NumDivisions = 0;
      for (Instruction &I : Block) {
        NumDivisions += I.isIntDivRem();
        countAccesses(I);
      }
      const std::optional<unsigned> NumInstructions =
          getInstructionCount(Block);
      assert(NumInstructions && "the block was added after countInstructions");
      IRBuilder<> B(Block.getTerminator());
      if (*NumInstructions)
        callHost(B, ops::countBlock, *NumInstructions, NumDivisions);
    }
  }
}
