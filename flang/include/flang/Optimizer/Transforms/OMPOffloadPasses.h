//===- OMPOffloadPasses.h - Passes for offloading ---------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The module passes between lowering and code generation that OpenMP offloading
// needs, in their order. They leave their findings in the attributes of
// mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h.
//
// They are not in Passes.td, so that they can be built against an installed
// LLVM, whose generated headers are fixed.
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_OPTIMIZER_TRANSFORMS_OMPOFFLOADPASSES_H
#define FORTRAN_OPTIMIZER_TRANSFORMS_OMPOFFLOADPASSES_H

#include "llvm/ADT/StringRef.h"

#include <memory>

namespace mlir {
class Pass;
} // namespace mlir

namespace fir {

/// On an argument of a function that a target region calls, a unit: it is an
/// INTENT(IN) dummy argument. Lowering tells the passes so.
inline constexpr llvm::StringLiteral kIntentInAttrName = "fir.intent_in";

/// On a call of an internal procedure, a unit: its last operand, for the
/// variables of the procedure's host, holds none.
inline constexpr llvm::StringLiteral kWithoutHostAttrName = "fir.without_host";

/// On the omp.declare_reduction of a descriptor: the one for a single element.
inline constexpr llvm::StringLiteral kElementReductionAttrName =
    "fir.element_reduction";

/// On an omp.declare_reduction, a unit: its items are reproducible sums.
inline constexpr llvm::StringLiteral kReproducibleSumAttrName =
    "fir.reproducible_sum";

/// On a module for a GPU, a dictionary: its keys are the functions of Flang's
/// runtime that will be linked in.
inline constexpr llvm::StringLiteral kLinkedRuntimeAttrName =
    "fir.linked_runtime";

// On HLFIR, for the host and the device alike, which must agree on arguments.

/// Put the maps and clauses of device constructs in the terms of the runtime.
std::unique_ptr<mlir::Pass> createOMPDeviceConstructsPass();

// On HLFIR, for a device.

/// Leave nothing of the host's procedures but their target regions.
std::unique_ptr<mlir::Pass> createOMPRemoveHostCodePass();

/// Refuse the uses of globals, types and procedures that only the host has.
std::unique_ptr<mlir::Pass> createOMPCheckHostDataPass();

// On HLFIR, for a GPU.

/// Mark the target regions that all threads can run from the start.
std::unique_ptr<mlir::Pass> createOMPParallelKernelsPass();

/// Mark the floating-point sums as reproducible. A host with such sums needs
/// this pass and the next two as well.
std::unique_ptr<mlir::Pass> createOMPReproducibleSumsPass();

/// Turn reductions of descriptors into reductions of their elements.
std::unique_ptr<mlir::Pass> createOMPArrayReductionsPass();

/// Replace the array intrinsics by loops that need no descriptor or heap.
std::unique_ptr<mlir::Pass> createOMPInlineIntrinsicsPass();

/// Refuse the assignments that take more than copying bytes.
std::unique_ptr<mlir::Pass> createOMPCheckGPUAssignmentsPass();

// On HLFIR again, for the host and the device alike.

/// Pass the descriptors of mapped variables to kernels by value.
std::unique_ptr<mlir::Pass> createOMPUnpackArgumentsPass();

/// Put each device construct with `nowait` in a task. Only the host has any.
std::unique_ptr<mlir::Pass> createOMPTargetTasksPass();

// On FIR, for a GPU.

/// Move small temporaries from the heap, which is slow and small, to the stack,
/// and variables whose size is no constant to the heap.
std::unique_ptr<mlir::Pass> createOMPStackTemporariesPass();

// On the LLVM dialect, for a GPU.

/// Refuse the types and the parts of the runtime that a GPU lacks.
std::unique_ptr<mlir::Pass> createOMPCheckGPUCodePass();

/// Let a tool such as fir-opt run each of the above by name.
void registerOMPOffloadPasses();

} // namespace fir

#endif // FORTRAN_OPTIMIZER_TRANSFORMS_OMPOFFLOADPASSES_H
