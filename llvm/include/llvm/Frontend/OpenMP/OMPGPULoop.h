//===- OMPGPULoop.h - Worksharing loops on GPUs -----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_FRONTEND_OPENMP_OMPGPULOOP_H
#define LLVM_FRONTEND_OPENMP_OMPGPULOOP_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Frontend/OpenMP/OMPGPUPlan.h"
#include "llvm/Frontend/OpenMP/OMPRuntimeCalls.h"

namespace llvm {
class IRBuilderBase;

namespace omp::gpu {

/// The values that go with a LoopDescription. All are i64.
struct LoopValues {
  Value *TripCount = nullptr;
  /// The chunk sizes of `schedule` and `dist_schedule`, or null.
  Value *ThreadChunk = nullptr;
  Value *TeamChunk = nullptr;
  /// With Distribute on a host: the team's number, and how many there are.
  Value *HostTeam = nullptr;
  Value *NumHostTeams = nullptr;
};

inline constexpr unsigned MaxTileSize = 32;

/// Returns how many iterations of a tile each lane runs, a power of two. If
/// that is one, as it is without OpenMPLoopTilesPass, the loop has no tiles.
struct TileSizeCall : CallInst {
  static StringRef getCalleeName() { return "__omp_tile_size"; }
  static bool classof(const Value *V) { return isCallOf(V, getCalleeName()); }

  /// A constant that tells the loops of a module apart.
  Value *getLoopId() const { return getArgOperand(0); }
};

/// Returns the iteration that a lane runs as an item of a tile. All are i64.
struct TileIterationCall : CallInst {
  static StringRef getCalleeName() { return "__omp_tile_iteration"; }
  static bool classof(const Value *V) { return isCallOf(V, getCalleeName()); }

  /// The tile's first iteration, a multiple of the iterations that it has.
  Value *getBase() const { return getArgOperand(0); }
  Value *getItem() const { return getArgOperand(1); }
  Value *getLane() const { return getArgOperand(2); }
  /// How many threads share the tile, a power of two.
  Value *getNumLanes() const { return getArgOperand(3); }
  /// That of the whole loop.
  Value *getTripCount() const { return getArgOperand(4); }
  /// The most adjacent iterations that a lane may get.
  uint64_t getMaxWidth() const {
    return cast<ConstantInt>(getArgOperand(5))->getZExtValue();
  }
  Value *getLoopId() const { return getArgOperand(6); }
};

/// Plan and emit a loop over [0, TripCount) for the threads of the current
/// parallel region. A thread runs its iterations in increasing order. The loop
/// has no barrier at its end, and every thread leaves it. It works on a host
/// too.
///
/// The chunk sizes and the wave size of \p Loop are filled in here, from
/// \p Values and the function, as is KernelKind::Parallel.
///
/// \p B is at the end of a block without a terminator: on entry, around each
/// call of \p Body, and on return.
void emitLoop(IRBuilderBase &B, LoopDescription Loop, const LoopValues &Values,
              function_ref<void(Value *Iteration)> Body);

} // namespace omp::gpu
} // namespace llvm

#endif // LLVM_FRONTEND_OPENMP_OMPGPULOOP_H
