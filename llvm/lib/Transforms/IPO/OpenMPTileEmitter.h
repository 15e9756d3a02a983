//===- OpenMPTileEmitter.h - Give a tile its shape --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPTILEEMITTER_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPTILEEMITTER_H

#include "OpenMPTileAccesses.h"

namespace llvm::omp::gpu {

struct TileShape {
  /// The iterations that a lane takes at once, and how many are adjacent.
  unsigned Size = 1;
  unsigned Width = 1;
};

/// Replace \p Call by the iteration that it stands for in a tile of \p Shape.
void resolveIteration(TileIterationCall &Call, TileShape Shape);

/// Move the accesses that \p Accesses has chosen out of the loop of \p Body,
/// which has one exit block of its own. This invalidates all analyses.
/// \returns the i1 on which the code chooses wide accesses, or null.
Value *moveAccesses(const TileBody &Body, TileAccesses &Accesses,
                    TileShape Shape);

} // namespace llvm::omp::gpu

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPTILEEMITTER_H
