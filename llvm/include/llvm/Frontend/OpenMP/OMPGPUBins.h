//===- OMPGPUBins.h - Arrays that threads share -----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// If a construct only ever updates elements of an item, by an operator that has
// an atomic instruction, its threads can share one copy: the bins. A team has
// them in shared memory if they fit, and else updates the original. Either way,
// updates reach the original in no fixed order.
//
// In each function, the builder is at the end of a block without a terminator,
// on entry and on return.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_FRONTEND_OPENMP_OMPGPUBINS_H
#define LLVM_FRONTEND_OPENMP_OMPGPUBINS_H

#include "llvm/Frontend/OpenMP/OMPGPUConstruct.h"

namespace llvm::omp::gpu {

struct BinnedItem {
  ListItem *Item;
  /// As in ItemPlan.
  uint64_t SharedOffset;
  uint64_t SharedRoom;
};

/// The metadata of an access to a bin. No other access can be to its memory.
inline constexpr char BinUpdateName[] = "omp.reduction";

/// The value that changes no element that it is folded into.
Constant *getIdentity(const ListItem &Item);

/// Set each item's Private. \p Shared is the memory for the bins of \p Who. All
/// threads of the scope must get to both calls.
void beginBins(IRBuilderBase &B, ArrayRef<BinnedItem> Items, Scope Who,
               Value *Shared);
void endBins(IRBuilderBase &B, ArrayRef<BinnedItem> Items, Scope Who);

/// Fold \p Operand into \p Bin, an element of \p Item in a construct of \p Who.
void emitBinUpdate(IRBuilderBase &B, const ItemDescription &Item, Scope Who,
                   Value *Bin, Value *Operand);

} // namespace llvm::omp::gpu

#endif // LLVM_FRONTEND_OPENMP_OMPGPUBINS_H
