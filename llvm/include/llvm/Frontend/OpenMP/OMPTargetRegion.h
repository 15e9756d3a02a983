//===- OMPTargetRegion.h - A target region with its clauses -----*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_FRONTEND_OPENMP_OMPTARGETREGION_H
#define LLVM_FRONTEND_OPENMP_OMPTARGETREGION_H

#include "llvm/Frontend/OpenMP/OMPIRBuilder.h"

namespace llvm::omp {

struct TargetRegionOptions {
  // For the host. Null stands for a clause that is absent.

  /// An i32. Zero leaves the choice to the runtime, and -1 means that there is
  /// no teams construct.
  Value *NumTeams = nullptr;
  /// An i32. Zero leaves the choice to the runtime.
  Value *ThreadLimit = nullptr;
  /// An i64: the iterations that the teams share, as a hint for their number.
  Value *TripCount = nullptr;
  /// An i64.
  Value *Device = nullptr;
  /// An i1. If false, the region runs on the host, and waits for no dependence.
  Value *Condition = nullptr;
  /// The ident_t that the runtime's messages name.
  Value *Place = nullptr;

  // For a GPU.

  /// See gpu::makeParallelKernel.
  bool IsParallelKernel = false;
  /// As for OpenMPIRBuilder::createTargetInit.
  int32_t MaxThreads = 0;
};

/// OpenMPIRBuilder::createTarget, at the builder's position.
OpenMPIRBuilder::InsertPointTy createTargetRegion(
    OpenMPIRBuilder &OMPBuilder, OpenMPIRBuilder::InsertPointTy AllocaIP,
    TargetRegionEntryInfo &EntryInfo, const TargetRegionOptions &Options,
    SmallVectorImpl<Value *> &Inputs,
    OpenMPIRBuilder::GenMapInfoCallbackTy GenMapInfoCB,
    OpenMPIRBuilder::TargetBodyGenCallbackTy BodyGenCB,
    OpenMPIRBuilder::TargetGenArgAccessorsCallbackTy ArgAccessorCB,
    SmallVector<OpenMPIRBuilder::DependData> Dependencies);

} // namespace llvm::omp

#endif // LLVM_FRONTEND_OPENMP_OMPTARGETREGION_H
