//===- CGOpenMPGPUPasses.cpp - Finish OpenMP code for a GPU ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CGOpenMPGPUPasses.h"
#include "llvm/Frontend/OpenMP/OMPOptions.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/OpenMPInlineRegions.h"
#include "llvm/Transforms/IPO/OpenMPReductions.h"
#include "llvm/Transforms/IPO/OpenMPReproducibleSums.h"

using namespace llvm;

void clang::CodeGen::lowerOpenMPForGPU(Module &M, bool Optimize) {
  const bool IsForDevice = M.getModuleFlag("openmp-device");
  if (!IsForDevice && !omp::wantsReproducibleSums())
    return;
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassBuilder Builder;
  Builder.registerModuleAnalyses(MAM);
  Builder.registerCGSCCAnalyses(CGAM);
  Builder.registerFunctionAnalyses(FAM);
  Builder.registerLoopAnalyses(LAM);
  Builder.crossRegisterProxies(LAM, FAM, CGAM, MAM);
  ModulePassManager Passes;
  if (omp::wantsReproducibleSums())
    Passes.addPass(OpenMPReproducibleSumsPass());
  if (IsForDevice) {
    Passes.addPass(OpenMPInlineRegionsPass(Optimize));
    Passes.addPass(OpenMPReductionsPass());
  }
  Passes.run(M, MAM);
}
