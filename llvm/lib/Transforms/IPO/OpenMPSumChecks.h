//===- OpenMPSumChecks.h - Sums that cannot be repeated ---------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPSUMCHECKS_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPSUMCHECKS_H

#include "OpenMPArrayAccesses.h"

namespace llvm::omp::gpu {

/// Reports the first reason why one item cannot be reproducible, if it has any.
class SumChecker {
public:
  explicit SumChecker(ItemCall &Item) : Item(Item) {}

  /// Before the updates are replaced: that all threads end the construct, that
  /// every access is known, and that terms are computed as they are written.
  void checkCode(const ArrayAccesses &Accesses);

  /// \p Store does something else than add terms.
  void refuseStore(const StoreInst &Store);

  /// After the updates are replaced: that nothing needs the value of \p Load.
  void checkUnused(const LoadInst &Load);

private:
  void checkArithmetic(const StoreInst &Store);
  void refuse(const Instruction &Where, const Twine &Reason);

  ItemCall &Item;
  bool HasReported = false;
};

} // namespace llvm::omp::gpu

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPSUMCHECKS_H
