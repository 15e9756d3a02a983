//===- Operations.cpp - What device code calls ----------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// NVPTX's operations follow the PTX ISA, and AMDGPU's follow LLVM's AMDGPUUsage
// and the instruction set references.
//
//===----------------------------------------------------------------------===//

#include "Operations.h"
#include "Machine.h"

#include "llvm/ADT/Twine.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

/// What a shuffle reads from a lane that takes no part, where that is
/// undefined.
static constexpr uint32_t UndefinedWord = 0xDEADDEAD;

static uint32_t getCoordinate(uint64_t Id, const Dimensions &Sizes,
                              uint32_t Dimension) {
  // This spares a grid of one dimension the divisions.
  if (Id < Sizes[0])
    return Dimension ? 0 : Id;
  for (uint32_t Lower = 0; Lower != Dimension; ++Lower)
    Id /= Sizes[Lower];
  return Id % Sizes[Dimension];
}

uint64_t ops::readRegister(Register Which, uint32_t Dimension) {
  const Machine &M = Machine::get();
  const Launch &L = M.getLaunch();
  const Thread &T = M.getThread();
  const LaneMask Own = getLaneBit(T.Lane);
  switch (Which) {
  case Register::ThreadId:
    return getCoordinate(T.Id, L.Threads, Dimension);
  case Register::TeamSize:
    return L.Threads[Dimension];
  case Register::TeamId:
    return getCoordinate(M.getTeam().Id, L.Teams, Dimension);
  case Register::NumTeams:
    return L.Teams[Dimension];
  case Register::Lane:
    return T.Lane;
  case Register::WarpId:
    return T.Id / L.Kind.WarpSize;
  case Register::WarpSize:
    return L.Kind.WarpSize;
  case Register::Processor:
    return M.getTeam().Slot;
  case Register::NumProcessors:
    return Arena::MaxTeams;
  case Register::LanesBelow:
    return Own - 1;
  case Register::LanesUpTo:
    return (Own - 1) | Own;
  case Register::OwnLane:
    return Own;
  case Register::LanesFrom:
    return ~(Own - 1);
  case Register::LanesAbove:
    return ~((Own - 1) | Own);
  case Register::KernelId:
    return L.Code.Id;
  case Register::Nanoseconds:
    return std::chrono::nanoseconds(
               std::chrono::steady_clock::now().time_since_epoch())
        .count();
  }
  llvm_unreachable("unknown register");
}

const void *ops::getDispatchPacket() {
  return Machine::get().getPackets().Dispatch.data();
}

const void *ops::getHiddenArguments() {
  return Machine::get().getPackets().Hidden.data();
}

char *ops::getSharedMemory() { return Machine::get().getTeam().Shared; }

uint64_t ops::getArenaBase() { return Machine::get().getArena().getBase(); }

uint32_t ops::isInSpace(const void *Address, Space Which) {
  const Arena &Memory = Machine::get().getArena();
  if (Memory.isShared(Address))
    return Which == Space::Shared;
  return Which == (Memory.isStack(Address) ? Space::Private : Space::Global);
}

uint32_t ops::isHostMemory(const void *Address) {
  return isInSpace(Address, Space::Global) &&
         Machine::get().getLaunch().Owner->isHostMemory(Address);
}

void ops::countBlock(uint32_t NumInstructions, uint32_t NumDivisions) {
  Counts &Totals = Machine::get().getCounts();
  Totals.Instructions += NumInstructions;
  Totals.Divisions += NumDivisions;
}

void ops::countAccess(const void *Address, uint64_t Size) {
  Machine &M = Machine::get();
  const LaunchPackets *Packets = &M.getPackets();
  if (!isInSpace(Address, Space::Global) ||
      (Address >= Packets && Address < Packets + 1))
    return;
  ++M.getCounts().Accesses;
  M.getCounts().Bytes += Size;
}

void ops::fail(const char *Message) { Machine::get().fail(Message); }

void ops::failAssertion(const char *Condition, const char *File,
                        uint32_t Line) {
  Machine::get().fail(Twine(File) + ":" + Twine(Line) + ": Assertion `" +
                      Condition + "` failed.");
}

void ops::beforeAtomic(const void *Address, uint32_t Size) {
  ++Machine::get().getCounts().Atomics;
  Machine::get().poll(Address, Size);
}

void ops::beforeVolatile(const void *Address, uint32_t Size) {
  // No other thread can change a private variable.
  if (!Machine::get().getArena().isStack(Address))
    Machine::get().poll(Address, Size);
}

void *ops::allocate(uint64_t Size) {
  return Machine::get().getLaunch().Owner->allocateInHeap(Size);
}

void ops::deallocate(void *Address) {
  Machine &M = Machine::get();
  if (!Address)
    return;
  const auto Size = M.getLaunch().Owner->freeInHeap(Address);
  if (Observer *Watcher = M.getObserver())
    Watcher->free(static_cast<char *>(Address), Size);
  else if (!Size)
    M.fail("free of a pointer that is not from malloc, or was freed before");
}

void ops::sleep() { Machine::get().poll(nullptr, 0); }

static LaneMask getTrueLanes(const Group &G) {
  LaneMask Result = 0;
  forEachLane(G.Lanes, [&](unsigned Lane) {
    if (G.Values[Lane])
      Result |= getLaneBit(Lane);
  });
  return Result;
}

static uint64_t getValueOr(const Group &G, unsigned Lane, uint64_t Otherwise) {
  const bool IsActive = G.Lanes & getLaneBit(Lane);
  if (Observer *Watcher = Machine::get().getObserver())
    Watcher->readLane(Lane, IsActive);
  return IsActive ? G.Values[Lane] : Otherwise;
}

uint64_t ops::shuffle(ShuffleMode Mode, uint32_t Mask, uint32_t Value,
                      uint32_t Operand, uint32_t Control) {
  Machine &M = Machine::get();
  const int Lane = static_cast<int>(M.getThread().Lane);
  const int Offset = static_cast<int>(Operand & 31);
  const int Segment = static_cast<int>(Control >> 8 & 31);
  const int Lowest = Lane & Segment;
  const int Bound = Lowest | (static_cast<int>(Control & 31) & ~Segment);
  int Source = Lowest | (Offset & ~Segment);
  if (Mode == ShuffleMode::Up)
    Source = Lane - Offset;
  else if (Mode == ShuffleMode::Down)
    Source = Lane + Offset;
  else if (Mode == ShuffleMode::Butterfly)
    Source = Lane ^ Offset;
  const bool InRange =
      Mode == ShuffleMode::Up ? Source >= Bound : Source <= Bound;

  const Group G = M.meet(Purpose::Shuffle, Mask, Value);
  if (!InRange)
    return Value;
  return uint64_t(1) << 32 | getValueOr(G, Source, UndefinedWord);
}

uint32_t ops::vote(VoteMode Mode, uint32_t Mask, uint32_t Predicate) {
  const Group G = Machine::get().meet(Purpose::Vote, Mask, Predicate);
  const LaneMask True = getTrueLanes(G);
  switch (Mode) {
  case VoteMode::Ballot:
    return True;
  case VoteMode::All:
    return True == G.Lanes;
  case VoteMode::Any:
    return True != 0;
  case VoteMode::Uniform:
    return True == 0 || True == G.Lanes;
  }
  llvm_unreachable("unknown vote");
}

uint32_t ops::matchAny(uint32_t Mask, uint64_t Value) {
  const Group G = Machine::get().meet(Purpose::Vote, Mask, Value);
  LaneMask Result = 0;
  forEachLane(G.Lanes, [&](unsigned Lane) {
    if (G.Values[Lane] == Value)
      Result |= getLaneBit(Lane);
  });
  return Result;
}

static uint32_t apply(ops::Fold Operation, uint32_t X, uint32_t Y) {
  const bool IsSignedLess = static_cast<int32_t>(X) < static_cast<int32_t>(Y);
  switch (Operation) {
  case ops::Fold::Add:
    return X + Y;
  case ops::Fold::Min:
    return IsSignedLess ? X : Y;
  case ops::Fold::Max:
    return IsSignedLess ? Y : X;
  case ops::Fold::UMin:
    return std::min(X, Y);
  case ops::Fold::UMax:
    return std::max(X, Y);
  case ops::Fold::And:
    return X & Y;
  case ops::Fold::Or:
    return X | Y;
  case ops::Fold::Xor:
    return X ^ Y;
  }
  llvm_unreachable("unknown fold");
}

uint32_t ops::foldWarp(Fold Operation, uint32_t Value, uint32_t Mask) {
  Machine &M = Machine::get();
  const Group G = M.meet(Purpose::Shuffle, Mask, Value);
  forEachLane(G.Lanes & ~getLaneBit(M.getThread().Lane), [&](unsigned Lane) {
    Value = apply(Operation, Value, G.Values[Lane]);
  });
  return Value;
}

void ops::syncWarp(uint32_t Mask) {
  Machine::get().meet(Purpose::WarpBarrier, Mask, 0);
}

void ops::alignedBarrier(uint32_t Id) {
  Machine::get().waitAtBarrier(Id, 0, BarrierRule::SamePlace, 0);
}

void ops::barrier(uint32_t Id, uint32_t NumThreads) {
  Machine &M = Machine::get();
  const BarrierRule Strictest =
      NumThreads ? BarrierRule::AnyThreads : BarrierRule::AllThreads;
  M.waitAtBarrier(Id, NumThreads, std::min(M.getLaunch().Barriers, Strictest),
                  0);
}

uint32_t ops::countAtBarrier(uint32_t Predicate) {
  return Machine::get().waitAtBarrier(0, 0, BarrierRule::SamePlace,
                                      Predicate != 0);
}

uint64_t ops::ballot(uint32_t Place, uint32_t Predicate) {
  return getTrueLanes(Machine::get().converge(Purpose::Vote, Place, Predicate));
}

uint32_t ops::permuteBackward(uint32_t Place, uint32_t ByteAddress,
                              uint32_t Value) {
  Machine &M = Machine::get();
  return getValueOr(M.converge(Purpose::Shuffle, Place, Value),
                    ByteAddress / 4 & (M.getLaunch().Kind.WarpSize - 1), 0);
}

uint32_t ops::shiftInRow(uint32_t Place, uint32_t Value, uint32_t Distance,
                         uint32_t Otherwise) {
  constexpr unsigned RowSize = 16;
  Machine &M = Machine::get();
  const unsigned Lane = M.getThread().Lane;
  const Group G = M.converge(Purpose::Shuffle, Place, Value);
  if (Lane % RowSize + Distance >= RowSize)
    return Otherwise;
  return getValueOr(G, Lane + Distance, Otherwise);
}

uint64_t ops::readLane(uint32_t Place, uint64_t Value, uint32_t Lane) {
  Machine &M = Machine::get();
  return getValueOr(M.converge(Purpose::Shuffle, Place, Value),
                    Lane & (M.getLaunch().Kind.WarpSize - 1), UndefinedWord);
}

uint64_t ops::readFirstLane(uint32_t Place, uint64_t Value) {
  const Group G = Machine::get().converge(Purpose::Shuffle, Place, Value);
  return getValueOr(G, countr_zero(G.Lanes), UndefinedWord);
}

void ops::syncWave(uint32_t Place) {
  Machine::get().converge(Purpose::WarpBarrier, Place, 0);
}

void ops::waveBarrier(uint32_t Place) {
  Machine &M = Machine::get();
  M.getThread().Rule = M.getLaunch().Barriers;
  M.converge(Purpose::WaveArrival, Place, 0);
}

void ops::reconverge(uint32_t Place) {
  Machine::get().converge(Purpose::Reconverge, Place, 0);
}

void ops::enterCall(uint32_t Place) {
  Machine::get().getThread().Position.push_back(Place);
}

void ops::leaveCall() {
  Thread &Self = Machine::get().getThread();
  assert(!Self.Position.empty() && "leaveCall without enterCall");
  Self.Position.pop_back();
}
