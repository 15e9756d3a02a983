//===- Machine.cpp - Teams, warps and threads -----------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Teams start in the order of their numbers, as resident ones finish. Warps
// that can run wait in a queue. With a seed, the next warp, the order of its
// lanes and the length of its turn are drawn at random.
//
//===----------------------------------------------------------------------===//

#include "Machine.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cstring>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

/// What shared memory holds when a launch starts, so that code which counts on
/// zeros fails here as it would on a GPU.
static constexpr int Garbage = 0xA5;

/// Threads that only find what they found before, for this many polls and then
/// for this long, are taken to wait for ever. The time is for the host and for
/// other launches, which may yet write what they wait for.
static constexpr uint64_t StallPolls = 1 << 20;
static constexpr std::chrono::seconds StallTime(5);

thread_local Machine *Machine::Active = nullptr;

Machine::Machine(const Launch &Request, Arena &Memory)
    : Request(Request), Memory(Memory), Random(Request.Seed.value_or(0)) {}

void Machine::runThread() {
  Machine &Self = get();
  Self.Request.Code.Entry(Self.Request.Arguments);
  Self.Current->Parent->Live &= ~getLaneBit(Self.Current->Lane);
  Self.IdlePolls = 0;
  Self.suspend();
  llvm_unreachable("an exited thread was resumed");
}

void Machine::fail(const Twine &Message) {
  Failure = ("team " + Twine(getTeam().Id) + ", thread " + Twine(Current->Id) +
             ": " + Message)
                .str();
  suspend();
  llvm_unreachable("a failed thread was resumed");
}

void Machine::poll(const void *Address, uint32_t Size) {
  Current->Parent->Polling |= getLaneBit(Current->Lane);
  suspend();

  std::pair<const void *, uint64_t> Found = {Address, 0};
  if (Address)
    std::memcpy(&Found.second, Address, std::min<size_t>(Size, 8));
  if (!Address || is_contained(Current->Polled, Found)) {
    ++IdlePolls;
    return;
  }
  Current->Polled = {Found, Current->Polled[0]};
  IdlePolls = 0;
}

void Machine::startTeam(Team &T) {
  const unsigned WarpSize = Request.Kind.WarpSize;
  const unsigned NumThreads = T.Threads.size();
  T.Id = NextTeam++;
  T.LiveWarps = T.Warps.size();
  for (unsigned First = 0; First < NumThreads; First += WarpSize) {
    Warp &W = T.Warps[First / WarpSize];
    W.Parent = &T;
    W.Lanes = &T.Threads[First];
    W.Live = maskTrailingOnes<LaneMask>(std::min(WarpSize, NumThreads - First));
    forEachLane(W.Live, [&](unsigned Lane) {
      Thread &New = W.Lanes[Lane];
      New.Parent = &W;
      New.Id = First + Lane;
      New.Lane = Lane;
      New.Context.start(Memory.getStackTop(T.Slot * NumThreads + New.Id),
                        runThread);
    });
    makeReady(W, W.Live);
  }
}

void Machine::makeReady(Warp &W, LaneMask Lanes) {
  W.Ready |= Lanes;
  enqueue(W);
}

void Machine::enqueue(Warp &W) {
  if (!W.IsQueued)
    Queue.push_back(&W);
  W.IsQueued = true;
}

Warp &Machine::dequeue() {
  if (Request.Seed)
    std::swap(Queue.front(), Queue[Random() % Queue.size()]);
  Warp &W = *Queue.front();
  Queue.pop_front();
  return W;
}

void Machine::runReadyLanes(Warp &W) {
  auto Run = [&](unsigned Lane) {
    Current = &W.Lanes[Lane];
    if (!Failure)
      Scheduler.switchTo(Current->Context);
  };
  const LaneMask Lanes = std::exchange(W.Ready, 0);
  if (!Request.Seed) {
    forEachLane(Lanes, Run);
    return;
  }
  SmallVector<unsigned, 64> Order;
  forEachLane(Lanes, [&](unsigned Lane) { Order.push_back(Lane); });
  llvm::shuffle(Order.begin(), Order.end(), Random);
  for_each(Order, Run);
}

void Machine::takeTurn(Warp &W) {
  // The warp counts as queued throughout, so that nothing queues it twice.
  W.Ready |= std::exchange(W.Polling, 0);
  do {
    runReadyLanes(W);
    if (Failure)
      return;
    resolve(W);
  } while (W.Ready && !W.Polling && (!Request.Seed || Random() % 4));
  W.IsQueued = false;

  Team &T = *W.Parent;
  if (W.Ready || W.Polling)
    enqueue(W);
  else if (!T.LiveWarps && NextTeam < getVolume(Request.Teams))
    startTeam(T);
}

bool Machine::hasStalled() {
  if (IdlePolls < StallPolls) {
    IdleSince.reset();
    return false;
  }
  const auto Now = std::chrono::steady_clock::now();
  if (!IdleSince)
    IdleSince = Now;
  return Now - *IdleSince > StallTime;
}

Expected<Counts> Machine::run() {
  const uint64_t NumThreads = getVolume(Request.Threads);
  Resident.resize(std::min<uint64_t>({getVolume(Request.Teams), Arena::MaxTeams,
                                      Arena::MaxThreads / NumThreads}));
  if (Error Err = Memory.reserveStacks(Resident.size() * NumThreads))
    return Err;
  for (auto [Slot, T] : enumerate(Resident)) {
    T.Slot = Slot;
    T.Shared = Memory.getShared(Slot);
    std::memset(T.Shared, Garbage, Request.SharedSize);
    T.Threads.resize(NumThreads);
    T.Warps.resize(divideCeil(NumThreads, Request.Kind.WarpSize));
    startTeam(T);
  }

  const SaveAndRestore Activate(Active, this);
  while (!Queue.empty()) {
    takeTurn(dequeue());
    if (Failure)
      return createStringError(*Failure);
    if (hasStalled())
      return describeDeadlock(
          "threads keep polling memory that stays the same");
  }
  if (any_of(Resident, [](const Team &T) { return T.LiveWarps; }))
    return describeDeadlock("no thread can go on");
  return Totals;
}

static std::string describeWait(const Thread &T) {
  const Warp &W = *T.Parent;
  const LaneMask Bit = getLaneBit(T.Lane);
  if (!(W.Live & Bit))
    return "exited";
  if (W.AtBarrier & Bit)
    return "at barrier " + std::to_string(T.Barrier);
  if (W.Meeting & Bit)
    return ("waiting for lanes 0x" + Twine::utohexstr(T.Partners)).str();
  return W.Converging & Bit ? "waiting for the rest of the warp" : "polling";
}

Error Machine::describeDeadlock(StringRef Cause) const {
  constexpr unsigned MaxLines = 12;
  std::string Text = ("deadlock: " + Cause).str();
  raw_string_ostream OS(Text);
  unsigned Lines = 0;
  for (const Team &T : Resident) {
    for (size_t First = 0, End = 0; T.LiveWarps && End != T.Threads.size();
         First = End) {
      const std::string Wait = describeWait(T.Threads[First]);
      while (End != T.Threads.size() && describeWait(T.Threads[End]) == Wait)
        ++End;
      if (++Lines <= MaxLines)
        OS << "\n  team " << T.Id << ", threads " << First << '-' << End - 1
           << ": " << Wait;
    }
  }
  if (Lines > MaxLines)
    OS << "\n  and " << Lines - MaxLines << " more groups of threads";
  if (const uint64_t Left = getVolume(Request.Teams) - NextTeam)
    OS << "\n  " << Left << " teams cannot start until one of these ends";
  return createStringError(Text);
}
