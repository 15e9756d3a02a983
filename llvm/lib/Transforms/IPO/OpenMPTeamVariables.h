//===- OpenMPTeamVariables.h - Place a team's variables ---------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPTEAMVARIABLES_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPTEAMVARIABLES_H

#include "OpenMPFlatKernel.h"
#include "llvm/ADT/MapVector.h"

namespace llvm::omp::gpu {

/// The variables of a kernel's serial code that its regions may reach.
class TeamVariables {
public:
  /// Make this before any region is inlined. Unless \p IsGeneric, each thread
  /// has its own variables already.
  TeamVariables(FlatKernel &Kernel, bool IsGeneric);

  /// Once the regions are inlined, give each variable its place.
  std::optional<Obstacle> place();

  /// Make the variables that are to be in shared memory. It is too late then to
  /// give up on the kernel.
  void createShared();

  /// Whether only the calling thread accesses what \p Pointer points to.
  bool isOwn(const Value *Pointer) const;

private:
  struct Uses {
    /// Whether each thread can have a copy, which the serial code keeps equal.
    bool CanReplicate = true;
    /// Whether anything but the reductions uses the variable.
    bool HasOthers = false;
    SmallVector<ItemCall *, 2> Reductions;
    /// The calls that get its address.
    SmallSetVector<CallBase *, 2> Calls;
  };

  Uses findUses(Value &Variable) const;
  void addUse(Use &U, bool IsCertain, Uses &Result) const;
  bool tryToReplicate(AllocaInst &Variable);
  bool inlineCallsWith(Value &Variable);
  void placeItemsOfTeams();
  void giveOwnVariable(ItemCall &Item);

  FlatKernel &Kernel;
  bool IsGeneric;
  /// Those without a place yet, each with a use that keeps it in memory.
  MapVector<AllocaInst *, Instruction *> Undecided;
  /// The copies of a `teams` reduction in which each thread has its own part.
  SmallPtrSet<const Value *, 4> Partial;
};

} // namespace llvm::omp::gpu

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPTEAMVARIABLES_H
