//===- Clock.cpp - A vector clock for millions of threads -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Clock.h"

#include "llvm/ADT/bit.h"

#include <algorithm>
#include <cassert>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

static constexpr unsigned DigitBits = 5;
/// A key is the team's number, and then these digits for the thread's.
static constexpr unsigned ThreadLevels = 2;

static uint64_t getKey(uint32_t TeamId, uint32_t ThreadId) {
  assert(ThreadId >> ThreadLevels * DigitBits == 0 &&
         "the thread's number would run into the team's");
  return uint64_t(TeamId) << ThreadLevels * DigitBits | ThreadId;
}

static unsigned getDigit(uint64_t Key, unsigned Level) {
  return Key >> Level * DigitBits & ((1U << DigitBits) - 1);
}

static bool fitsBelow(uint64_t Key, unsigned Level) {
  return !(Key >> (Level + 1) * DigitBits);
}

Clock::Tree Clock::wrap(Tree Child, unsigned Digit) {
  auto Parent = makeIntrusiveRefCnt<Node>();
  Parent->Level = Child->Level + 1;
  Parent->Digits = 1U << Digit;
  Parent->Latest = Child->Latest;
  Parent->Entries.push_back({0, std::move(Child)});
  return Parent;
}

Clock Clock::make(uint64_t Key, unsigned Level, uint32_t Digits, Time When) {
  auto Lowest = makeIntrusiveRefCnt<Node>();
  Lowest->Level = Level;
  Lowest->Digits = Digits;
  Lowest->Latest = When;
  Lowest->Entries.assign(popcount(Digits), {When, nullptr});
  Tree Root = std::move(Lowest);
  for (; !fitsBelow(Key, Level); ++Level)
    Root = wrap(std::move(Root), getDigit(Key, Level + 1));
  return Clock(std::move(Root));
}

Clock Clock::ofTeam(uint32_t TeamId, Time When) {
  const uint64_t Key = getKey(TeamId, 0);
  return make(Key, ThreadLevels, 1U << getDigit(Key, ThreadLevels), When);
}

Clock Clock::ofLanes(uint32_t TeamId, uint32_t First, uint32_t Mask,
                     Time When) {
  assert(getDigit(First, 0) == 0 && "the lanes must share one leaf");
  return Mask ? make(getKey(TeamId, First), 0, Mask, When) : Clock();
}

Clock::Time Clock::get(uint32_t TeamId, uint32_t ThreadId) const {
  const uint64_t Key = getKey(TeamId, ThreadId);
  Time Result = 0;
  if (!Root || !fitsBelow(Key, Root->Level))
    return Result;
  for (const Node *N = Root.get(); N;) {
    const uint32_t Bit = 1U << getDigit(Key, N->Level);
    if (!(N->Digits & Bit))
      break;
    const Entry &Found = N->Entries[popcount(N->Digits & (Bit - 1))];
    Result = std::max(Result, Found.Floor);
    N = Found.Below.get();
  }
  return Result;
}

Clock::Tree Clock::join(const Tree &X, const Tree &Y) {
  if (!X || !Y || X == Y)
    return X ? X : Y;
  if (X->Level != Y->Level)
    return X->Level < Y->Level ? join(wrap(X, 0), Y) : join(X, wrap(Y, 0));

  static const Entry None;
  const uint32_t Digits = X->Digits | Y->Digits;
  const Entry *NextX = X->Entries.begin();
  const Entry *NextY = Y->Entries.begin();
  SmallVector<Entry, 1U << DigitBits> Entries;
  for (uint32_t Left = Digits; Left; Left &= Left - 1) {
    const uint32_t Bit = Left & -Left;
    const Entry &OfX = X->Digits & Bit ? *NextX++ : None;
    const Entry &OfY = Y->Digits & Bit ? *NextY++ : None;
    const Time Floor = std::max(OfX.Floor, OfY.Floor);
    auto Above = [&](const Entry &E) -> const Tree & {
      return E.Below && E.Below->Latest > Floor ? E.Below : None.Below;
    };
    Entries.push_back({Floor, join(Above(OfX), Above(OfY))});
  }
  // If the result equals an operand, return that very node. Later joins stop
  // where both trees have the same node, and would have to descend into a copy.
  for (const Tree &Old : {X, Y})
    if (Old->Digits == Digits && Old->Entries == Entries)
      return Old;
  assert(Entries.size() == unsigned(popcount(Digits)) &&
         "get() finds an entry by counting the digits below it");
  auto Result = makeIntrusiveRefCnt<Node>();
  Result->Level = X->Level;
  Result->Digits = Digits;
  Result->Latest = std::max(X->Latest, Y->Latest);
  Result->Entries = std::move(Entries);
  return Result;
}
