//===- OMPGPUPrimitives.cpp - Calls into DeviceRTL ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/Frontend/OpenMP/OMPGPULoop.h"
#include "llvm/Frontend/OpenMP/OMPGPUPlan.h"
#include "llvm/Frontend/OpenMP/OMPGPUReduction.h"
#include "llvm/Frontend/OpenMP/OMPRuntimeCalls.h"
#include "llvm/IR/Assumptions.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

namespace {
enum class Effect { None, Reads, Writes, Synchronizes };

struct Description {
  StringLiteral Name;
  Effect Does;
  bool NeedsState;
};
} // namespace

static constexpr Description Descriptions[] = {
#define OMP_GPU_PRIMITIVE(Enum, Name, Does, NeedsState, ...)                   \
  {Name, Effect::Does, NeedsState},
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.def"
};

static FunctionType *getType(IRBuilderBase &B, Primitive P) {
  Type *Void = B.getVoidTy();
  Type *Int32 = B.getInt32Ty();
  Type *Int64 = B.getInt64Ty();
  Type *Ptr = B.getPtrTy();
  const std::vector<Type *> Signatures[] = {
#define OMP_GPU_PRIMITIVE(Enum, Name, Does, NeedsState, ...) {__VA_ARGS__},
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.def"
  };
  const ArrayRef<Type *> Types = Signatures[static_cast<size_t>(P)];
  return FunctionType::get(Types.front(), Types.drop_front(), false);
}

static Function *declare(IRBuilderBase &B, Primitive P) {
  const Description &D = Descriptions[static_cast<size_t>(P)];
  Module &M = *B.GetInsertBlock()->getModule();
  if (Function *F = M.getFunction(D.Name))
    return F;

  Function *F =
      Function::Create(getType(B, P), GlobalValue::ExternalLinkage, D.Name, M);
  F->setDoesNotThrow();
  if (D.Does == Effect::Writes || D.Does == Effect::Synchronizes) {
    F->setConvergent();
    return F;
  }
  F->setNoSync();
  F->setWillReturn();
  F->setMemoryEffects(D.Does == Effect::None ? MemoryEffects::none()
                                             : MemoryEffects::readOnly());
  return F;
}

bool gpu::isGPU(const Module &M) {
  const Triple T(M.getTargetTriple());
  return T.isNVPTX() || T.isAMDGCN();
}

unsigned gpu::getWaveSize(const Function &F) {
  return chooseWaveSize(Triple(F.getParent()->getTargetTriple()),
                        F.getFnAttribute("target-features").getValueAsString());
}

StringRef gpu::getName(Primitive P) {
  return Descriptions[static_cast<size_t>(P)].Name;
}

static constexpr char RegionIsBlockName[] = "omp-region-is-block";

void gpu::assumeRegionIsBlock(Function &Kernel) {
  Kernel.addFnAttr(RegionIsBlockName);
}

static Primitive getBlockPrimitive(Primitive P) {
  switch (P) {
  case Primitive::RegionThreadId:
    return Primitive::ThreadId;
  case Primitive::RegionSize:
    return Primitive::BlockSize;
  case Primitive::RegionBarrier:
    return Primitive::BlockBarrier;
  default:
    return P;
  }
}

Value *gpu::emitPrimitive(IRBuilderBase &B, Primitive P,
                          ArrayRef<Value *> Arguments) {
  if (B.GetInsertBlock()->getParent()->hasFnAttribute(RegionIsBlockName))
    P = getBlockPrimitive(P);
  CallInst *Call = B.CreateCall(declare(B, P), Arguments);
  // This also tells OpenMPOpt that the call hides no parallel region.
  if (Descriptions[static_cast<size_t>(P)].Does == Effect::Synchronizes)
    markSPMDAmenable(*Call);
  return Call;
}

Value *gpu::emitLaunchEnvironment(IRBuilderBase &B) {
  const Function &F = *B.GetInsertBlock()->getParent();
  return isParallelKernel(F) ? F.getArg(0)
                             : emitPrimitive(B, Primitive::LaunchEnvironment);
}

bool gpu::isStatelessPrimitive(const Function &F) {
  // OpenMPOpt's internal copies have a suffix.
  StringRef Name = F.getName().split('.').first;
  return Name == TileSizeCall::getCalleeName() ||
         Name == TileIterationCall::getCalleeName() ||
         any_of(Descriptions, [&](const Description &D) {
           return !D.NeedsState && D.Name == Name;
         });
}

void gpu::markSPMDAmenable(CallInst &Call) {
  addAssumptions(Call, {"ompx_spmd_amenable"});
}

static CallInst *findCall(const Function &F, StringRef Name) {
  if (Function *Callee = F.getParent()->getFunction(Name))
    for (User *U : Callee->users())
      if (isCallOf(U, Name) && cast<CallInst>(U)->getFunction() == &F)
        return cast<CallInst>(U);
  return nullptr;
}

CallInst *gpu::findKernelInit(Function &F) {
  CallInst *Init = findCall(F, getRuntimeName(OMPRTL___kmpc_target_init));
  return Init ? Init : findCall(F, getName(Primitive::ParallelKernelInit));
}

KernelEnvironment gpu::getEnvironment(const CallInst &Init) {
  return KernelEnvironment(
      *cast<GlobalVariable>(Init.arg_begin()->get()->stripPointerCasts()));
}

void gpu::reserveSlots(Function &F, uint64_t Size) {
  if (CallInst *Init = findKernelInit(F))
    return getEnvironment(*Init).setReductionBuffer(static_cast<int32_t>(Size),
                                                    SlotPerTeam);
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallInst>(U))
      reserveSlots(*Call->getFunction(), Size);
}

bool gpu::makeParallelKernel(Function &Kernel) {
  CallInst *Old = findCall(Kernel, getRuntimeName(OMPRTL___kmpc_target_init));
  if (!Old || !(getEnvironment(*Old).getExecMode() & OMP_TGT_EXEC_MODE_SPMD))
    return false;

  IRBuilder<> B(Old);
  emitPrimitive(B, Primitive::ParallelKernelInit,
                SmallVector<Value *>(Old->args()));
  // Every thread runs the user's code.
  Function *TargetInit = Old->getCalledFunction();
  Old->replaceAllUsesWith(ConstantInt::getAllOnesValue(Old->getType()));
  Old->eraseFromParent();
  // A declaration alone would have the definition linked in.
  if (TargetInit->use_empty() && TargetInit->isDeclaration())
    TargetInit->eraseFromParent();
  return true;
}

bool gpu::isParallelKernel(const Function &F) {
  return findCall(F, getName(Primitive::ParallelKernelInit));
}
