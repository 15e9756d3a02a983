//===- HappensBefore.cpp - The order between threads ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HappensBefore.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

void HappensBefore::startTeam(const Team &T) {
  Teams[T.Slot] = TeamState();
  for (const Thread &New : T.Threads)
    Threads[New.Index] = {};
}

void HappensBefore::gather(const Warp &W, LaneMask Lanes, Clock &Views) const {
  const Clock *Last = &Views;
  forEachLane(Lanes, [&](unsigned Lane) {
    const Clock &View = Threads[W.Lanes[Lane].Index].View;
    if (!View.isSameAs(*Last))
      Views.join(View);
    Last = &View;
  });
}

Clock HappensBefore::getOwnTimes(const Warp &W, LaneMask Lanes) const {
  const Team &T = *W.Parent;
  const uint32_t First = W.Lanes->Id;
  Clock Times = Clock::ofLanes(T.Id, First, Lo_32(Lanes), now(T));
  Times.join(Clock::ofLanes(T.Id, First + 32, Hi_32(Lanes), now(T)));
  return Times;
}

void HappensBefore::scatter(const Warp &W, LaneMask Lanes, const Clock &View) {
  forEachLane(Lanes,
              [&](unsigned Lane) { Threads[W.Lanes[Lane].Index].View = View; });
}

void HappensBefore::syncWarp(const Warp &W, LaneMask Lanes) {
  if (has_single_bit(Lanes))
    return;
  Clock View;
  gather(W, Lanes, View);
  View.join(getOwnTimes(W, Lanes));
  scatter(W, Lanes, View);
  ++Teams[W.Parent->Slot].Now;
}

void HappensBefore::passBarrier(const Team &T, ArrayRef<LaneMask> Lanes) {
  assert(Lanes.size() == T.Warps.size() && "each warp needs a mask");
  TeamState &State = Teams[T.Slot];
  assert(State.LastBarrier < State.Now && "the team's time has wrapped");
  Clock View;
  bool IsWhole = true;
  for (auto [W, Present] : zip(T.Warps, Lanes)) {
    gather(W, Present, View);
    // As on a GPU, a thread that has exited counts as there.
    IsWhole &= Present == W.Live;
  }
  if (IsWhole) {
    View.join(Clock::ofTeam(T.Id, State.Now));
    State.LastBarrier = State.Now;
    // Every thread of the team now comes after all that was released within it,
    // so those clocks can be dropped.
    for (const Thread &Member : T.Threads) {
      Threads[Member.Index].Released.InTeam = {};
      Threads[Member.Index].Pending.InTeam = {};
    }
  } else {
    for (auto [W, Present] : zip(T.Warps, Lanes))
      View.join(getOwnTimes(W, Present));
  }
  for (auto [W, Present] : zip(T.Warps, Lanes))
    scatter(W, Present, View);
  ++State.Now;
}

HappensBefore::Past HappensBefore::takePast(const Thread &T) {
  return {Threads[T.Index].View, Teams[T.getTeam().Slot].Now++};
}

void HappensBefore::acquire(const Thread &T, AtomicOrdering Order,
                            Scope Reach) {
  ThreadState &Self = Threads[T.Index];
  if (!isAcquireOrStronger(Order))
    return;
  if (Reach >= Scope::Team)
    Self.View.join(std::exchange(Self.Pending.InTeam, {}));
  if (Reach == Scope::Device)
    Self.View.join(std::exchange(Self.Pending.InDevice, {}));
}

void HappensBefore::release(const Thread &T, AtomicOrdering Order,
                            Scope Reach) {
  ThreadState &Self = Threads[T.Index];
  if (!isReleaseOrStronger(Order) || Reach < Scope::Team)
    return;
  Self.Released.InTeam = takePast(T);
  if (Reach == Scope::Device)
    Self.Released.InDevice = Self.Released.InTeam;
}

void HappensBefore::read(const Thread &T, const char *Address,
                         AtomicOrdering Order, Scope Reach) {
  ThreadState &Self = Threads[T.Index];
  const bool Acquires = isAcquireOrStronger(Order);
  Self.LastAtomic = Address;
  (Acquires ? Self.View : Self.Pending.InTeam)
      .join(Teams[T.getTeam().Slot].Released.lookup(Address));
  if (Reach == Scope::Device)
    (Acquires ? Self.View : Self.Pending.InDevice)
        .join(Released.lookup(Address));
}

void HappensBefore::write(const Thread &T, const char *Address,
                          AtomicOrdering Order, Scope Reach) {
  ThreadState &Self = Threads[T.Index];
  TeamState &Own = Teams[T.getTeam().Slot];
  if (!hasObserved(T, Address)) {
    Own.Released.erase(Address);
    Released.erase(Address);
  }

  auto Publish = [&](const Past &Known, DenseMap<const char *, Clock> &To) {
    if (!Known.Own)
      return;
    const uint32_t TeamId = T.getTeam().Id;
    Clock &Sequence = To[Address];
    // If Sequence has this thread's time at the release, it also has the
    // thread's whole view of then, and the joins below would add nothing.
    if (Sequence.get(TeamId, T.Id) >= Known.Own)
      return;
    Sequence.join(Known.View);
    Sequence.join(
        Clock::ofLanes(TeamId, T.Id / 32 * 32, 1U << T.Id % 32, Known.Own));
  };
  ByScope<Past> Known = Self.Released;
  if (isReleaseOrStronger(Order))
    Known.InTeam = Known.InDevice = takePast(T);
  Publish(Known.InTeam, Own.Released);
  if (Reach == Scope::Device)
    Publish(Known.InDevice, Released);
}
