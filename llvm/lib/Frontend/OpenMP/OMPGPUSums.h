//===- OMPGPUSums.h - Reproducible sums on a GPU ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With own accumulators, a sum is a reduction like any other: their totals
// cross the team and the grid, and only the last step differs.
//
// Shared accumulators are one array in an arena, for all threads of the
// outermost construct that reduces the item, in all of its teams. Constructs
// inside add to the same array, and cost nothing.
//
// In each function, the builder is at the end of a block without a terminator,
// on entry and on return.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_FRONTEND_OPENMP_OMPGPUSUMS_H
#define LLVM_LIB_FRONTEND_OPENMP_OMPGPUSUMS_H

#include "OMPGPUMemory.h"
#include "OMPGPUTeam.h"
#include "llvm/Frontend/OpenMP/OMPGPUConstruct.h"

namespace llvm::omp::gpu {

/// What folds a total into an element of the original of \p Sum, and the size
/// of such an element.
std::pair<Function *, uint64_t> getLastStep(Module &M, const ListItem &Sum);

/// Take the totals of the thread's own accumulators for \p Sum, in the parts of
/// getExchangedParts.
SmallVector<ReductionItem> emitTotals(IRBuilderBase &B, const ListItem &Sum);

/// All threads of the scope must get to begin() and end().
class SharedSumsEmitter {
public:
  SharedSumsEmitter(IRBuilderBase &B, ArrayRef<ListItem *> Sums, Scope Who)
      : B(B), Sums(Sums), T(B, Who) {}

  /// Make or find the accumulators, and set each item's Private.
  void begin();

  /// Round them into the originals, and end them.
  void end();

private:
  Value *askThreadZero(Type *Ty, function_ref<Value *()> Ask);
  Value *create();
  void finish();

  IRBuilderBase &B;
  ArrayRef<ListItem *> Sums;
  Team T;
  Value *Arena = nullptr;
  Value *Block = nullptr;
};

} // namespace llvm::omp::gpu

#endif // LLVM_LIB_FRONTEND_OPENMP_OMPGPUSUMS_H
