//===- Optimize.cpp - Inlining a whole program ----------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The driver optimizes. All that it needs from us is to see each kernel whole,
// so only steps that make no new types are taken: the usual pipeline makes
// integers and vectors of widths that SPIR-V lacks.
//
// Calls are inlined from the kernels down, so that the time follows the size of
// the result. From the leaves up, a chain of calls would be copied once for
// each of its links.
//
//===----------------------------------------------------------------------===//

#include "Linker.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/IPO/Internalize.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace llvm::opencl;

/// A function that has several callers, and more instructions than this once
/// its own calls are inlined, is left to the driver. Without a limit, nested
/// calls multiply the size of a program.
static constexpr uint64_t MaxCopiedSize = 1000;

static void dropDeadCode(Module &M) {
  ModuleAnalysisManager Analyses;
  GlobalDCEPass().run(M, Analyses);
}

void opencl::keepOnlyKernels(Module &M) {
  internalizeModule(M, [](const GlobalValue &GV) {
    return isa<Function>(GV) && isKernel(cast<Function>(GV));
  });
  dropDeadCode(M);
}

Error opencl::checkNoRecursion(Module &M) {
  CallGraph Graph(M);
  for (auto It = scc_begin(&Graph); !It.isAtEnd(); ++It) {
    if (!It.hasCycle())
      continue;
    const Function &F = *It->front()->getFunction();
    std::string Line;
    if (const DISubprogram *SP = F.getSubprogram())
      Line = (SP->getFilename() + ":" + Twine(SP->getLine()) + ": ").str();
    return createStringError(Line + "error: '" + demangle(F.getName()) +
                             "' is recursive, which OpenCL does not allow");
  }
  return Error::success();
}

static void promoteVariables(Function &F) {
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : F.getEntryBlock())
    if (auto *A = dyn_cast<AllocaInst>(&I); A && isAllocaPromotable(A))
      Variables.push_back(A);
  DominatorTree Dominators(F);
  PromoteMemToReg(Variables, Dominators);
}

/// The functions to inline, each with its size once its calls are inlined.
using InlinedSizes = DenseMap<const Function *, uint64_t>;

static InlinedSizes chooseFunctions(Module &M) {
  InlinedSizes Sizes;
  CallGraph Graph(M);
  for (auto It = scc_begin(&Graph); !It.isAtEnd(); ++It) {
    const Function *F = It->front()->getFunction();
    if (!F || F->isDeclaration() || F->hasFnAttribute(Attribute::NoInline))
      continue;
    uint64_t Size = F->getInstructionCount();
    for (const CallGraphNode::CallRecord &Call : *It->front())
      Size += Sizes.lookup(Call.second->getFunction());
    if (Size <= MaxCopiedSize || (F->hasOneUse() && !isKernel(*F)))
      Sizes[F] = Size;
  }
  return Sizes;
}

static void inlineInto(Function &F, const InlinedSizes &Chosen) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      Calls.push_back(Call);
  // Inline from the last call to the first. Inlining splits the block at the
  // call and moves what follows, which is then short.
  while (!Calls.empty()) {
    CallBase *Call = Calls.pop_back_val();
    InlineFunctionInfo Info;
    if (Chosen.contains(Call->getCalledFunction()) &&
        InlineFunction(*Call, Info).isSuccess())
      append_range(Calls, Info.InlinedCallSites);
  }
}

void opencl::inlineCalls(Module &M) {
  // With debug information, each inlined instruction would carry the whole
  // chain of calls that led to it. The driver gets none of that anyway.
  StripDebugInfo(M);
  for (Function &F : M)
    if (!F.isDeclaration())
      promoteVariables(F);
  InlinedSizes Chosen = chooseFunctions(M);
  for (Function &F : M) {
    if (F.isDeclaration() || (Chosen.contains(&F) && !isKernel(F)))
      continue;
    inlineInto(F, Chosen);
    promoteVariables(F);
  }
  dropDeadCode(M);
}

void opencl::fuseMultiplyAdds(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    if (F.getIntrinsicID() != Intrinsic::fmuladd)
      continue;
    F.replaceAllUsesWith(
        Intrinsic::getDeclaration(&M, Intrinsic::fma, F.getReturnType()));
    F.eraseFromParent();
  }
}
