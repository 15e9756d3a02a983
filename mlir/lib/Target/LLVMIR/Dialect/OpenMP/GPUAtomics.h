//===- GPUAtomics.h - Atomics on a GPU's stack ------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MLIR_LIB_TARGET_LLVMIR_DIALECT_OPENMP_GPUATOMICS_H
#define MLIR_LIB_TARGET_LLVMIR_DIALECT_OPENMP_GPUATOMICS_H

#include "mlir/Target/LLVMIR/ModuleTranslation.h"

namespace mlir::omp::offload {

/// Translate `op`, an omp.atomic.update or omp.atomic.capture, by calling
/// `convertAtomically`. On a GPU, that code is skipped for a variable on the
/// thread's stack, which gets plain loads and stores.
LogicalResult
convertAtomicUnlessOnStack(Operation *op, llvm::IRBuilderBase &builder,
                           LLVM::ModuleTranslation &moduleTranslation,
                           function_ref<LogicalResult()> convertAtomically);

} // namespace mlir::omp::offload

#endif // MLIR_LIB_TARGET_LLVMIR_DIALECT_OPENMP_GPUATOMICS_H
