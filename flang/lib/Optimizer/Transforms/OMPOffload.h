//===- OMPOffload.h - What the passes for offloading share ------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_LIB_OPTIMIZER_TRANSFORMS_OMPOFFLOAD_H
#define FORTRAN_LIB_OPTIMIZER_TRANSFORMS_OMPOFFLOAD_H

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/DenseSet.h"

namespace fir::offload {

// The bodies of the passes in OMPOffloadPasses.h, in the same order.

llvm::LogicalResult prepareDeviceConstructs(mlir::ModuleOp module);
llvm::LogicalResult removeHostCode(mlir::ModuleOp module);
llvm::LogicalResult checkHostData(mlir::ModuleOp module);
llvm::LogicalResult markParallelKernels(mlir::ModuleOp module);
llvm::LogicalResult prepareSums(mlir::ModuleOp module);
llvm::LogicalResult flattenReductions(mlir::ModuleOp module);
llvm::LogicalResult inlineIntrinsics(mlir::ModuleOp module);
llvm::LogicalResult checkAssignments(mlir::ModuleOp module);
llvm::LogicalResult unpackArguments(mlir::ModuleOp module);
llvm::LogicalResult deferConstructs(mlir::ModuleOp module);
llvm::LogicalResult keepTemporariesOnStack(mlir::ModuleOp module);
llvm::LogicalResult checkGPUCode(mlir::ModuleOp module);

// OMPHostData.cpp

/// Refuse the calls with kWithoutHostAttrName that need the host's variables.
llvm::LogicalResult checkInternalCalls(mlir::ModuleOp module);

// OMPRegionUses.cpp

/// Drop and narrow the implicit maps of \p target.
llvm::LogicalResult mapOnlyWhatIsUsed(mlir::omp::TargetOp target);

mlir::BlockArgument addArgument(mlir::omp::TargetOp target,
                                mlir::omp::MapInfoOp map, mlir::Type type);

// OMPReductionList.cpp

/// The reduction items of a construct, or of an omp.taskgroup of sums. Each has
/// the block argument of the same number.
struct ReductionList {
  /// Outer operations come first.
  static std::vector<ReductionList> findAll(mlir::ModuleOp module);

  mlir::MutableOperandRange getOriginals() const;
  size_t size() const { return getOriginals().size(); }
  mlir::omp::DeclareReductionOp getDeclaration(size_t index) const;

  /// For each body, of which omp.sections has several: the block argument for
  /// the item's private copy, and the body's first block.
  llvm::SmallVector<std::pair<mlir::BlockArgument, mlir::Block *>>
  getBodies(size_t index) const;

  /// The item's name in the source.
  std::string getName(size_t index) const;

  void setByValue(size_t index, mlir::Value original,
                  mlir::omp::DeclareReductionOp declaration);
  /// \returns the new item's private copy.
  mlir::Value append(mlir::Value original,
                     mlir::omp::DeclareReductionOp declaration);
  /// The item's private copy must have no use.
  void erase(size_t index);

  mlir::Operation *op;
};

// OMPAccesses.cpp

/// Whether the module of \p op is compiled for a device.
bool isForDevice(mlir::Operation *op);

/// Whether \p module is compiled for a GPU.
bool isForGPU(mlir::ModuleOp module);

/// The map of \p value, if that is an argument of a target region.
mlir::omp::MapInfoOp getMap(mlir::Value value);

/// Whether \p op is an OpenMP operation other than a terminator.
bool isConstruct(mlir::Operation *op);

/// The variable, block argument or allocation that \p address points into.
mlir::Value getStorage(mlir::Value address);

/// The addresses that one operation, without those nested in it, accesses.
struct Accesses {
  explicit Accesses(mlir::Operation *op);

  llvm::SmallVector<mlir::Value> reads;
  /// Those that it may write, and may read as well.
  llvm::SmallVector<mlir::Value> writes;
  /// What it stores in a variable, if that may be an address. Later accesses
  /// through such a pointer are not traced to their storage.
  mlir::Value escaping;
  /// If not, the operation may access any memory.
  bool areAllKnown = true;
};

/// How the threads that run a construct may pass values to each other, other
/// than across a barrier. Both sets hold results of getStorage.
struct Communication {
  Communication(mlir::Operation *construct,
                mlir::SymbolTableCollection &symbols);

  /// What may be written atomically, in a critical region or under a lock, be
  /// it in a called procedure.
  llvm::DenseSet<mlir::Value> synchronized;
  /// What the construct assigns without any such protection.
  llvm::DenseSet<mlir::Value> unprotected;
};

} // namespace fir::offload

#endif // FORTRAN_LIB_OPTIMIZER_TRANSFORMS_OMPOFFLOAD_H
