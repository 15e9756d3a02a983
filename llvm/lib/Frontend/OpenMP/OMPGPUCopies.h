//===- OMPGPUCopies.h - Private copies in global memory ---------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The strategy that is right for any item. A team takes a block from an arena
// of fixed size, with a copy for each thread, and waits while other teams fill
// the arena. The whole team initializes, folds and destroys the copies, where
// they are. Teams reach the original in no fixed order.
//
// If the arena is too small for a team, the construct runs on as many threads
// as it has copies for: to the runtime, the parallel region is that small until
// the construct ends.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_FRONTEND_OPENMP_OMPGPUCOPIES_H
#define LLVM_LIB_FRONTEND_OPENMP_OMPGPUCOPIES_H

#include "OMPGPUTeam.h"
#include "llvm/Frontend/OpenMP/OMPGPUConstruct.h"

namespace llvm::omp::gpu {

/// Where the host runtime has put the arena of the scope of \p T, or null for
/// the heap. \p Purpose is "reduction" for copies, and "sum" for shared
/// accumulators.
Value *emitArena(const Team &T, StringRef Purpose);

/// All threads of the scope must get to begin() and end(). In both, the builder
/// is at the end of a block without a terminator, on entry and on return.
class CopiesEmitter {
public:
  CopiesEmitter(IRBuilderBase &B, ArrayRef<ListItem *> Items, Scope Who)
      : B(B), Items(Items), T(B, Who) {}

  /// Make the copies, and set each item's Private. With \p TeamsMayIdle, teams
  /// that would have to wait for the arena get no copies.
  void begin(bool TeamsMayIdle);

  /// With \p Folds, fold the copies into the originals. Then end them.
  void end(bool Folds);

  /// These are valid after begin(). The first two are i64, and the last an i1.
  Value *getNumCopies() const { return NumCopies; }
  Value *getNumTeams() const { return NumTeams; }
  Value *takesPart() const { return TakesPart; }

private:
  void acquire(bool TeamsMayIdle);
  void withOriginals(function_ref<void()> Body);
  void initialize();
  void resizeRegion(Primitive How);
  void fold();
  Value *getElement(size_t Item, Value *Copy, Value *Index);

  IRBuilderBase &B;
  ArrayRef<ListItem *> Items;
  Team T;
  Value *Arena = nullptr;
  Value *Block = nullptr;
  Value *NumCopies = nullptr;
  Value *NumTeams = nullptr;
  Value *TakesPart = nullptr;
  /// For each item, its first copy. The others follow that.
  SmallVector<Value *> Starts;
};

} // namespace llvm::omp::gpu

#endif // LLVM_LIB_FRONTEND_OPENMP_OMPGPUCOPIES_H
