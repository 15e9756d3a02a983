//===- SumAccumulators.cpp - Reproducible sums in LLVM IR -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SumAccumulators.h"
#include "clang/Basic/Diagnostic.h"
#include "llvm/Frontend/OpenMP/OMPOptions.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/OpenMPReproducibleSums.h"

static void report(const llvm::DiagnosticInfo *info, void *engine) {
  auto &diags = *static_cast<clang::DiagnosticsEngine *>(engine);
  if (const auto *error = llvm::dyn_cast<llvm::DiagnosticInfoUnsupported>(info))
    diags.Report(
        diags.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0: %1"))
        << error->getLocationStr() << error->getMessage().str();
}

bool Fortran::frontend::giveSumsAccumulators(llvm::Module &module,
                                             clang::DiagnosticsEngine &diags) {
  if (!llvm::omp::wantsReproducibleSums())
    return true;
  llvm::LoopAnalysisManager lam;
  llvm::FunctionAnalysisManager fam;
  llvm::CGSCCAnalysisManager cgam;
  llvm::ModuleAnalysisManager mam;
  llvm::PassBuilder builder;
  builder.registerModuleAnalyses(mam);
  builder.registerFunctionAnalyses(fam);
  builder.crossRegisterProxies(lam, fam, cgam, mam);

  module.getContext().setDiagnosticHandlerCallBack(report, &diags);
  llvm::OpenMPReproducibleSumsPass().run(module, mam);
  module.getContext().setDiagnosticHandlerCallBack(nullptr);
  return !diags.hasErrorOccurred();
}
