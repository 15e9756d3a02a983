//===- OpenMPFlatKernel.cpp - A kernel in one function --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMPFlatKernel.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

/// This also ends the inlining of functions that call each other.
static constexpr size_t MaxInlinedInstructions = 200000;

static Function &clone(Function &F) {
  ValueToValueMapTy Copies;
  return *CloneFunction(&F, Copies);
}

FlatKernel::FlatKernel(Function &Body, FunctionAnalysisManager &FAM)
    : F(clone(Body)), Original(Body), FAM(FAM) {}

FlatKernel::~FlatKernel() {
  FAM.clear(F, F.getName());
  F.eraseFromParent();
}

bool FlatKernel::tryToInline(CallBase &Call) {
  Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isDeclaration() || Callee->isInterposable() ||
      Call.isNoInline() || !isInlineViable(*Callee).isSuccess())
    return false;
  NumInlinedInstructions += Callee->getInstructionCount();
  if (NumInlinedInstructions > MaxInlinedInstructions)
    return false;
  // The callee's locations would otherwise keep its scope.
  if (DISubprogram *Scope = F.getSubprogram(); Scope && !Call.getDebugLoc())
    Call.setDebugLoc(DILocation::get(F.getContext(), 0, 0, Scope));
  InlineFunctionInfo Info;
  if (!InlineFunction(Call, Info, /*MergeAttributes=*/true).isSuccess())
    return false;
  Inlined.insert(Callee);
  RegionBlocks.clear();
  return true;
}

bool FlatKernel::tryToInlineRegion(ForkCall &Fork) {
  Function *Outlined = Fork.getRegion();
  if (!Outlined)
    return false;
  IRBuilder<> B(&*F.getEntryBlock().begin());
  Value *ThreadId = B.CreateAlloca(B.getInt32Ty());

  // The serial code has filled the array, and so it is what reads it.
  B.SetInsertPoint(&Fork);
  ThreadId = B.CreateAddrSpaceCast(ThreadId, B.getPtrTy());
  SmallVector<Value *> Arguments(ForkCall::FirstRegionParameter, ThreadId);
  for (auto [Index, Parameter] :
       enumerate(drop_begin(Outlined->args(), Arguments.size()))) {
    Value *Cell =
        B.CreateConstGEP1_64(B.getPtrTy(), Fork.getArgumentsUse(), Index);
    Arguments.push_back(B.CreateBitOrPointerCast(
        B.CreateLoad(B.getPtrTy(), Cell), Parameter.getType()));
  }
  BasicBlock *Entry = Fork.getParent()->splitBasicBlock(&Fork, "omp.region");
  Regions.push_back(
      {Entry, Entry->splitBasicBlock(Fork.getNextNode(), "omp.region.end")});
  B.SetInsertPoint(&Fork);
  B.CreateStore(emitPrimitive(B, Primitive::ThreadId), ThreadId);
  CallInst *Call = B.CreateCall(Outlined, Arguments);
  Call->setCallingConv(Outlined->getCallingConv());
  if (auto *Wrapper = dyn_cast<Function>(Fork.getWrapper()))
    Inlined.insert(Wrapper);
  Fork.eraseFromParent();
  return tryToInline(*Call);
}

void FlatKernel::promoteVariables() {
  FAM.invalidate(F, PreservedAnalyses::none());
  SROAPass(SROAOptions::PreserveCFG).run(F, FAM);
}

SmallSetVector<BasicBlock *, 16> FlatKernel::getBlocks(const Region &R) const {
  SmallSetVector<BasicBlock *, 16> Blocks;
  Blocks.insert(R.Entry);
  for (size_t Next = 0; Next != Blocks.size(); ++Next)
    for (BasicBlock *Successor : successors(Blocks[Next]))
      if (Successor != R.Exit)
        Blocks.insert(Successor);
  return Blocks;
}

bool FlatKernel::isInRegion(const Instruction &I) {
  if (RegionBlocks.empty())
    for (const Region &R : Regions)
      for (const BasicBlock *Block : getBlocks(R))
        RegionBlocks.insert(Block);
  return RegionBlocks.contains(I.getParent());
}

void FlatKernel::replaceOriginal() {
  for (BasicBlock &Block : Original)
    Block.dropAllReferences();
  Original.erase(Original.begin(), Original.end());
  Original.splice(Original.end(), &F);
  for (auto [Copy, Parameter] : zip_equal(F.args(), Original.args()))
    Copy.replaceAllUsesWith(&Parameter);
  Original.setAttributes(F.getAttributes());
  Original.setSubprogram(F.getSubprogram());
  FAM.invalidate(Original, PreservedAnalyses::none());

  // They still describe their reductions, which would take shared memory.
  auto EraseIfDead = [&](Function *Callee) {
    if (!Callee->isDefTriviallyDead())
      return false;
    FAM.clear(*Callee, Callee->getName());
    Callee->eraseFromParent();
    return true;
  };
  while (Inlined.remove_if(EraseIfDead))
    ;
}
