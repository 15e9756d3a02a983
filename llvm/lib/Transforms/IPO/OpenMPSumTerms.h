//===- OpenMPSumTerms.h - The terms that a store adds -----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPSUMTERMS_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPSUMTERMS_H

#include "OpenMPArrayAccesses.h"

namespace llvm::omp::gpu {

/// Doubles, which are all available at the store that adds them.
using SumTerms = SmallVector<Value *, 2>;

/// If the number at byte \p Offset of what \p Store writes is the one that is
/// in memory there plus some terms, emit those. Whether a term depends on the
/// sum is for the caller to check.
std::optional<SumTerms> emitTerms(StoreInst &Store, uint64_t Offset,
                                  Type *NumberTy,
                                  const ArrayAccesses &Accesses);

} // namespace llvm::omp::gpu

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPSUMTERMS_H
