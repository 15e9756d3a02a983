//===- Guards.cpp - Accesses that a GPU refuses ---------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostCalls.h"
#include "Lowering.h"
#include "machine/Operations.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

/// NVIDIA's instructions need their operand aligned to its size, which is at
/// most 16 bytes. The back end picks the widest that the IR's alignment allows.
/// AMD's take any address, unless they are atomic.
static Align getNeededAlignment(Instruction &I, const GPUKind &Kind) {
  if (Kind.IsAMDGPU && !I.isAtomic())
    return Align(1);
  const DataLayout &DL = I.getDataLayout();
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    return Align(DL.getTypeStoreSize(I.getOperand(1)->getType()));
  const uint64_t Size = DL.getTypeStoreSize(getLoadStoreType(&I));
  return std::min(getLoadStoreAlignment(&I),
                  Align(bit_floor(std::clamp<uint64_t>(Size, 1, 16))));
}

static void guardAlignment(Instruction &I, Value *Pointer, Align Needed) {
  const DataLayout &DL = I.getDataLayout();
  APInt Offset(DL.getIndexTypeSizeInBits(Pointer->getType()), 0);
  const auto *Variable = dyn_cast<AllocaInst>(
      Pointer->stripAndAccumulateConstantOffsets(DL, Offset, true));
  if (Needed == 1 ||
      (Variable &&
       commonAlignment(Variable->getAlign(), Offset.getZExtValue()) >= Needed))
    return;
  IRBuilder<> B(&I);
  Value *Excess = B.CreateAnd(B.CreatePtrToInt(Pointer, B.getInt64Ty()),
                              Needed.value() - 1);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      B.CreateIsNotNull(Excess), &I, /*Unreachable=*/true,
      MDBuilder(I.getContext()).createUnlikelyBranchWeights()));
  emitFailure(B, "misaligned address: the access needs a multiple of " +
                     Twine(Needed.value()));
}

/// Whether \p Update would be lost if its operand were in host memory. PCIe has
/// only three atomics: add, exchange and compare-and-swap. The back end builds
/// other operations from compare-and-swap only at system scope. gfx94x and
/// gfx12 can do every operation on host memory at a narrower scope.
static bool failsOverPCIe(const AtomicRMWInst &Update) {
  const StringRef Chip =
      Update.getFunction()->getFnAttribute("target-cpu").getValueAsString();
  return !Update.isFloatingPointOperation() &&
         Update.getOperation() != AtomicRMWInst::Add &&
         Update.getOperation() != AtomicRMWInst::Xchg &&
         Update.getSyncScopeID() != SyncScope::System &&
         !Chip.starts_with("gfx94") && !Chip.starts_with("gfx12");
}

static void guardHostAtomic(AtomicRMWInst &Update) {
  IRBuilder<> B(&Update);
  Value *IsOnHost = B.CreateIsNotNull(
      callHost(B, ops::isHostMemory, Update.getPointerOperand()));
  B.SetInsertPoint(
      SplitBlockAndInsertIfThen(IsOnHost, &Update, /*Unreachable=*/true));
  emitFailure(B, "an atomic '" +
                     AtomicRMWInst::getOperationName(Update.getOperation()) +
                     "' on host memory needs system scope: PCIe lacks it");
}

void omp::target::vgpu::guardAccesses(Module &M, const GPUKind &Kind) {
  for (Function &F : M) {
    // From the end, so that splitting a block moves few instructions.
    const SmallVector<Instruction *> Original(
        make_pointer_range(instructions(F)));
    for (Instruction *I : reverse(Original)) {
      if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
        continue;
      guardAlignment(*I, I->getOperand(isa<StoreInst>(I)),
                     getNeededAlignment(*I, Kind));
      if (auto *Update = dyn_cast<AtomicRMWInst>(I);
          Update && Kind.IsAMDGPU && failsOverPCIe(*Update))
        guardHostAtomic(*Update);
    }
  }
}
