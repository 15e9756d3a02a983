//===- OpenMPTileAccesses.h - Reorder a tile's accesses ---------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPTILEACCESSES_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPTILEACCESSES_H

#include "OpenMPTileBody.h"

namespace llvm {
class AAResults;
class DominatorTree;

namespace omp::gpu {

/// An instruction of the body that reads or writes memory.
struct TileAccess {
  Instruction *I;
  /// Null unless this is a plain load or store.
  Value *Address = nullptr;
  uint64_t Size = 0;
  /// Absent if the addresses follow no rule.
  std::optional<uint64_t> Stride;
  /// Whether only a test can tell that the stride holds for the whole loop.
  bool IsStrideAssumed = false;
  /// Whether each iteration makes it, at an address that is known ahead.
  bool IsPredictable = false;
  /// For a load: an earlier store of the iteration to the same address.
  StoreInst *Source = nullptr;
};

/// Finds out which accesses can leave the loop over a tile's items, and on what
/// condition.
class TileAccesses {
public:
  TileAccesses(const TileBody &Body, LoopInfo &LI, DominatorTree &DT,
               ScalarEvolution &SE, AAResults &AA);

  /// The bytes that an iteration loads, and stores, at addresses of its own.
  uint64_t getLoadedBytes() const { return countBytes(Instruction::Load); }
  uint64_t getStoredBytes() const { return countBytes(Instruction::Store); }

  /// The most adjacent iterations for which each access can be one instruction.
  /// If that is one, \p Obstacle says why.
  unsigned findWidth(StringRef &Obstacle) const;

  /// Choose the loads to make ahead of all items, and if \p IsWide the stores
  /// to make behind them.
  /// \returns false if \p IsWide, and some access cannot move.
  bool choose(bool IsWide);

  /// An i1: whether the moves keep what each load gets, and what is stored
  /// last.
  Value *emitIsIndependent(IRBuilderBase &B);

  /// An i1: whether each \p Width adjacent iterations of the accesses that move
  /// have adjacent elements, aligned as a whole.
  Value *emitIsAligned(IRBuilderBase &B, unsigned Width);

  /// The address of \p Access in the loop's first iteration.
  Value *emitFirst(IRBuilderBase &B, const TileAccess &Access);

  SmallVector<const TileAccess *> Ahead;
  SmallVector<const TileAccess *> Behind;
  /// The loads that get their value from their Source.
  SmallVector<const TileAccess *> Forwarded;

private:
  /// Two accesses that must touch other bytes, or if MayBeSame, the very same
  /// element in each iteration. Without a Second, the First must keep its
  /// stride.
  struct Test {
    const TileAccess *First;
    const TileAccess *Second;
    bool MayBeSame;
  };

  TileAccess describe(Instruction &I, DominatorTree &DT) const;
  bool isOwn(const TileAccess &Access) const;
  uint64_t countBytes(unsigned Opcode) const;
  std::optional<int64_t> getDistance(const TileAccess &A,
                                     const TileAccess &B) const;
  bool mayAlias(const TileAccess &Moving, const TileAccess &Other) const;
  bool separate(const TileAccess &Moving, const TileAccess &Other,
                bool MayBeSame);
  bool tryToMove(const TileAccess &Moving);

  Value *emitSpan(IRBuilderBase &B, const TileAccess &Access);
  Value *emitKeepsStride(IRBuilderBase &B, const TileAccess &Access);

  const TileBody &Body;
  ScalarEvolution &SE;
  AAResults &AA;
  /// In the order in which an iteration makes them.
  SmallVector<TileAccess> All;
  SmallVector<Test> Tests;
  /// For the loop's first, second and last iteration.
  TileBody::Values AtFirst, AtSecond, AtLast;
};

} // namespace omp::gpu
} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPTILEACCESSES_H
