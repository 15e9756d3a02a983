//===- Machine.cpp - Runs the threads of a launch -------------------------===//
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
#include "Faults.h"
#include "Focus.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cstring>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

Machine::Machine(Grid &Whole, unsigned Part)
    : Whole(Whole), Request(Whole.Request), Memory(Whole.Memory),
      Random(Request.Seed.value_or(0)) {
  assert((Request.Kind.WarpSize == 32 || Request.Kind.WarpSize == 64) &&
         "no GPU has warps of this size");
  assert(Request.SharedSize <= Arena::SharedSize &&
         "the shared memory of teams would overlap");
  for (unsigned Slot = Part; Slot < Whole.NumSlots; Slot += Whole.NumMachines)
    Resident.emplace_back().Slot = Slot;

  using namespace support::endian;
  for (size_t D = 0; D != 3; ++D) {
    write16le(&Packets.Dispatch[4 + 2 * D], Request.Threads[D]);
    write32le(&Packets.Dispatch[12 + 4 * D],
              Request.Threads[D] * Request.Teams[D]);
    write32le(&Packets.Hidden[4 * D], Request.Teams[D]);
    write16le(&Packets.Hidden[12 + 2 * D], Request.Threads[D]);
  }
}

void Machine::runNext(Fiber &From) {
  Current = *NextInTurn++;
  if (LLVM_UNLIKELY(Request.IsDebugged) && Current) {
    Focus::get().Team = getTeam().Id;
    Focus::get().Thread = Current->Id;
    Focus::get().Shared = getTeam().Shared;
  }
  From.switchTo(Current ? Current->Context : Scheduler);
}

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
  *NextInTurn = nullptr;
  suspend();
  llvm_unreachable("a failed thread was resumed");
}

void Machine::failOverflow() {
  fail("stack overflow: a thread has " +
       Twine((Arena::StackSize - HostStackSize) >> 10) + " KiB");
}

void Machine::failAtFault(int Signal, const void *Address) {
  Machine &Self = *Active;
  if (!Self.Current)
    return;
  // fail() switches to the scheduler, so the signal handler never returns.
  if (Signal == SIGFPE)
    Self.fail("integer division by zero, or one that overflows");
  if (Signal == SIGILL)
    Self.fail("illegal instruction");
  if (Self.Current->getStackLeft(Address) < Arena::StackSize)
    Self.failOverflow();
  Self.fail("memory fault at address 0x" +
            Twine::utohexstr(reinterpret_cast<uintptr_t>(Address)) +
            (Self.Watcher ? "" : "; LIBOMPTARGET_VGPU_CHECK=1 tells more"));
}

void Machine::yield() {
  Current->Parent->Polling |= getLaneBit(Current->Lane);
  suspend();
}

void Machine::startTeam(Team &T, uint64_t Id) {
  const unsigned WarpSize = Request.Kind.WarpSize;
  const unsigned NumThreads = T.Threads.size();
  assert(!T.LiveWarps && "the slot's last team is still running");
  T.Id = Id;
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
      New.Index = T.Slot * NumThreads + New.Id;
      New.StackBottom = Memory.getStackBottom(New.Index);
      New.Context.start(Memory.getStackTop(New.Index), runThread);
    });
    makeReady(W, W.Live);
  }
  if (Watcher)
    Watcher->startTeam(T);
}

void Machine::makeReady(Warp &W, LaneMask Lanes) {
  assert(!(Lanes & ~W.Live) && "an exited lane cannot run again");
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
  assert(W.IsQueued && W.Live && "the queue holds a stale warp");
  return W;
}

void Machine::runReadyLanes(Warp &W) {
  Thread **End = Turn.data();
  forEachLane(std::exchange(W.Ready, 0),
              [&](unsigned Lane) { *End++ = &W.Lanes[Lane]; });
  if (End == Turn.data())
    return;
  if (Request.Seed)
    llvm::shuffle(Turn.data(), End, Random);
  *End = nullptr;
  NextInTurn = Turn.data();
  std::unique_lock<std::mutex> Lock(Focus::get().Mutex, std::defer_lock);
  if (Request.IsDebugged)
    Lock.lock();
  runNext(Scheduler);
}

/// Whether each live lane of \p W is in exactly one of the warp's sets.
[[maybe_unused]] static bool accountsForEachLane(const Warp &W) {
  LaneMask Seen = 0;
  for (const LaneMask Set :
       {W.Ready, W.Polling, W.Meeting, W.Converging, W.AtBarrier}) {
    if (Seen & Set)
      return false;
    Seen |= Set;
  }
  return Seen == W.Live;
}

void Machine::takeTurn(Warp &W) {
  // W.IsQueued stays set until the turn ends, so that makeReady does not queue
  // the warp while it is running.
  W.Ready |= std::exchange(W.Polling, 0);
  do {
    runReadyLanes(W);
    if (Failure)
      return;
    resolve(W);
    assert(accountsForEachLane(W) && "a lane is lost, or waits for two things");
  } while (W.Ready && !W.Polling && (!Request.Seed || Random() % 4));
  W.IsQueued = false;

  Team &T = *W.Parent;
  if (W.Ready || W.Polling)
    enqueue(W);
  else if (const auto Id = T.LiveWarps ? std::nullopt : Whole.takeTeam())
    startTeam(T, *Id);
}

void Machine::runTeams() {
  assert(IsBusy && "a machine runs only once");
  const uint64_t NumThreads = getVolume(Request.Threads);
  for (Team &T : Resident) {
    T.Shared = Memory.getShared(T.Slot);
    std::memset(T.Shared, Garbage, Request.SharedSize);
    T.Threads.resize(NumThreads);
    T.Warps.resize(divideCeil(NumThreads, Request.Kind.WarpSize));
    startTeam(T, T.Slot);
  }

  const SaveAndRestore Activate(Active, this);
  const FaultCatcher Faults(failAtFault);
  // After another machine has failed, go on for a while. If these teams fail
  // too, the message then does not depend on which host thread was faster.
  unsigned LastTurns = 1 << 12;
  while (!Queue.empty() && !Failure && !Deadlock && LastTurns) {
    takeTurn(dequeue());
    LastTurns -= Whole.HasFailed.load(std::memory_order_relaxed);
    if (hasStalled())
      Deadlock = "threads keep polling memory that stays the same";
  }
  if (Queue.empty() && !Failure &&
      any_of(Resident, [](const Team &T) { return T.LiveWarps; }))
    Deadlock = "no thread can go on";
  if (Failure || Deadlock)
    Whole.HasFailed = true;
  setBusy(false);
}

Expected<Counts> Machine::getResult(ArrayRef<Machine *> Machines) {
  for (const Machine *M : Machines)
    if (M->Failure)
      return createStringError(*M->Failure);
  for (const Machine *M : Machines)
    if (M->Deadlock)
      return M->describeDeadlock(Machines);
  assert(!Machines.front()->Whole.getNumWaitingTeams() &&
         "a team never started");
  // Only the statistics read the counts, and they have one machine.
  return Machines.front()->Totals;
}

Expected<Counts> Machine::run(Observer *Observing) {
  assert(Whole.NumMachines == 1 && "an observer must see all teams");
  Watcher = Observing;
  if (Error Err = Memory.reserveStacks(getNumResidentThreads()))
    return Err;
  runTeams();
  return getResult(this);
}
