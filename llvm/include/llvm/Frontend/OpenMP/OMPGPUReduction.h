//===- OMPGPUReduction.h - Reduce threads' own copies -----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_FRONTEND_OPENMP_OMPGPUREDUCTION_H
#define LLVM_FRONTEND_OPENMP_OMPGPUREDUCTION_H

#include "llvm/Frontend/OpenMP/OMPGPUPlan.h"

namespace llvm {
class Function;
class IRBuilderBase;
class Value;

namespace omp::gpu {

/// An item of a constant length, whose elements move between threads as plain
/// bytes.
struct ReductionItem : ItemDescription {
  Value *Original;
  /// The calling thread's copy. The reduction overwrites it.
  Value *Private;
  /// `void (ptr Out, ptr In)`, which folds one element into another.
  Function *Fold;
  /// As in ListItem.
  bool OriginalIsReplicated = false;
  /// If the original has elements of another kind: what folds one of the copy's
  /// into one of those, and their size.
  Function *FoldIntoOriginal = nullptr;
  uint64_t OriginalElementSize = 0;

  uint64_t getLength() const { return Length.value_or(0); }
};

/// The names of reductions' variables in shared memory start so.
inline constexpr char SharedMemoryPrefix[] = "__omp_reduction_";

/// The buffer length, in a kernel's environment, that asks the host runtime for
/// as many slots as the launch has teams.
inline constexpr int32_t SlotPerTeam = -1;

/// A map type bit for the host runtime: the kernel accesses this argument only
/// as the original of a reduction. Runtimes that do not know it ignore it.
inline constexpr uint64_t ReductionMapFlag = 0x80000000000;

/// Fold the copies of \p Items into their originals. All threads of \p Who must
/// get here. \p Shared is the memory for the items' Exchange. \p B is at the
/// end of a block without a terminator, on entry and on return.
///
/// \returns the size of a team's slot, or zero if the reduction needs none.
uint64_t emitReduction(IRBuilderBase &B, ArrayRef<ReductionItem> Items,
                       Scope Who, Value *Shared);

} // namespace omp::gpu
} // namespace llvm

#endif // LLVM_FRONTEND_OPENMP_OMPGPUREDUCTION_H
