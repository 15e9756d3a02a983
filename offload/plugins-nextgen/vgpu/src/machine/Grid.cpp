//===- Grid.cpp - The teams of a launch, on several cores -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Grid.h"
#include "Machine.h"

#include <future>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

static unsigned countSlots(const Launch &Request) {
  const uint64_t NumThreads = getVolume(Request.Threads);
  assert(NumThreads && NumThreads <= MaxTeamSize && getVolume(Request.Teams) &&
         "checkLimits refuses this grid");
  return std::min<uint64_t>({getVolume(Request.Teams), Arena::MaxTeams,
                             Arena::MaxThreads / NumThreads});
}

// A grid that is resident all at once is mostly too small to pay for a thread.
Grid::Grid(const Launch &Request, Arena &Memory, unsigned NumCores)
    : Request(Request), Memory(Memory), NumSlots(countSlots(Request)),
      NumMachines(getVolume(Request.Teams) > NumSlots
                      ? std::min(NumCores, NumSlots)
                      : 1),
      NumBusy(NumMachines) {}

Expected<Counts> Grid::run() {
  if (Error Err = Memory.reserveStacks(getNumResidentThreads()))
    return Err;
  std::deque<Machine> Machines;
  for (unsigned Part = 0; Part != NumMachines; ++Part)
    Machines.emplace_back(*this, Part);
  SmallVector<std::future<void>> Others;
  for (Machine &Other : drop_begin(Machines))
    Others.push_back(
        std::async(std::launch::async, &Machine::runTeams, &Other));
  Machines.front().runTeams();
  for (std::future<void> &Other : Others)
    Other.get();
  return Machine::getResult(
      SmallVector<Machine *>(make_pointer_range(Machines)));
}
