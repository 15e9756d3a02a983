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
#include "flang/Optimizer/Transforms/OMPOffloadPasses.h"
#include "flang/Optimizer/Transforms/Passes.h"
#include "flang/Tools/CrossToolHelpers.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Frontend/OpenMP/OMPGPUFork.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/Frontend/OpenMP/OMPOptions.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/IPO/OpenMPInlineRegions.h"
#include "llvm/Transforms/IPO/OpenMPLoopTiles.h"
#include "llvm/Transforms/IPO/OpenMPReductions.h"

using namespace Fortran;

namespace {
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

static bool isForDevice(mlir::ModuleOp module) {
  return mlir::cast<mlir::omp::OffloadModuleInterface>(module.getOperation())
      .getIsTargetDevice();
}

static bool isForGPU(mlir::ModuleOp module) {
  const llvm::Triple triple = fir::getTargetTriple(module);
  return isForDevice(module) && (triple.isNVPTX() || triple.isAMDGCN());
}

static void addGPUPasses(mlir::PassManager &pm,
                         MLIRToLLVMPassPipelineConfig &config) {
  pm.addPass(fir::createOMPParallelKernelsPass());
  if (llvm::omp::wantsReproducibleSums())
    pm.addPass(fir::createOMPReproducibleSumsPass());
  pm.addPass(fir::createOMPArrayReductionsPass());
  pm.addPass(fir::createOMPInlineIntrinsicsPass());
  pm.addPass(fir::createOMPCheckGPUAssignmentsPass());

  // A GPU's stack cannot grow, so arrays of no constant size go on the heap.
  config.StackArrays = false;
  // A variable's scope is its procedure, from which a kernel is split off.
  config.DebugInfo =
      std::min(config.DebugInfo, llvm::codegenoptions::DebugLineTablesOnly);
  config.registerFIROptEarlyEPCallbacks(
      [](mlir::PassManager &pm, llvm::OptimizationLevel) {
        pm.addPass(fir::createOMPStackTemporariesPass());
      });
  // Code generation does this only in functions, and elsewhere calls C's math
  // library even for ABS.
  config.registerFIROptLastEPCallbacks(
      [](mlir::PassManager &pm, llvm::OptimizationLevel) {
        mlir::OpPassManager &nested = pm.nest<mlir::omp::DeclareReductionOp>();
        nested.addPass(mlir::createConvertComplexToStandardPass());
        nested.addPass(mlir::createConvertMathToLLVMPass());
      });
}

void frontend::addOffloadPasses(mlir::PassManager &pm,
                                MLIRToLLVMPassPipelineConfig &config,
                                mlir::ModuleOp module) {
  if (!module->hasAttr("omp.version"))
    return;
  // A pass on LLVM IR reports the lines that keep a sum from being
  // reproducible.
  if (llvm::omp::wantsReproducibleSums())
    config.DebugInfo =
        std::max(config.DebugInfo, llvm::codegenoptions::LocTrackingOnly);
  pm.addPass(fir::createOMPDeviceConstructsPass());
  if (isForDevice(module)) {
    pm.addPass(fir::createOMPRemoveHostCodePass());
    pm.addPass(fir::createOMPCheckHostDataPass());
  }
  if (isForGPU(module)) {
    module->setAttr(
        mlir::omp::offload::kFastLoops,
        mlir::BoolAttr::get(module.getContext(),
                            config.OptLevel.isOptimizingForSpeed()));
    addGPUPasses(pm, config);
  } else if (llvm::omp::wantsReproducibleSums()) {
    pm.addPass(fir::createOMPReproducibleSumsPass());
    pm.addPass(fir::createOMPArrayReductionsPass());
    pm.addPass(fir::createOMPInlineIntrinsicsPass());
  }
  pm.addPass(fir::createOMPUnpackArgumentsPass());
  pm.addPass(fir::createOMPTargetTasksPass());
}

void frontend::addOffloadChecks(mlir::PassManager &pm, mlir::ModuleOp module,
                                llvm::ArrayRef<std::string> libraries) {
  if (!isForGPU(module))
    return;
  mlir::Builder builder(module.getContext());
  mlir::NamedAttrList linked;
  for (const std::string &path : libraries) {
    // The link reports a library that cannot be read.
    llvm::LLVMContext context;
    llvm::SMDiagnostic error;
    if (const auto library = llvm::getLazyIRFileModule(path, error, context))
      for (const llvm::Function &function : *library)
        if (!function.isDeclaration() &&
            function.getName().starts_with("_FortranA"))
          linked.append(function.getName(), builder.getUnitAttr());
  }
  module->setAttr(fir::kLinkedRuntimeAttrName,
                  linked.getDictionary(module.getContext()));
  pm.addPass(fir::createOMPCheckGPUCodePass());
}

/// A device reaches a LINK variable, and with unified memory any DECLARE TARGET
/// one, through a pointer that the runtime sets. The translation to LLVM IR
/// does that only where a target region has a map of the variable.
static void useLinkPointers(llvm::Module &module) {
  for (llvm::GlobalVariable &pointer : module.globals()) {
    llvm::StringRef name = pointer.getName();
    llvm::Constant *variable = name.consume_back("_decl_tgt_ref_ptr")
                                   ? module.getNamedGlobal(name)
                                   : nullptr;
    if (!variable)
      continue;
    llvm::convertUsersOfConstantsToInstructions(variable);
    for (llvm::Use &use : llvm::make_early_inc_range(variable->uses())) {
      auto *user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
      if (auto *phi = llvm::dyn_cast_or_null<llvm::PHINode>(user))
        user = phi->getIncomingBlock(use)->getTerminator();
      if (user)
        use.set(llvm::IRBuilder<>(user).CreateLoad(use->getType(), &pointer));
    }
  }
}

void frontend::finishOffloadModule(llvm::Module &translated,
                                   mlir::ModuleOp module) {
  if (isForDevice(module))
    useLinkPointers(translated);
  if (!isForGPU(module))
    return;
  useVendorMath(translated);
  fixStackFrames(translated);
  markGPUFunctions(translated);
  for (auto global : module.getOps<mlir::LLVM::GlobalOp>())
    markGPUVariable(
        *translated.getNamedValue(global.getName()),
        mlir::cast<mlir::omp::DeclareTargetInterface>(global.getOperation())
            .isDeclareTarget());
}

void frontend::registerOffloadCallbacks(llvm::PassBuilder &builder,
                                        const llvm::Module &module) {
  if (!llvm::omp::gpu::isGPU(module))
    return;
  builder.registerPipelineStartEPCallback([](llvm::ModulePassManager &passes,
                                             llvm::OptimizationLevel level) {
    passes.addPass(
        llvm::OpenMPInlineRegionsPass(level != llvm::OptimizationLevel::O0));
    passes.addPass(llvm::OpenMPReductionsPass());
    passes.addPass(ShareStackVariablesPass());
  });
  builder.registerOptimizerEarlyEPCallback(
      [](llvm::ModulePassManager &passes, llvm::OptimizationLevel) {
        passes.addPass(llvm::OpenMPLoopTilesPass());
      });
}
