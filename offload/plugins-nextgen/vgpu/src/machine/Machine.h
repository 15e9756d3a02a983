//===- Machine.h - Runs the threads of a launch -----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A machine runs teams of one launch on one host thread. A bounded number of
// teams is resident, and each of their threads is a fiber. A thread runs until
// it needs another: at a warp operation, a barrier or an atomic.
//
// Machine.cpp picks what runs next. Synchronization.cpp decides when the
// threads that wait may go on. Deadlock.cpp finds out when none ever will.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_MACHINE_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_MACHINE_H

#include "Grid.h"
#include "Observer.h"

#include <cassert>
#include <chrono>
#include <deque>
#include <random>

namespace llvm::omp::target::vgpu {

/// The result of a meeting, valid until the caller next waits.
struct Group {
  LaneMask Lanes;
  const std::array<uint64_t, 64> &Values;
};

class Machine {
public:
  /// The machine number \p Part of those of \p Whole.
  explicit Machine(Grid &Whole, unsigned Part = 0);

  /// Run the whole launch, as its only machine.
  Expected<Counts> run(Observer *Observing);

  /// Run teams until none is left or the launch has failed, once. The stacks
  /// must be reserved.
  void runTeams();

  /// The result of a launch, once all of its \p Machines have stopped.
  static Expected<Counts> getResult(ArrayRef<Machine *> Machines);

  unsigned getNumResidentThreads() const {
    return Whole.getNumResidentThreads();
  }

  /// The machine whose thread is running. The methods below are for that
  /// thread.
  static Machine &get() {
    assert(Active && Active->Current && "not called by a GPU thread");
    // Every call from device code into the machine comes through here. Fail now
    // if the stack is nearly full: an overflow inside the host's code, such as
    // malloc, could leave a lock held for ever.
    if (LLVM_UNLIKELY(Active->Current->getStackLeft(
                          __builtin_frame_address(0)) < HostStackSize))
      Active->failOverflow();
    return *Active;
  }

  const Launch &getLaunch() const { return Request; }
  const Arena &getArena() const { return Memory; }
  Thread &getThread() const {
    assert(Current && "no GPU thread is running");
    return *Current;
  }
  Team &getTeam() const { return getThread().getTeam(); }
  const LaunchPackets &getPackets() const { return Packets; }
  Observer *getObserver() const { return Watcher; }

  /// Wait until all of \p Partners that have not exited do the same.
  Group meet(Purpose Reason, LaneMask Partners, uint64_t Value);

  /// Wait for the lanes that would be active together at \p Place.
  Group converge(Purpose Reason, uint32_t Place, uint64_t Value);

  /// Wait at one of NVPTX's barriers, and return the sum of all \p Value.
  uint64_t waitAtBarrier(uint32_t Id, uint32_t NumThreads, BarrierRule Rule,
                         uint64_t Value);

  /// Let other threads run.
  void yield();

  /// Let other threads run before an access to \p Address, which may be null.
  void poll(const void *Address, uint32_t Size);

  Counts &getCounts() { return Totals; }

  /// End the launch with an error that says where the thread was.
  [[noreturn]] void fail(const Twine &Message);
  [[noreturn]] void failOverflow();

private:
  /// The part of each stack that is kept for calls into the host's code.
  static constexpr uint64_t HostStackSize = 32 << 10;

  static void runThread();
  /// A FaultCatcher::Handler that ends the launch if a GPU thread is running.
  static void failAtFault(int Signal, const void *Address);
  /// Suspend the caller into \p From, and resume the next lane of the turn, or
  /// the scheduler after the last.
  void runNext(Fiber &From);
  void suspend() { runNext(Current->Context); }

  void startTeam(Team &T, uint64_t Id);
  void makeReady(Warp &W, LaneMask Lanes);
  void enqueue(Warp &W);
  Warp &dequeue();
  void takeTurn(Warp &W);
  void runReadyLanes(Warp &W);
  void setBusy(bool Busy);
  bool hasStalled();
  Error describeDeadlock(ArrayRef<Machine *> Machines) const;

  void resolve(Warp &W);
  void resolveMeetings(Warp &W);
  void resolveConvergence(Warp &W);
  void release(Warp &W, LaneMask Lanes);
  void arrive(Warp &W, uint32_t Id);
  void openBarrierIfComplete(Team &T, uint32_t Id);

  /// The default model would cost each operation a call.
  [[gnu::tls_model(
      "initial-exec")]] static inline thread_local Machine *Active = nullptr;

  Grid &Whole;
  const Launch &Request;
  Arena &Memory;
  LaunchPackets Packets;
  Observer *Watcher = nullptr;
  Fiber Scheduler;
  Thread *Current = nullptr;
  std::vector<Team> Resident;
  /// The lanes that run one after the other, and a null.
  std::array<Thread *, 65> Turn;
  Thread **NextInTurn = nullptr;
  std::deque<Warp *> Queue;
  std::mt19937_64 Random;

  Counts Totals;
  std::optional<std::string> Failure;
  /// Why its teams cannot end, or null.
  const char *Deadlock = nullptr;

  /// Polls since a thread last found something new, or exited.
  uint64_t IdlePolls = 0;
  /// Whether it counts toward Grid::NumBusy.
  bool IsBusy = true;
  std::optional<std::chrono::steady_clock::time_point> IdleSince;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_MACHINE_H
