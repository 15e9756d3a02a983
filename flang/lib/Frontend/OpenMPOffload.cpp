//===- OpenMPOffload.cpp - The steps that offloading adds -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMPOffload.h"
#include "GPUModule.h"
#include "flang/Optimizer/Dialect/Support/FIRContext.h"
#include "flang/Optimizer/Transforms/OMPOffload.h"
#include "flang/Optimizer/Transforms/Passes.h"
#include "flang/Tools/CrossToolHelpers.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Frontend/OpenMP/OMPGPUFork.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/OpenMPLoopTiles.h"
#include "llvm/Transforms/IPO/OpenMPReductions.h"

using namespace Fortran;
namespace offload = fir::offload;

namespace {
/// Runs one step of OMPOffload.h on the module.
struct OffloadStep
    : mlir::PassWrapper<OffloadStep, mlir::OperationPass<mlir::ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(OffloadStep)

  using Function = llvm::LogicalResult (*)(mlir::ModuleOp);

  explicit OffloadStep(Function function) : function(function) {}

  void runOnOperation() override {
    if (mlir::failed(function(getOperation())))
      signalPassFailure();
  }

  Function function;
};

/// Moves the variables that a team's workers may reach off the stack. It must
/// see the private copies that OpenMPReductionsPass makes.
struct ShareStackVariablesPass : llvm::PassInfoMixin<ShareStackVariablesPass> {
  llvm::PreservedAnalyses run(llvm::Module &module,
                              llvm::ModuleAnalysisManager &) {
    llvm::omp::gpu::shareStackVariables(module);
    return llvm::PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }
};
} // namespace

static void addStep(mlir::PassManager &pm, OffloadStep::Function function) {
  pm.addPass(std::make_unique<OffloadStep>(function));
}

static bool isForDevice(mlir::ModuleOp module) {
  return mlir::cast<mlir::omp::OffloadModuleInterface>(module.getOperation())
      .getIsTargetDevice();
}

static bool isForGPU(mlir::ModuleOp module) {
  const llvm::Triple triple = fir::getTargetTriple(module);
  return isForDevice(module) && (triple.isNVPTX() || triple.isAMDGCN());
}

static llvm::SmallVector<mlir::omp::TargetOp>
getTargets(mlir::ModuleOp module) {
  llvm::SmallVector<mlir::omp::TargetOp> targets;
  module.walk([&](mlir::omp::TargetOp target) { targets.push_back(target); });
  return targets;
}

static void addGPUPasses(mlir::PassManager &pm,
                         MLIRToLLVMPassPipelineConfig &config) {
  addStep(pm, [](mlir::ModuleOp module) {
    llvm::for_each(getTargets(module), offload::tryMakeParallelKernel);
    offload::flattenReductions(module);
    return offload::checkAssignments(module);
  });

  config.StackArrays = false;
  config.DebugInfo =
      std::min(config.DebugInfo, llvm::codegenoptions::DebugLineTablesOnly);
  config.registerFIROptEarlyEPCallbacks(
      [](mlir::PassManager &pm, llvm::OptimizationLevel level) {
        addStep(pm, [](mlir::ModuleOp module) {
          offload::keepTemporariesOnStack(module);
          return mlir::success();
        });
        fir::MemoryAllocationOptOptions options;
        options.dynamicArrayOnHeap = true;
        pm.addNestedPass<mlir::func::FuncOp>(
            fir::createMemoryAllocationOpt(options));
        // What compiles must not depend on the level.
        if (!level.isOptimizingForSpeed())
          pm.addPass(fir::createSimplifyIntrinsics());
      });
}

void frontend::addOffloadPasses(mlir::PassManager &pm,
                                MLIRToLLVMPassPipelineConfig &config,
                                mlir::ModuleOp module) {
  if (!module->hasAttr("omp.version"))
    return;
  addStep(pm, [](mlir::ModuleOp module) {
    offload::indexCombinersFromOne(module);
    llvm::for_each(getTargets(module), offload::evaluateLaunchOnHost);
    if (mlir::failed(offload::prepareDeviceConstructs(module)))
      return mlir::failure();
    if (isForDevice(module))
      offload::removeHostCode(module);
    return mlir::success();
  });
  if (!isForGPU(module))
    return;
  module->setAttr(mlir::omp::offload::kFastLoops,
                  mlir::BoolAttr::get(module.getContext(),
                                      config.OptLevel.isOptimizingForSpeed()));
  addGPUPasses(pm, config);
}

void frontend::addOffloadChecks(mlir::PassManager &pm, mlir::ModuleOp module) {
  if (isForGPU(module))
    addStep(pm, offload::checkGPUCode);
}

void frontend::finishOffloadModule(llvm::Module &translated,
                                   mlir::ModuleOp module) {
  if (!isForGPU(module))
    return;
  // The host looks up only these, so the link may drop the rest.
  for (auto global : module.getOps<mlir::LLVM::GlobalOp>()) {
    llvm::GlobalValue *variable = translated.getNamedValue(global.getName());
    if (variable->hasCommonLinkage())
      variable->setLinkage(llvm::GlobalValue::WeakAnyLinkage);
    if (!variable->isDeclaration() && !variable->hasLocalLinkage() &&
        !mlir::cast<mlir::omp::DeclareTargetInterface>(global.getOperation())
             .isDeclareTarget())
      variable->setVisibility(llvm::GlobalValue::HiddenVisibility);
  }
  finishGPUModule(translated);
}

void frontend::registerOffloadCallbacks(llvm::PassBuilder &builder,
                                        const llvm::Module &module) {
  if (!llvm::omp::gpu::isGPU(module))
    return;
  builder.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager &passes, llvm::OptimizationLevel) {
        passes.addPass(llvm::OpenMPReductionsPass());
        passes.addPass(ShareStackVariablesPass());
      });
  builder.registerOptimizerEarlyEPCallback(
      [](llvm::ModulePassManager &passes, llvm::OptimizationLevel) {
        passes.addPass(llvm::OpenMPLoopTilesPass());
      });
}
