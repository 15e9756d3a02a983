//===- OMPOffload.h - Preparing target regions ------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The steps between lowering and code generation that OpenMP offloading needs,
// in their order. They leave their findings in the attributes of
// mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h.
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_OPTIMIZER_TRANSFORMS_OMPOFFLOAD_H
#define FORTRAN_OPTIMIZER_TRANSFORMS_OMPOFFLOAD_H

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace fir::offload {

/// The variable, block argument or allocation that \p address points into.
mlir::Value getStorage(mlir::Value address);

/// The map of \p value, if that is an argument of a target region.
mlir::omp::MapInfoOp getMap(mlir::Value value);

/// The one OpenMP construct in \p op, if it is in the first block, or null.
mlir::Operation *getOnlyConstruct(mlir::Operation *op);

// On HLFIR, for the host and the device alike, which must agree on arguments.

/// The loops of array combiners count from one, but lowering subtracts the
/// array's lower bounds from their indices. Stop that.
void indexCombinersFromOne(mlir::ModuleOp module);

/// Evaluate on the host what decides the grid of \p target.
void evaluateLaunchOnHost(mlir::omp::TargetOp target);

/// Put the maps and clauses of device constructs in the terms of the runtime.
llvm::LogicalResult prepareDeviceConstructs(mlir::ModuleOp module);

// On HLFIR, for a device.

/// Leave nothing of the host's procedures but their target regions.
void removeHostCode(mlir::ModuleOp module);

// On HLFIR, for a GPU.

/// Have all threads run \p target from its start, if none can tell.
void tryMakeParallelKernel(mlir::omp::TargetOp target);

/// Turn reductions of descriptors into reductions of their elements.
void flattenReductions(mlir::ModuleOp module);

/// Refuse the assignments that take more than copying bytes.
llvm::LogicalResult checkAssignments(mlir::ModuleOp module);

// On FIR, for a GPU.

/// Move small temporaries from the heap, which is slow and small, to the stack.
void keepTemporariesOnStack(mlir::ModuleOp module);

// On the LLVM dialect, for a GPU.

/// Refuse the types and the parts of the runtime that a GPU lacks.
llvm::LogicalResult checkGPUCode(mlir::ModuleOp module);

} // namespace fir::offload

#endif // FORTRAN_OPTIMIZER_TRANSFORMS_OMPOFFLOAD_H
