//===- OpenMPTileBody.h - The body of a tile's loop -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPTILEBODY_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPTILEBODY_H

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Frontend/OpenMP/OMPGPULoop.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm {
class SCEV;
class ScalarEvolution;

namespace omp::gpu {

/// The loop over the items of a tile, and how its values depend on the
/// iteration that an item stands for.
class TileBody {
public:
  /// The values that some instructions of the body have for one iteration.
  using Values = DenseMap<Value *, Value *>;

  /// By how many bytes an address grows from one iteration to the next.
  struct Stride {
    /// Absent if that is the same throughout, but no constant.
    std::optional<uint64_t> Bytes;
    /// Whether that only holds until an index of less than 64 bits wraps.
    bool MayWrap = false;
  };

  TileBody(TileIterationCall &Iteration, Loop &Items);

  /// Whether \p V is computed from the iteration.
  bool isVarying(const Value *V) const { return Varying.contains(V); }

  /// Whether \p V can be computed before the loop, given the iteration. If
  /// \p ForAnyIteration, that must be harmless where the body would not do it.
  bool canComputeAhead(Value *V, bool ForAnyIteration = false) const;

  /// Compute \p V for the iteration that \p Known has, and add to \p Known.
  Value *computeAhead(IRBuilderBase &B, Value *V, Values &Known) const;

  /// The stride of \p Address, if it has one that is not negative.
  std::optional<Stride> getStride(Value *Address, ScalarEvolution &SE) const;

  /// Have \p Emit make values before the loop, and move those that all tiles
  /// have in common out of the loop over the tiles. It must make no branch.
  void emitOnce(function_ref<void(IRBuilderBase &)> Emit) const;

  TileIterationCall &Iteration;
  Loop &Items;

private:
  std::optional<Stride> getStride(const SCEV *S) const;

  SmallSetVector<const Value *, 32> Varying;
};

} // namespace omp::gpu
} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPTILEBODY_H
