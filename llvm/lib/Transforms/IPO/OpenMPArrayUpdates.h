//===- OpenMPArrayUpdates.h - Updates of a private array --------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPARRAYUPDATES_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPARRAYUPDATES_H

#include "OpenMPArrayAccesses.h"

namespace llvm::omp::gpu {

/// If Other is null, all that a construct does with an array is fold values
/// into its elements. No thread could then tell that others share its copy.
struct ArrayUpdates {
  /// The first instruction that does something else.
  Instruction *Other = nullptr;
  /// The loads of old values that may as well give the operator's identity.
  SmallVector<LoadInst *> OldValues;
  /// Those that decide whether an operand may be evaluated, as in `e && *p`.
  SmallVector<LoadInst *> Guards;
  /// What computes the new values from the old.
  SetVector<Instruction *> Computation;
  SetVector<StoreInst *> Stores;
};

/// The intrinsic that \p Call is, or stands for: C's fma, fmin and fmax, the
/// functions behind them, and CUDA's min and max.
Intrinsic::ID getOperation(const CallInst &Call);

/// Whether \p A and \p B are computed alike from the same values. In
/// `e = x && e`, neither of the element's two addresses comes first on all
/// paths, so that they have not been merged.
bool isSameValue(const Value *A, const Value *B, unsigned Depth = 0);

ArrayUpdates findUpdates(ItemCall &Item, const ArrayAccesses &Accesses);

/// Turn each update of \p Item, which has no other use, into an atomic one.
void makeAtomic(ItemCall &Item, const ArrayUpdates &Updates);

} // namespace llvm::omp::gpu

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPARRAYUPDATES_H
