//===- OMPGPUScan.h - Loops with a scan, on a GPU ---------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_FRONTEND_OPENMP_OMPGPUSCAN_H
#define LLVM_FRONTEND_OPENMP_OMPGPUSCAN_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Frontend/OpenMP/OMPGPUReduction.h"

namespace llvm::omp::gpu {

/// A worksharing loop with a scan directive, for the threads of the innermost
/// parallel region. Around each callback, and on entry to and return from the
/// functions below, the builder is at the end of a block without a terminator.
struct ScanLoop {
  /// An i64, as is the argument of the callbacks.
  Value *TripCount;
  bool IsExclusive;
  function_ref<void(Value *Iteration)> InputPhase;
  function_ref<void(Value *Iteration)> ScanPhase;
};

/// For items that getSerialScanReason has no objection to.
///
/// The input phase leaves its value in each item's `Private`, where the scan
/// phase then finds the prefix. That starts from the original, which ends up
/// with the total. Operands are never swapped.
void emitScan(IRBuilderBase &B, const ScanLoop &Loop,
              ArrayRef<ReductionItem> Items);

/// One thread runs the loop. The input phase must fold its value into the
/// original, and the scan phase read that.
void emitSerialScan(IRBuilderBase &B, const ScanLoop &Loop);

} // namespace llvm::omp::gpu

#endif // LLVM_FRONTEND_OPENMP_OMPGPUSCAN_H
