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

namespace llvm {
class IRBuilderBase;
class Value;

namespace omp::gpu {

/// Which thread runs which iteration. All values are i64.
struct LoopSchedule {
  /// Whether the teams share the iterations, or each team runs them all.
  bool Distribute = false;

  /// With Distribute on a host: the team's number, and how many there are.
  Value *HostTeam = nullptr;
  Value *NumHostTeams = nullptr;

  /// Whether the threads share a team's iterations, or the caller runs them.
  bool Workshare = true;

  /// The size of the chunks that are dealt to the teams in turn. If null, each
  /// team gets one part, and the parts differ by one iteration at most.
  Value *TeamChunk = nullptr;

  /// Likewise for the threads of a team, within each of the team's chunks.
  Value *ThreadChunk = nullptr;

  /// Deal single iterations to all threads of all teams in turn, whatever the
  /// fields above say. Only for a parallel kernel, whose teams have one size.
  bool GridStride = false;

  /// How many iterations a thread takes at once, so that their loads are in
  /// flight together. If above one, the body is emitted twice.
  unsigned Batch = 1;

  /// With GridStride, in place of Batch: deal tiles to warps of so many lanes,
  /// and leave it to OpenMPLoopTilesPass how a warp shares one. If not zero,
  /// the body is emitted twice.
  unsigned TileLanes = 0;
};

/// `i64 ()`: how many iterations of a tile each lane runs, a power of two. If
/// that is one, as it is without OpenMPLoopTilesPass, the loop has no tiles.
inline constexpr char TileSizeName[] = "__omp_tile_size";
inline constexpr unsigned MaxTileSize = 32;

/// `i64 (i64 Base, i64 Item, i64 Lane, i64 TileLanes)`: which iteration of the
/// tile at `Base` a lane runs as its `Item`'th.
inline constexpr char TileIterationName[] = "__omp_tile_iteration";

/// Emit a loop over [0, \p TripCount), an i64, for the threads of the current
/// parallel region. A thread runs its iterations in increasing order. The loop
/// does not synchronize, and every thread leaves it. It works on a host too.
///
/// \p B is at the end of a block without a terminator: on entry, around each
/// call of \p Body, and on return.
void emitLoop(IRBuilderBase &B, Value *TripCount, const LoopSchedule &Schedule,
              function_ref<void(Value *Iteration)> Body);

} // namespace omp::gpu
} // namespace llvm

#endif // LLVM_FRONTEND_OPENMP_OMPGPULOOP_H
