//===- OpenMPOffload.h - The steps that offloading adds ---------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each of these does nothing unless the module is compiled with OpenMP.
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_FRONTEND_OPENMPOFFLOAD_H
#define FORTRAN_FRONTEND_OPENMPOFFLOAD_H

#include "llvm/ADT/ArrayRef.h"

#include <string>

struct MLIRToLLVMPassPipelineConfig;

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

namespace mlir {
class ModuleOp;
class PassManager;
} // namespace mlir

namespace Fortran::frontend {

/// Add the passes that run on HLFIR, and have \p config add those for FIR.
void addOffloadPasses(mlir::PassManager &pm,
                      MLIRToLLVMPassPipelineConfig &config,
                      mlir::ModuleOp module);

/// Add the pass that refuses what a GPU cannot run, once all is lowered.
/// \p libraries are the bitcode files that will be linked in.
void addOffloadChecks(mlir::PassManager &pm, mlir::ModuleOp module,
                      llvm::ArrayRef<std::string> libraries);

/// Make \p translated, which came from \p module, ready for the device's link.
void finishOffloadModule(llvm::Module &translated, mlir::ModuleOp module);

/// Have \p builder add the LLVM passes that \p module needs.
void registerOffloadCallbacks(llvm::PassBuilder &builder,
                              const llvm::Module &module);

} // namespace Fortran::frontend

#endif // FORTRAN_FRONTEND_OPENMPOFFLOAD_H
