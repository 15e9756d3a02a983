//===- OMPGPUReduction.h - Reductions on GPUs -------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_FRONTEND_OPENMP_OMPGPUREDUCTION_H
#define LLVM_FRONTEND_OPENMP_OMPGPUREDUCTION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Alignment.h"

namespace llvm {
class Function;
class IRBuilderBase;
class Value;

namespace omp {
struct GV;

namespace gpu {

/// The combiners that some GPUs apply across a warp in one instruction.
enum class IntegerOperation { None, Add, SMin, SMax, UMin, UMax, And, Or, Xor };

/// One list item of a reduction clause. Its elements move between threads as
/// plain bytes.
struct ReductionItem {
  Value *Original;
  /// The calling thread's copy. The reduction overwrites it.
  Value *Private;
  /// `void (ptr Out, ptr In)`, which folds one element into another.
  Function *Combiner;
  uint64_t ElementSize;
  Align Alignment;
  uint64_t NumElements = 1;
  /// What the combiner does, if the elements are integers and that is known.
  IntegerOperation Operation = IntegerOperation::None;
};

/// Whose private copies are combined. All of these threads must get to the
/// reduction, and one of them updates the original.
enum class ReductionScope {
  /// The threads of the innermost parallel region.
  Region,
  /// All threads of all teams of an SPMD kernel.
  Grid,
  /// The main threads of all teams of a generic kernel.
  MainThreads,
};

/// Items that together take no more than this cross a team behind one barrier.
inline constexpr uint64_t MaxSmallRecordSize = 256;

/// The largest item. OMPGPUArrays.h takes those that a stack should not hold.
inline constexpr uint64_t MaxReductionItemSize = 4 << 10;

/// The buffer length, for OpenMPIRBuilder::createTargetDeinit, that asks the
/// host runtime for as many slots as the launch has teams.
inline constexpr int32_t SlotPerTeam = -1;

/// A map type bit for the host runtime: the kernel accesses this argument only
/// as the original of a reduction. Runtimes that do not know it ignore it.
inline constexpr uint64_t ReductionMapFlag = 0x80000000000;

/// Emit a reduction of \p Items. \p B is at the end of a block without a
/// terminator, on entry and on return.
///
/// \returns the size of a team's slot, to be passed to createTargetDeinit, or
/// zero if the reduction stays within a team.
uint64_t emitReduction(IRBuilderBase &B, ArrayRef<ReductionItem> Items,
                       ReductionScope Scope, const GV &Grid);

} // namespace gpu
} // namespace omp
} // namespace llvm

#endif // LLVM_FRONTEND_OPENMP_OMPGPUREDUCTION_H
