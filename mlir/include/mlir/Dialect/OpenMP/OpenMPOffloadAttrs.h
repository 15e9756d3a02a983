//===- OpenMPOffloadAttrs.h - Plans for offloading --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Discardable attributes through which a front end tells the translation to
// LLVM IR what it has found out about a target region.
//
//===----------------------------------------------------------------------===//

#ifndef MLIR_DIALECT_OPENMP_OPENMPOFFLOADATTRS_H
#define MLIR_DIALECT_OPENMP_OPENMPOFFLOADATTRS_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace mlir::omp::offload {

/// On a module for a GPU, a bool: whether loops are to be made fast rather than
/// small. With either value, no loop's body is passed to the runtime. Without
/// the attribute, that holds for functions with a reduction or omp.distribute.
inline constexpr llvm::StringLiteral kFastLoops = "omp.fast_loops";

/// On omp.target, a unit: every thread may run the code around the one
/// omp.parallel in it, and the launch gives that its number of threads.
inline constexpr llvm::StringLiteral kParallelKernel = "omp.parallel_kernel";

/// On omp.target, an i32: the most threads that a team is launched with. Zero
/// stands for any number, and -1 for the GPU's default.
inline constexpr llvm::StringLiteral kMaxThreads = "omp.max_threads";

/// On an omp.map.info of an integer, units: the value is that of a clause of
/// the omp.teams or of the one omp.parallel in the region, and the host
/// launches with it. kTeamsCondition is for the `if` clause of omp.teams.
inline constexpr llvm::StringLiteral kNumTeams = "omp.num_teams";
inline constexpr llvm::StringLiteral kTeamsCondition = "omp.teams_condition";
inline constexpr llvm::StringLiteral kThreadLimit = "omp.thread_limit";
inline constexpr llvm::StringLiteral kNumThreads = "omp.num_threads";

/// Likewise, an estimate of the iterations that the teams share. Only the host
/// has this map, so it is no argument of the kernel.
inline constexpr llvm::StringLiteral kTripCount = "omp.trip_count";

/// On omp.task, a unit: it holds a device construct. A helper thread runs it,
/// so it is deferred even outside a parallel region.
inline constexpr llvm::StringLiteral kTargetTask = "omp.target_task";

/// On omp.simd, a unit: the iterations reduce into one variable in memory, and
/// so depend on each other.
inline constexpr llvm::StringLiteral kSerialSimd = "omp.serial";

/// On an operation with reductions on a GPU, an array of i64: for each, how
/// many elements of the declared type it has. The default is one.
inline constexpr llvm::StringLiteral kReductionLengths =
    "omp.reduction_lengths";

/// With this length, the operand points to a pair: the elements' address, and
/// their number as an i64. The block argument points to elements as usual.
inline constexpr int64_t kDynamicLength = -1;

/// Likewise, an array of strings: the variables' names, for remarks. An item
/// whose name is empty gets none.
inline constexpr llvm::StringLiteral kReductionNames = "omp.reduction_names";

/// Likewise, an array of bools: whether the item has real or complex numbers,
/// and is to be a reproducible sum. The default is false.
inline constexpr llvm::StringLiteral kReductionSums = "omp.reduction_sums";

/// On omp.taskgroup, a bool: it has no tasks, and only stands for the
/// reproducible sums of omp.simd or of a host's construct. It has a block
/// argument for each, and the three lists above. If true, all threads of the
/// team, or all teams of the league, run it and take part.
inline constexpr llvm::StringLiteral kSumsOfTeam = "omp.sums_of_team";

} // namespace mlir::omp::offload

#endif // MLIR_DIALECT_OPENMP_OPENMPOFFLOADATTRS_H
