//===- Deadlock.cpp - The check for deadlock ------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A launch is stuck if no thread can run, or if all that can only poll memory
// which nobody changes. This check is always on, but its report has source
// lines only under the checker, which records where each thread waits.
//
//===----------------------------------------------------------------------===//

#include "Machine.h"

#include "llvm/ADT/Twine.h"

#include <cstring>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

/// A launch counts as stuck once StallPolls atomic or volatile accesses in a
/// row have found nothing new, and then none does for StallTime. That time lets
/// the host or another launch write the value that the threads wait for.
static constexpr uint64_t StallPolls = 1 << 20;
static constexpr std::chrono::seconds StallTime(5);

void Machine::poll(const void *Address, uint32_t Size) {
  yield();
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

void Machine::setBusy(bool Busy) {
  if (std::exchange(IsBusy, Busy) != Busy)
    Whole.NumBusy += Busy ? 1 : -1;
}

bool Machine::hasStalled() {
  setBusy(IdlePolls < StallPolls);
  if (IsBusy || Whole.NumBusy) {
    IdleSince.reset();
    return false;
  }
  const auto Now = std::chrono::steady_clock::now();
  if (!IdleSince)
    IdleSince = Now;
  return Now - *IdleSince > StallTime;
}

static std::string describeReason(const Thread &T) {
  const Warp &W = *T.Parent;
  const LaneMask Bit = getLaneBit(T.Lane);
  if (W.AtBarrier & Bit)
    return "at barrier " + std::to_string(T.Barrier);
  if (W.Meeting & Bit)
    return ("waiting for lanes 0x" + Twine::utohexstr(T.Partners)).str();
  return W.Converging & Bit ? "waiting for the rest of the warp" : "polling";
}

static std::string describeWait(const Thread &T) {
  if (!(T.Parent->Live & getLaneBit(T.Lane)))
    return "exited";
  return describeReason(T) + (T.Where ? " " : "") + describeSite(T.Where);
}

Error Machine::describeDeadlock(ArrayRef<Machine *> Machines) const {
  constexpr unsigned MaxLines = 12;
  std::string Text = std::string("deadlock: ") + Deadlock;
  raw_string_ostream OS(Text);
  unsigned Lines = 0;
  SmallVector<const Team *> Teams;
  for (const Machine *M : Machines)
    append_range(Teams, make_pointer_range(M->Resident));
  sort(Teams, [](const Team *X, const Team *Y) { return X->Id < Y->Id; });
  for (const Team &T : make_pointee_range(Teams)) {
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
  if (const uint64_t Left = Whole.getNumWaitingTeams())
    OS << "\n  " << Left << " teams cannot start until one of these ends";
  return createStringError(Text);
}
