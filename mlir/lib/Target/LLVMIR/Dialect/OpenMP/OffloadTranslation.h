//===- OffloadTranslation.h - Translation for offloading --------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the files that translate the OpenMP dialect share. In each function, the
// builder is at the end of a block without a terminator, on entry and on
// return.
//
//===----------------------------------------------------------------------===//

#ifndef MLIR_LIB_TARGET_LLVMIR_DIALECT_OPENMP_OFFLOADTRANSLATION_H
#define MLIR_LIB_TARGET_LLVMIR_DIALECT_OPENMP_OFFLOADTRANSLATION_H

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Target/LLVMIR/ModuleTranslation.h"
#include "llvm/Frontend/OpenMP/OMPTargetRegion.h"

namespace mlir::omp::offload {

/// Which of a host's teams runs the code, as two i64. The runtime gets that
/// wrong inside an inactive parallel region, so it is asked at a team's start.
class HostTeamStackFrame
    : public LLVM::ModuleTranslation::StackFrameBase<HostTeamStackFrame> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(HostTeamStackFrame)

  explicit HostTeamStackFrame(llvm::IRBuilderBase *builder);

  llvm::Value *id;
  llvm::Value *count;
};

// OpenMPToLLVMIRTranslation.cpp

/// Translate `region` in place. Its arguments must have been mapped.
LogicalResult convertRegion(Region &region, llvm::IRBuilderBase &builder,
                            LLVM::ModuleTranslation &moduleTranslation,
                            llvm::Value **yielded = nullptr);

// TargetLaunch.cpp

/// Evaluate the clauses of `op` and of the constructs in it.
FailureOr<llvm::omp::TargetRegionOptions>
getTargetOptions(TargetOp op, llvm::IRBuilderBase &builder,
                 LLVM::ModuleTranslation &moduleTranslation);

/// Have the task that `ompBuilder` has just made allocated as a target task.
void makeTargetTask(llvm::OpenMPIRBuilder &ompBuilder);

/// The ident_t for the runtime's messages about `op`, or null if its line is
/// not known.
llvm::Constant *getPlace(Operation *op, llvm::OpenMPIRBuilder &ompBuilder);

/// The string from which the runtime takes the name and line of `map`.
llvm::Constant *getMapName(MapInfoOp map, llvm::OpenMPIRBuilder &ompBuilder);

// LoopNests.cpp

/// Share the iterations of `loop` as its wrappers say. This does not wait for
/// other threads, and leaves reductions to the caller.
LogicalResult convertLoopNest(LoopNestOp loop, llvm::IRBuilderBase &builder,
                              LLVM::ModuleTranslation &moduleTranslation);

// GPUConstructs.cpp

/// Translate `op`, if it is for a GPU and needs other code than on a host.
std::optional<LogicalResult>
convertGPUConstruct(Operation *op, llvm::IRBuilderBase &builder,
                    LLVM::ModuleTranslation &moduleTranslation);

// GPUReductions.cpp

/// Map the block arguments of the reductions of `op` to private copies, call
/// `body`, and fold the copies into the originals.
LogicalResult withGPUReductions(Operation *op, llvm::IRBuilderBase &builder,
                                LLVM::ModuleTranslation &moduleTranslation,
                                function_ref<LogicalResult()> body);

} // namespace mlir::omp::offload

#endif // MLIR_LIB_TARGET_LLVMIR_DIALECT_OPENMP_OFFLOADTRANSLATION_H
