//===- OMPGPUPrimitives.cpp - Calls to GPU primitives ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/Frontend/OpenMP/OMPDeviceConstants.h"
#include "llvm/Frontend/OpenMP/OMPGPULoop.h"
#include "llvm/IR/Assumptions.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

namespace {
enum class Result { Void, Int, Pointer };
enum class Effect { None, Reads, Writes, Synchronizes };

struct Description {
  StringLiteral Name;
  Result Returns;
  Effect Does;
};
} // namespace

/// In the order of Primitive.
static constexpr Description Descriptions[] = {
    {"__kmpc_gpu_thread_id", Result::Int, Effect::None},
    {"__kmpc_gpu_block_size", Result::Int, Effect::None},
    {"__kmpc_gpu_team_id", Result::Int, Effect::None},
    {"__kmpc_gpu_num_teams", Result::Int, Effect::None},
    {"__kmpc_gpu_shuffle_down", Result::Int, Effect::Synchronizes},
    {"__kmpc_gpu_shuffle_from", Result::Int, Effect::Synchronizes},
    {"__kmpc_gpu_warp_barrier", Result::Void, Effect::Synchronizes},
    {"__kmpc_gpu_block_barrier", Result::Void, Effect::Synchronizes},
    {"__kmpc_gpu_reduction_slots", Result::Pointer, Effect::Reads},
    {"__kmpc_gpu_arrive_is_last", Result::Int, Effect::Synchronizes},
    {"__kmpc_gpu_acquire_copies", Result::Pointer, Effect::Writes},
    {"__kmpc_gpu_release_copies", Result::Void, Effect::Writes},
    {"__kmpc_gpu_lock_originals", Result::Void, Effect::Writes},
    {"__kmpc_gpu_unlock_originals", Result::Void, Effect::Writes},
    {"__kmpc_gpu_region_thread_id", Result::Int, Effect::Reads},
    {"__kmpc_gpu_region_size", Result::Int, Effect::Reads},
    {"__kmpc_gpu_region_barrier", Result::Void, Effect::Synchronizes},
    {"__kmpc_gpu_is_initial_thread", Result::Int, Effect::Reads},
    {"__kmpc_gpu_launch_environment", Result::Pointer, Effect::Reads},
};
static_assert(std::size(Descriptions) ==
              static_cast<size_t>(Primitive::LaunchEnvironment) + 1);

static Function *declare(IRBuilderBase &B, const Description &D,
                         ArrayRef<Value *> Arguments) {
  Module &M = *B.GetInsertBlock()->getModule();
  if (Function *F = M.getFunction(D.Name))
    return F;

  Type *ResultTy = B.getVoidTy();
  if (D.Returns == Result::Int)
    ResultTy = B.getInt32Ty();
  else if (D.Returns == Result::Pointer)
    ResultTy = B.getPtrTy();
  SmallVector<Type *> Parameters;
  for (Value *Argument : Arguments)
    Parameters.push_back(Argument->getType());

  Function *F = Function::Create(FunctionType::get(ResultTy, Parameters, false),
                                 GlobalValue::ExternalLinkage, D.Name, M);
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

Value *gpu::emitPrimitive(IRBuilderBase &B, Primitive P,
                          ArrayRef<Value *> Arguments) {
  const Description &D = Descriptions[static_cast<size_t>(P)];
  CallInst *Call = B.CreateCall(declare(B, D, Arguments), Arguments);
  // This also tells OpenMPOpt that the call hides no parallel region.
  if (D.Does == Effect::Synchronizes)
    markSPMDAmenable(*Call);
  return Call;
}

bool gpu::isStatelessPrimitive(const Function &F) {
  ArrayRef<Description> Stateless(
      Descriptions, static_cast<size_t>(Primitive::RegionThreadId));
  // OpenMPOpt's internal copies have a suffix.
  StringRef Name = F.getName().split('.').first;
  return Name == TileSizeName || Name == TileIterationName ||
         any_of(Stateless,
                [&](const Description &D) { return D.Name == Name; });
}

void gpu::markSPMDAmenable(CallInst &Call) {
  addAssumptions(Call, {"ompx_spmd_amenable"});
}

static bool isCallTo(const Instruction &I, const Function *Callee) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->getCalledOperand() == Callee;
}

static bool isSPMD(const CallInst &Init) {
  constexpr unsigned ConfigurationField = 0;
  constexpr unsigned ExecModeField = 2;
  const auto *Environment =
      cast<GlobalVariable>(Init.getArgOperand(0)->stripPointerCasts());
  const Constant *Mode = Environment->getInitializer()
                             ->getAggregateElement(ConfigurationField)
                             ->getAggregateElement(ExecModeField);
  return cast<ConstantInt>(Mode)->equalsInt(OMP_TGT_EXEC_MODE_SPMD);
}

bool gpu::makeParallelKernel(Function &Kernel) {
  Module &M = *Kernel.getParent();
  Function *TargetInit = M.getFunction("__kmpc_target_init");
  auto Found = find_if(instructions(Kernel), [&](const Instruction &I) {
    return isCallTo(I, TargetInit);
  });
  if (Found == inst_end(Kernel) || !isSPMD(cast<CallInst>(*Found)))
    return false;

  auto &Old = cast<CallInst>(*Found);
  FunctionCallee Init = M.getOrInsertFunction(
      ParallelKernelInitName,
      FunctionType::get(Type::getVoidTy(M.getContext()),
                        TargetInit->getFunctionType()->params(), false));
  cast<Function>(Init.getCallee())->setConvergent();
  cast<Function>(Init.getCallee())->setDoesNotThrow();
  IRBuilder<>(&Old).CreateCall(Init,
                               {Old.getArgOperand(0), Old.getArgOperand(1)});
  // Every thread runs the user's code.
  Old.replaceAllUsesWith(ConstantInt::getAllOnesValue(Old.getType()));
  Old.eraseFromParent();
  // A declaration alone would have the definition linked in.
  if (TargetInit->use_empty() && TargetInit->isDeclaration())
    TargetInit->eraseFromParent();
  return true;
}

bool gpu::isParallelKernel(const Function &F) {
  const Function *Init = F.getParent()->getFunction(ParallelKernelInitName);
  return Init && any_of(instructions(F), [&](const Instruction &I) {
           return isCallTo(I, Init);
         });
}
