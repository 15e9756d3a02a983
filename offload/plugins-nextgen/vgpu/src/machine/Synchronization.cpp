//===- Synchronization.cpp - When threads may go on -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lanes meet in two ways. NVPTX's `.sync` operations name their partners. The
// others take whichever lanes are active, and for those the rule is: once no
// lane of the warp can run, the ones that are least far through the program go
// on, together. So lanes that took a branch catch up with those that skipped
// it.
//
// Meetings are resolved only after every ready lane of the warp has run, so
// each lane reads the values of its last meeting before the next overwrites
// them.
//
//===----------------------------------------------------------------------===//

#include "Machine.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

Group Machine::meet(Purpose Reason, LaneMask Partners, uint64_t Value) {
  Thread &Self = *Current;
  if (!(Partners & getLaneBit(Self.Lane)))
    fail("the mask 0x" + Twine::utohexstr(Partners) +
         " of a warp operation leaves out the lane that runs it");
  Self.Reason = Reason;
  Self.Partners = Partners;
  Self.Value = Value;
  Self.Parent->Meeting |= getLaneBit(Self.Lane);
  suspend();
  return {Self.Partners, Self.Parent->Values};
}

Group Machine::converge(Purpose Reason, uint32_t Place, uint64_t Value) {
  Thread &Self = *Current;
  Self.Reason = Reason;
  Self.Value = Value;
  Self.Position.push_back(Place);
  Self.Parent->Converging |= getLaneBit(Self.Lane);
  suspend();
  Self.Position.pop_back();
  return {Self.Partners, Self.Parent->Values};
}

uint64_t Machine::waitAtBarrier(uint32_t Id, uint32_t NumThreads,
                                BarrierRule Rule, uint64_t Value) {
  if (Id >= Team::NumBarriers)
    fail("there is no barrier " + Twine(Id));
  if (NumThreads % Request.Kind.WarpSize)
    fail("a barrier for " + Twine(NumThreads) + " threads splits a warp");
  Thread &Self = *Current;
  getTeam().Barriers[Id].ExpectedThreads = NumThreads;
  Self.Barrier = Id;
  Self.Rule = Rule;
  Self.Value = Value;
  Self.Parent->AtBarrier |= getLaneBit(Self.Lane);
  suspend();
  return Self.Value;
}

/// Those of \p Lanes whose threads satisfy \p Predicate.
template <typename Fn>
static LaneMask select(const Warp &W, LaneMask Lanes, Fn Predicate) {
  LaneMask Result = 0;
  forEachLane(Lanes, [&](unsigned Lane) {
    if (Predicate(W.Lanes[Lane]))
      Result |= getLaneBit(Lane);
  });
  return Result;
}

static Thread &getFirst(const Warp &W, LaneMask Lanes) {
  return W.Lanes[countr_zero(Lanes)];
}

void Machine::release(Warp &W, LaneMask Lanes) {
  assert(Lanes && "a meeting needs a lane");
  if (Watcher)
    Watcher->meet(W, Lanes, getFirst(W, Lanes).Reason);
  Totals.Shuffles += getFirst(W, Lanes).Reason == Purpose::Shuffle;
  forEachLane(Lanes, [&](unsigned Lane) {
    W.Values[Lane] = W.Lanes[Lane].Value;
    W.Lanes[Lane].Partners = Lanes;
  });
  makeReady(W, Lanes);
}

void Machine::resolveMeetings(Warp &W) {
  for (LaneMask Left = W.Meeting; Left;) {
    const Thread &First = getFirst(W, Left);
    const LaneMask Present = select(W, Left, [&](const Thread &T) {
      return T.Partners == First.Partners && T.Reason == First.Reason;
    });
    Left &= ~Present;
    if (Present == (First.Partners & W.Live)) {
      W.Meeting &= ~Present;
      release(W, Present);
    }
  }
}

void Machine::resolveConvergence(Warp &W) {
  // An AMD wave runs in lockstep, so no lane of it goes on while another spins
  // or waits at a barrier. The lanes of an NVIDIA warp do.
  if (!W.Converging || W.Ready ||
      (Request.Kind.IsAMDGPU && (W.Polling || W.AtBarrier)))
    return;
  const Thread *Earliest = &getFirst(W, W.Converging);
  LaneMask Lanes = 0;
  forEachLane(W.Converging, [&](unsigned Lane) {
    const Thread &T = W.Lanes[Lane];
    // Nearly all positions are one place, which is not worth a call to memcmp.
    if (T.Position.back() == Earliest->Position.back() &&
        T.Position.size() == Earliest->Position.size() &&
        (T.Position.size() == 1 || T.Position == Earliest->Position)) {
      Lanes |= getLaneBit(Lane);
    } else if (T.Position < Earliest->Position) {
      Earliest = &T;
      Lanes = getLaneBit(Lane);
    }
  });
  W.Converging &= ~Lanes;
  if (Earliest->Reason != Purpose::WaveArrival) {
    release(W, Lanes);
    return;
  }
  W.AtBarrier = Lanes;
  arrive(W, /*Id=*/0);
}

void Machine::arrive(Warp &W, uint32_t Id) {
  assert(!W.Arrived && "the warp would be counted twice");
  W.Arrived = Id;
  ++W.Parent->Barriers[Id].ArrivedWarps;
  openBarrierIfComplete(*W.Parent, Id);
}

void Machine::openBarrierIfComplete(Team &T, uint32_t Id) {
  Team::Barrier &B = T.Barriers[Id];
  const unsigned Expected = B.ExpectedThreads
                                ? B.ExpectedThreads / Request.Kind.WarpSize
                                : T.LiveWarps;
  if (!B.ArrivedWarps || B.ArrivedWarps < Expected)
    return;
  B.ArrivedWarps = 0;
  ++Totals.Barriers;
  if (Watcher)
    Watcher->passBarrier(T, map_to_vector<32>(T.Warps, [&](const Warp &W) {
                           return W.Arrived == Id ? W.AtBarrier : 0;
                         }));

  auto Waiting =
      make_filter_range(T.Warps, [&](Warp &W) { return W.Arrived == Id; });
  uint64_t Sum = 0;
  for (Warp &W : Waiting)
    forEachLane(W.AtBarrier, [&](unsigned L) { Sum += W.Lanes[L].Value; });
  for (Warp &W : Waiting) {
    forEachLane(W.AtBarrier, [&](unsigned L) { W.Lanes[L].Value = Sum; });
    W.Arrived.reset();
    makeReady(W, std::exchange(W.AtBarrier, 0));
  }
}

void Machine::resolve(Warp &W) {
  if (!W.Live) {
    assert(W.Parent->LiveWarps && "a warp exited twice");
    --W.Parent->LiveWarps;
    for (uint32_t Id = 0; Id != Team::NumBarriers; ++Id)
      openBarrierIfComplete(*W.Parent, Id);
    return;
  }
  resolveMeetings(W);
  resolveConvergence(W);
  if (W.AtBarrier != W.Live || W.Arrived)
    return;
  const uint32_t Id = getFirst(W, W.Live).Barrier;
  if (W.Live ==
      select(W, W.Live, [&](const Thread &T) { return T.Barrier == Id; }))
    arrive(W, Id);
}
