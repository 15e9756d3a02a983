//===- HappensBefore.h - The order between threads --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each team has one counter, its time. It goes up whenever one of the team's
// threads releases its earlier accesses to others: at a barrier, a warp
// synchronization, a release fence or a release store. An access is stamped
// with that time. A thread's view is a clock that says, for each other thread,
// up to which time that thread's accesses happen before its own next step.
//
// Barriers and warp synchronization join the views of those who take part.
// Fences and atomics follow C++, with the scopes of PTX and HSA: a view passes
// from a release, through an atomic write and a read of it, to an acquire, if
// the scopes of all four hold both threads. Two things are more lenient:
//
//  - A store goes on with a release sequence that its thread has just read.
//  - An atomic of warp scope passes views on as one of team scope does.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_HAPPENSBEFORE_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_HAPPENSBEFORE_H

#include "Access.h"
#include "Clock.h"
#include "machine/Arena.h"
#include "machine/Threads.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/AtomicOrdering.h"

namespace llvm::omp::target::vgpu {

class HappensBefore {
public:
  explicit HappensBefore(unsigned NumResidentThreads)
      : Threads(NumResidentThreads) {}

  void startTeam(const Team &T);

  Clock::Time now(const Team &T) const { return Teams[T.Slot].Now; }

  /// Whether what another thread did at \p When comes before \p T's next step.
  bool isBefore(uint32_t TeamId, uint32_t ThreadId, Clock::Time When,
                const Thread &T) const {
    const Team &Own = T.getTeam();
    if (TeamId == Own.Id &&
        (ThreadId == T.Id || When <= Teams[Own.Slot].LastBarrier))
      return true;
    return When <= Threads[T.Index].View.get(TeamId, ThreadId);
  }

  /// Whether \p T's last atomic access was to \p Address.
  bool hasObserved(const Thread &T, const char *Address) const {
    return Threads[T.Index].LastAtomic == Address;
  }

  /// \p Lanes has those of each warp that pass a barrier together.
  void passBarrier(const Team &T, ArrayRef<LaneMask> Lanes);
  void syncWarp(const Warp &W, LaneMask Lanes);

  /// The two halves of a fence. Each acts only if \p Order asks for it.
  void acquire(const Thread &T, AtomicOrdering Order, Scope Reach);
  void release(const Thread &T, AtomicOrdering Order, Scope Reach);

  /// An atomic load, or the first half of an update.
  void read(const Thread &T, const char *Address, AtomicOrdering Order,
            Scope Reach);
  /// An atomic store, or the second half of an update.
  void write(const Thread &T, const char *Address, AtomicOrdering Order,
             Scope Reach);

private:
  /// What a thread releases: its view at a release fence or store, and its
  /// team's time then. Adding that time to the view costs a join, and no atomic
  /// write follows most fences, so write() does it.
  struct Past {
    Clock View;
    Clock::Time Own = 0;
  };

  template <typename T> struct ByScope {
    T InTeam;
    T InDevice;
  };

  struct ThreadState {
    Clock View;
    /// At its last release fence.
    ByScope<Past> Released;
    /// What its atomic reads have found, for its next acquire fence.
    ByScope<Clock> Pending;
    const char *LastAtomic = nullptr;
  };

  struct TeamState {
    Clock::Time Now = 1;
    /// The time up to which every thread of the team comes after all others.
    Clock::Time LastBarrier = 0;
    /// What its threads have released to each other, by address.
    DenseMap<const char *, Clock> Released;
  };

  void gather(const Warp &W, LaneMask Lanes, Clock &Views) const;
  Clock getOwnTimes(const Warp &W, LaneMask Lanes) const;
  void scatter(const Warp &W, LaneMask Lanes, const Clock &View);
  Past takePast(const Thread &T);

  std::vector<ThreadState> Threads;
  std::array<TeamState, Arena::MaxTeams> Teams;
  /// What threads have released to the device, by address.
  DenseMap<const char *, Clock> Released;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_HAPPENSBEFORE_H
