//===- AMDGPUSpecializeRuntime.cpp - Fit a runtime to the chip ------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This runs before any optimization of the link, so that the inliner sees
// matching features and OpenMPOpt sees a constant wave size.
//
//===----------------------------------------------------------------------===//

#include "AMDGPUSpecializeRuntime.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

/// The value that \p Word has in the lane \p Source. GFX7 has no ds_bpermute,
/// and readlane takes one source for the whole wave, so this tries all 64.
static Value *readFromLane(IRBuilderBase &B, Value *Word, Value *Source) {
  Value *Result = B.getInt32(0);
  for (unsigned Lane = 0; Lane != 64; ++Lane)
    Result = B.CreateSelect(B.CreateICmpEQ(Source, B.getInt32(Lane)),
                            B.CreateIntrinsic(B.getInt32Ty(),
                                              Intrinsic::amdgcn_readlane,
                                              {Word, B.getInt32(Lane)}),
                            Result);
  return Result;
}

/// The runtime uses DPP only as `row_shl`, with zeros from past the row's end.
static Value *shiftInRow(IRBuilderBase &B, const CallInst &DPP) {
  constexpr unsigned RowSize = 16;
  const uint64_t Control = cast<ConstantInt>(DPP.getOperand(2))->getZExtValue();
  Value *Lane = B.getInt32(0);
  for (auto Half : {Intrinsic::amdgcn_mbcnt_lo, Intrinsic::amdgcn_mbcnt_hi})
    Lane = B.CreateIntrinsic(Half, {}, {B.getInt32(~0U), Lane});
  Value *Source = B.CreateAdd(Lane, B.getInt32(Control % RowSize));
  return B.CreateSelect(
      B.CreateICmpULT(B.CreateXor(Lane, Source), B.getInt32(RowSize)),
      readFromLane(B, DPP.getOperand(1), Source), B.getInt32(0));
}

/// The value that replaces \p Call on \p Chip, or null if the call can stay.
static Value *specialize(IntrinsicInst &Call, const MCSubtargetInfo &Chip) {
  IRBuilder<> B(&Call);
  switch (Call.getIntrinsicID()) {
  case Intrinsic::amdgcn_wavefrontsize:
    return B.getInt32(Chip.checkFeatures("+wavefrontsize32") ? 32 : 64);
  case Intrinsic::amdgcn_ds_bpermute:
    if (Chip.checkFeatures("+gfx8-insts"))
      return nullptr;
    return readFromLane(B, Call.getOperand(1),
                        B.CreateAnd(B.CreateLShr(Call.getOperand(0), 2), 63));
  case Intrinsic::amdgcn_update_dpp:
    return Chip.checkFeatures("+dpp") ? nullptr : shiftInRow(B, Call);
  default:
    return nullptr;
  }
}

PreservedAnalyses AMDGPUSpecializeRuntimePass::run(Module &M,
                                                   ModuleAnalysisManager &) {
  if (!M.getModuleFlag("openmp-device"))
    return PreservedAnalyses::all();
  // Copy the attributes from one of the program's kernels. The TargetMachine of
  // the link does not know whether that was built with -mwavefrontsize64.
  const auto Model = find_if(M, [](const Function &F) {
    return F.hasFnAttribute("kernel") && F.hasFnAttribute("target-cpu");
  });
  for (Function &F : M) {
    if (F.isDeclaration() || F.hasFnAttribute("target-cpu"))
      continue;
    for (const StringRef Name : {"target-cpu", "target-features"}) {
      F.removeFnAttr(Name);
      if (Model != M.end() && Model->hasFnAttribute(Name))
        F.addFnAttr(Model->getFnAttribute(Name));
    }
    const MCSubtargetInfo &Chip = *TM.getSubtargetImpl(F);
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      auto *Call = dyn_cast<IntrinsicInst>(&I);
      if (Value *Result = Call ? specialize(*Call, Chip) : nullptr) {
        Call->replaceAllUsesWith(Result);
        Call->eraseFromParent();
      }
    }
  }
  return PreservedAnalyses::none();
}
