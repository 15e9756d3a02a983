//===- Checker.cpp - Hands the events of a launch to the checks -----------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checker.h"
#include "Barriers.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

/// A thread yields after this many plain accesses in a row. Otherwise one that
/// spins on a plain flag would never let the writer run, and the launch would
/// hang in place of reporting that race.
static constexpr uint64_t AccessesPerTurn = 1 << 18;

Checker::Checker(Machine &M, const MemoryMap &Map, const Suppressions &Ignored,
                 FindingLog &Log)
    : M(M), Findings(M, Map, Ignored, Log), Order(M.getNumResidentThreads()),
      Races(Order, M.getLaunch().Kind.WarpSize, Findings),
      Bounds(M, Map, Findings), Shuffles(M.getNumResidentThreads(), Findings),
      OuterCalls(M.getNumResidentThreads()) {}

Expected<Counts> Checker::run() {
  Expected<Counts> Result = M.run(this);
  Races.finish();
  return Result;
}

Site Checker::addCallers(Site Where, Site Caller) {
  auto [Entry, IsNew] = Stacks.try_emplace({Where, Caller});
  if (IsNew)
    Entry->second = getSite(getFrames(Where), Caller);
  return Entry->second;
}

void Checker::startTeam(const Team &T) {
  Order.startTeam(T);
  Shuffles.startTeam(T);
}

void Checker::meet(const Warp &W, LaneMask Lanes, Purpose Reason) {
  if (Reason == Purpose::WarpBarrier)
    Order.syncWarp(W, Lanes);
  else if (Reason == Purpose::Shuffle)
    Shuffles.meet(W, Lanes);
}

void Checker::passBarrier(const Team &T, ArrayRef<LaneMask> Lanes) {
  const bool IsFirstAlone = Lanes.front() == getLaneBit(0) &&
                            all_of(Lanes.drop_front(), std::logical_not<>());
  if (!IsFirstAlone || !M.getLaunch().FirstMayRunAlone)
    checkBarrier(T, Lanes, Findings);
  Order.passBarrier(T, Lanes);
}

void Checker::free(const char *Address, std::optional<uint64_t> Size) {
  Races.settle();
  if (Size)
    Races.forget(Address, *Size);
  else
    Bounds.reportFree(getFrame().Where);
}

void Checker::read(const char *Address, uint64_t Size) {
  const Site Where = getFrame().Where;
  Shuffles.use(M.getThread(), Shuffles.load(M.getThread(), Address, Size),
               Where);
  access({Address, Size, /*IsWrite=*/false, Scope::Thread, /*Where=*/0, Size});
}

LLVM_ATTRIBUTE_ALWAYS_INLINE void Checker::access(Access A) {
  if (!A.Size || isPrivate(A.Address))
    return;
  if (std::exchange(LastThread, &M.getThread()) != &M.getThread())
    NumAccesses = 0;
  if (++NumAccesses % AccessesPerTurn == 0)
    M.yield();
  Races.settle();
  A.Where = locate(A.Where);
  if (Bounds.access(A))
    Races.access(M.getThread(), A, M.getArena().isShared(A.Address));
}

static Checker &getChecker() {
  Observer *Watcher = Machine::get().getObserver();
  assert(Watcher && "instrumented code runs without a checker");
  return static_cast<Checker &>(*Watcher);
}

void Hooks::read(const char *Address, uint64_t Size, uint64_t Element,
                 Site Where) {
  getChecker().access(
      {Address, Size, /*IsWrite=*/false, Scope::Thread, Where, Element});
}

void Hooks::write(const char *Address, uint64_t Size, Site Where) {
  getChecker().access({Address, Size, /*IsWrite=*/true, Scope::Thread, Where});
}

void Hooks::beforeAtomic(const char *Address, uint64_t Size, uint32_t Actions,
                         Scope Reach, Site Where) {
  Checker &C = getChecker();
  Where = C.M.getThread().Where = C.locate(Where);
  C.Races.settle();
  const bool UsesValue = (Actions & (Reads | Discards)) == Reads;
  if (!C.isPrivate(Address))
    C.Bounds.access({Address, Size, (Actions & Writes) != 0, Reach, Where,
                     UsesValue ? Size : 0});
}

void Hooks::afterAtomic(const char *Address, uint64_t Size, uint32_t Actions,
                        uint32_t Ordering, Scope Reach, Site Where) {
  Checker &C = getChecker();
  const Thread &T = C.M.getThread();
  if (C.isPrivate(Address))
    return;
  const bool IsShared = C.M.getArena().isShared(Address);
  const Scope Passes = IsShared ? Scope::Team : Reach;
  const auto Order = static_cast<AtomicOrdering>(Ordering);
  if (Actions & Reads)
    C.Order.read(T, Address, Order, Passes);
  C.Races.access(
      T, {Address, Size, (Actions & Writes) != 0, Reach, C.locate(Where)},
      IsShared);
  if (Actions & Writes)
    C.Order.write(T, Address, Order, Passes);
}

void Hooks::acquire(uint32_t Ordering, Scope Reach) {
  Checker &C = getChecker();
  C.Order.acquire(C.M.getThread(), static_cast<AtomicOrdering>(Ordering),
                  Reach);
}

void Hooks::release(uint32_t Ordering, Scope Reach) {
  Checker &C = getChecker();
  C.Order.release(C.M.getThread(), static_cast<AtomicOrdering>(Ordering),
                  Reach);
}

/// A hash of the instruction \p Number and of the calls that led to it.
static uint64_t extendPath(uint64_t Path, uint32_t Number) {
  return rotl((Path ^ Number) * 0x9E3779B97F4A7C15, 32);
}

void Hooks::reach(uint32_t Number, Site Where) {
  Checker &C = getChecker();
  C.M.getThread().Where = C.locate(Where);
  C.M.getThread().Path = extendPath(C.getFrame().Path, Number);
}

void Hooks::enter(uint32_t Number, Site Where) {
  Checker &C = getChecker();
  Thread &T = C.M.getThread();
  C.OuterCalls[T.Index].push_back(T.Call);
  T.Call = {extendPath(T.Call.Path, Number), C.locate(Where)};
}

void Hooks::leave() {
  Checker &C = getChecker();
  Thread &T = C.M.getThread();
  assert(!C.OuterCalls[T.Index].empty() && "Hooks::leave without Hooks::enter");
  T.Call = C.OuterCalls[T.Index].pop_back_val();
}

void Hooks::callIndirectly(const void *Callee, Site Where) {
  Checker &C = getChecker();
  C.Bounds.call(Callee, C.locate(Where));
}

void Hooks::passTaint(uint32_t Argument, Taint Value) {
  Checker &C = getChecker();
  C.Shuffles.pass(C.M.getThread(), Argument, Value);
}

Taint Hooks::takeTaint(uint32_t Argument) {
  Checker &C = getChecker();
  return C.Shuffles.take(C.M.getThread(), Argument);
}

Taint Hooks::loadTaint(const char *Address, uint64_t Size) {
  Checker &C = getChecker();
  return C.isPrivate(Address) ? C.Shuffles.load(C.M.getThread(), Address, Size)
                              : 0;
}

void Hooks::storeTaint(const char *Address, uint64_t Size, Taint Value,
                       Site Where) {
  Checker &C = getChecker();
  if (C.isPrivate(Address))
    C.Shuffles.store(C.M.getThread(), Address, Size, Value);
  else
    useTaint(Value, Where);
}

void Hooks::copyTaint(const char *To, const char *From, uint64_t Size,
                      Site Where) {
  Checker &C = getChecker();
  if (C.isPrivate(To))
    C.Shuffles.copy(C.M.getThread(), To, From, Size);
  else
    useTaint(loadTaint(From, Size), Where);
}

void Hooks::useTaint(Taint Value, Site Where) {
  if (!Value)
    return;
  Checker &C = getChecker();
  C.Shuffles.use(C.M.getThread(), Value, C.locate(Where));
}
