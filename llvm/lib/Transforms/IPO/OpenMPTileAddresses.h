//===- OpenMPTileAddresses.h - Addresses in a nest --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPTILEADDRESSES_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPTILEADDRESSES_H

#include "OpenMPTileBody.h"

namespace llvm::omp::gpu {

/// An i32 between zero and the iteration.
struct TileIndex {
  /// If it is `Dividend - Quotient * Divisor`, where the first two are indices
  /// too and the last is the same in all iterations. Otherwise null.
  Value *Dividend = nullptr;
  Value *Quotient = nullptr;
  Value *Divisor = nullptr;
};

using TileIndices = DenseMap<Value *, TileIndex>;

/// Rewrite the addresses that are linear in \p Indices with one multiplication
/// for each quotient.
void flattenAddresses(const TileBody &Body, const TileIndices &Indices);

} // namespace llvm::omp::gpu

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPTILEADDRESSES_H
