//===- LowerAtomics.cpp - NVPTX's memory intrinsics as plain IR -----------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// NVPTX has intrinsics for atomics, fences and cached loads, where AMDGPU has
// plain instructions with a scope. Turning the former into the latter lets the
// machine and the checker handle both kinds alike.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "ir/Conventions.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

static Value *expandAtomic(IRBuilderBase &B, CallInst &Call, StringRef Name,
                           SyncScope::ID Reach) {
  constexpr AtomicOrdering Relaxed = AtomicOrdering::Monotonic;
  Name.consume_front("load.");
  Name = Name.split('.').first;
  if (Name == "cas")
    return B.CreateExtractValue(
        B.CreateAtomicCmpXchg(Call.getOperand(0), Call.getOperand(1),
                              Call.getOperand(2), MaybeAlign(), Relaxed,
                              Relaxed, Reach),
        0);
  const bool IsReal = Call.getType()->isFloatingPointTy();
  const auto Operation =
      StringSwitch<AtomicRMWInst::BinOp>(Name)
          .Case("add", IsReal ? AtomicRMWInst::FAdd : AtomicRMWInst::Add)
          .Case("exch", AtomicRMWInst::Xchg)
          .Case("min", AtomicRMWInst::Min)
          .Case("max", AtomicRMWInst::Max)
          .Case("inc", AtomicRMWInst::UIncWrap)
          .Case("dec", AtomicRMWInst::UDecWrap)
          .Case("and", AtomicRMWInst::And)
          .Case("or", AtomicRMWInst::Or)
          .Case("xor", AtomicRMWInst::Xor)
          .Default(AtomicRMWInst::BAD_BINOP);
  if (Operation == AtomicRMWInst::BAD_BINOP)
    return nullptr;
  return B.CreateAtomicRMW(Operation, Call.getOperand(0), Call.getOperand(1),
                           MaybeAlign(), Relaxed, Reach);
}

static Value *expand(CallInst &Call, StringRef Name) {
  IRBuilder<> B(&Call);
  const SyncScope::ID Reach =
      Name.contains(".cta")
          ? B.getContext().getOrInsertSyncScopeID(TeamScopeName)
          : static_cast<SyncScope::ID>(SyncScope::System);
  if (Name.consume_front("llvm.nvvm.atomic."))
    return expandAtomic(B, Call, Name, Reach);
  if (Name.starts_with("llvm.nvvm.membar."))
    return B.CreateFence(AtomicOrdering::SequentiallyConsistent, Reach);
  if (Name.starts_with("llvm.nvvm.ldg.global."))
    return B.CreateAlignedLoad(Call.getType(), Call.getOperand(0), Align(1));
  return nullptr;
}

void omp::target::vgpu::expandMemoryIntrinsics(Module &M) {
  for (Function &F : M) {
    if (!F.isIntrinsic())
      continue;
    for (User *U : make_early_inc_range(F.users())) {
      auto *Call = cast<CallInst>(U);
      if (Value *Result = expand(*Call, F.getName())) {
        Call->replaceAllUsesWith(Result);
        Call->eraseFromParent();
      }
    }
  }
}
