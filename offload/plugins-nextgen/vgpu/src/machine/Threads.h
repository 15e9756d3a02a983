//===- Threads.h - Threads, warps and teams ---------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_THREADS_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_THREADS_H

#include "Fiber.h"
#include "Launch.h"
#include "Site.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/bit.h"

#include <vector>

namespace llvm::omp::target::vgpu {

using LaneMask = uint64_t;

inline LaneMask getLaneBit(unsigned Lane) { return LaneMask(1) << Lane; }

template <typename Fn> void forEachLane(LaneMask Lanes, Fn Visit) {
  for (; Lanes; Lanes &= Lanes - 1)
    Visit(static_cast<unsigned>(countr_zero(Lanes)));
}

/// What lanes of a warp meet for.
enum class Purpose : uint32_t {
  /// The end of a loop's iteration, where lanes wait for each other and
  /// exchange nothing.
  Reconverge,
  Vote,
  Shuffle,
  WarpBarrier,
  /// AMDGPU's barrier, which the lanes that get there pass for their wave.
  WaveArrival,
};

/// A call that a thread is in: its site, and a hash as in Thread::Path.
struct CallFrame {
  uint64_t Path = 0;
  Site Where = 0;
};

struct Team;
struct Warp;

struct Thread {
  Fiber Context;
  Warp *Parent = nullptr;
  uint32_t Id = 0;
  uint32_t Lane = 0;
  /// Its number among all resident threads, which selects its stack and its
  /// state in the checker. A thread of a later team reuses it.
  uint32_t Index = 0;
  char *StackBottom = nullptr;

  /// The lanes that it waits for, and then those that it has met.
  LaneMask Partners = 0;
  /// Its operand of a warp operation or a barrier. After a barrier, the sum of
  /// the operands of all threads that passed.
  uint64_t Value = 0;
  Purpose Reason = Purpose::Reconverge;
  uint32_t Barrier = 0;
  BarrierRule Rule = BarrierRule::AnyThreads;
  /// Its place in the program: see Convergence.cpp.
  SmallVector<uint32_t, 4> Position;

  /// Its last two atomic or volatile accesses, as the address and the value
  /// found. Machine::poll takes a repeat of either for a spin without progress.
  std::array<std::pair<const void *, uint64_t>, 2> Polled = {};

  /// Set only under the checker: the site at which it waits, and a hash of that
  /// instruction and of the calls that led there. Two threads are at the same
  /// barrier if their hashes are equal.
  Site Where = 0;
  uint64_t Path = 0;
  /// Likewise: the innermost call.
  CallFrame Call;

  Team &getTeam() const;

  /// The bytes of its stack below \p Address. More than a stack has, if that is
  /// elsewhere.
  uint64_t getStackLeft(const void *Address) const {
    return reinterpret_cast<uintptr_t>(Address) -
           reinterpret_cast<uintptr_t>(StackBottom);
  }
};

/// Each live lane is in one of the five sets that follow Live.
struct Warp {
  Team *Parent = nullptr;
  Thread *Lanes = nullptr;
  LaneMask Live = 0;
  LaneMask Ready = 0;
  /// At an atomic: they go on at the warp's next turn.
  LaneMask Polling = 0;
  /// Waiting for the lanes that they have named.
  LaneMask Meeting = 0;
  /// Waiting for whichever lanes come to the same place.
  LaneMask Converging = 0;
  LaneMask AtBarrier = 0;

  /// The barrier at which the warp as a whole has arrived.
  std::optional<uint32_t> Arrived;
  bool IsQueued = false;
  /// What each lane brought to its last meeting.
  std::array<uint64_t, 64> Values = {};
};

struct Team {
  static constexpr unsigned NumBarriers = 16;

  uint64_t Id = 0;
  unsigned Slot = 0;
  char *Shared = nullptr;
  std::vector<Thread> Threads;
  std::vector<Warp> Warps;
  unsigned LiveWarps = 0;

  struct Barrier {
    unsigned ArrivedWarps = 0;
    /// How many threads open the barrier, or zero for all that have not exited.
    unsigned ExpectedThreads = 0;
  };
  std::array<Barrier, NumBarriers> Barriers = {};
};

inline Team &Thread::getTeam() const { return *Parent->Parent; }

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_THREADS_H
