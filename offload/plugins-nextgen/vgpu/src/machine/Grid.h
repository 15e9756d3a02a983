//===- Grid.h - The teams of a launch, on several cores ---------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each machine of a launch has some of the slots for resident teams, and a host
// thread. They share only the memory, and what is here.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_GRID_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_GRID_H

#include "Arena.h"
#include "Launch.h"

#include <atomic>

namespace llvm::omp::target::vgpu {

struct Grid {
  /// Share the slots among at most \p NumCores machines.
  Grid(const Launch &Request, Arena &Memory, unsigned NumCores = 1);

  /// Run the launch to its end, with no observer.
  Expected<Counts> run();

  /// The number of a team that is to start, if there is one. Each slot's first
  /// team has the slot's number.
  std::optional<uint64_t> takeTeam() {
    if (HasFailed.load(std::memory_order_relaxed))
      return std::nullopt;
    const uint64_t Id = NextTeam.fetch_add(1, std::memory_order_relaxed);
    return Id < getVolume(Request.Teams) ? std::optional(Id) : std::nullopt;
  }

  uint64_t getNumWaitingTeams() const {
    const uint64_t NumTeams = getVolume(Request.Teams);
    return NumTeams - std::min<uint64_t>(NextTeam, NumTeams);
  }

  /// The most threads that exist at a time. Thread::Index is below this.
  unsigned getNumResidentThreads() const {
    return NumSlots * getVolume(Request.Threads);
  }

  const Launch &Request;
  Arena &Memory;
  const unsigned NumSlots;
  const unsigned NumMachines;

  std::atomic<bool> HasFailed = false;
  /// The machines that have not ended, and do more than poll in vain.
  std::atomic<unsigned> NumBusy;

private:
  std::atomic<uint64_t> NextTeam = NumSlots;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_GRID_H
