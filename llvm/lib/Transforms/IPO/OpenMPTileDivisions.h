//===- OpenMPTileDivisions.h - Divide by multiplying ------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPTILEDIVISIONS_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPTILEDIVISIONS_H

#include "OpenMPTileBody.h"

namespace llvm::omp::gpu {

/// The divisions by which a body gets its indices from the iteration.
class TileDivisions {
public:
  TileDivisions(const TileBody &Body, LoopInfo &LI);

  bool empty() const { return NumDivisions == 0; }

  /// An i1: whether the trip count and the divisors are in range.
  Value *emitIsInRange(IRBuilderBase &B) const;

  /// Replace the divisions, in a loop that only runs if they are.
  void replace();

private:
  bool isIndex(Instruction &I) const;

  const TileBody &Body;
  /// The values that lie between zero and the iteration.
  SmallSetVector<Value *, 16> Indices;
  unsigned NumDivisions = 0;
};

} // namespace llvm::omp::gpu

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPTILEDIVISIONS_H
