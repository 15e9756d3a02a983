//===- Races.cpp - The check for data races -------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Races.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

void RaceCheck::Page::split(unsigned NewShift) {
  assert(NewShift < Shift && "pieces only ever get smaller");
  for (std::vector<Stamp> &Coarse : Stamps) {
    std::vector<Stamp> Fine(Coarse.size() << (Shift - NewShift));
    for (auto [Piece, S] : enumerate(Fine))
      S = Coarse[Piece >> (Shift - NewShift)];
    Coarse = std::move(Fine);
  }
  Shift = NewShift;
}

LLVM_ATTRIBUTE_ALWAYS_INLINE void RaceCheck::Page::set(Kind K, unsigned Piece,
                                                       const Stamp &S) {
  assert(S.When && "a time of zero would stand for no access");
  assert(Piece < PageSize >> Shift && "the piece is on another page");
  if (LLVM_UNLIKELY(Stamps[K].empty()))
    Stamps[K].resize(PageSize >> Shift);
  Stamps[K][Piece] = S;
}

RaceCheck::Page &RaceCheck::findPage(uintptr_t Number) {
  std::unique_ptr<Page> &Found = Pages[Number];
  if (LLVM_UNLIKELY(!Found))
    Found = std::make_unique<Page>();
  return *Found;
}

LLVM_ATTRIBUTE_ALWAYS_INLINE RaceCheck::Page &
RaceCheck::getPage(uintptr_t Number) {
  assert(Number && "an empty entry would stand for the first page");
  auto &Entry = Recent[Number * 0x9E3779B97F4A7C15 >> (64 - RecentBits)];
  if (LLVM_UNLIKELY(Entry.first != Number))
    Entry = {Number, &findPage(Number)};
  return *Entry.second;
}

bool RaceCheck::isNew(Finding As, const Race &R) {
  return Findings.isNew(As, R.Later.Where, R.Earlier.Where, R.Later.Address);
}

void RaceCheck::print(Finding As, const Race &R) {
  const Access &A = R.Later;
  const Stamp &Old = R.Earlier;
  const StringRef OldName =
      getAccessName(R.EarlierKind < FirstRead, static_cast<Scope>(Old.Reach));
  Findings.print(
      As,
      {{(getAccessName(A.IsWrite, A.Reach) + " of " + Twine(A.Size) +
         " bytes of " + (R.IsShared ? "shared" : "global") + " memory by " +
         describeThread(R.TeamId, R.ThreadId, A.Where))
            .str(),
        A.Where},
       {("earlier " + OldName + " by " +
         describeThread(Old.TeamId, Old.ThreadId, Old.Where))
            .str(),
        Old.Where}},
      A.Address);
}

void RaceCheck::found(const Race &R) {
  const Access &A = R.Later;
  if (!A.IsWrite || A.Reach != Scope::Thread || R.EarlierKind != PlainWrite) {
    if (isNew(Finding::Race, R))
      print(Finding::Race, R);
    return;
  }
  if (Unsettled.empty())
    Overwritten.assign(A.Address, A.Size);
  if (Unsettled.empty() || Unsettled.back().Earlier.Where != R.Earlier.Where)
    Unsettled.push_back(R);
}

void RaceCheck::settleWrite() {
  const Access &A = Unsettled.front().Later;
  const bool IsSame = StringRef(A.Address, A.Size) == Overwritten;
  for (const Race &R : Unsettled) {
    if (IsSame && isNew(Finding::SameValueRace, R))
      SameValues.push_back(R);
    else if (!IsSame && isNew(Finding::Race, R))
      print(Finding::Race, R);
  }
  Unsettled.clear();
}

void RaceCheck::finish() {
  settle();
  for (const Race &R : SameValues)
    print(Finding::SameValueRace, R);
}

/// The narrowest scope that holds \p T and another thread.
static Scope getCommonScope(const Thread &T, uint32_t TeamId, uint32_t ThreadId,
                            unsigned WarpSize) {
  if (TeamId != T.getTeam().Id)
    return Scope::Device;
  return (ThreadId ^ T.Id) < WarpSize ? Scope::Warp : Scope::Team;
}

LLVM_ATTRIBUTE_ALWAYS_INLINE void RaceCheck::accessPiece(const Thread &T,
                                                         const Access &A,
                                                         bool IsShared, Page &P,
                                                         unsigned Piece) {
  const uint32_t TeamId = T.getTeam().Id;
  const bool IsAtomic = A.Reach != Scope::Thread;
  auto FindUnordered = [&](Kind K) -> const Stamp * {
    if (P.Stamps[K].empty())
      return nullptr;
    const Stamp &Old = P.Stamps[K][Piece];
    // Each team has new shared memory, at the address of an earlier team's.
    if (!Old.When || (IsShared && Old.TeamId != TeamId) ||
        Order.isBefore(Old.TeamId, Old.ThreadId, Old.When, T))
      return nullptr;
    return &Old;
  };
  auto Check = [&](Kind K) {
    const Stamp *Old = FindUnordered(K);
    if (Old && std::min(A.Reach, static_cast<Scope>(Old->Reach)) <
                   getCommonScope(T, Old->TeamId, Old->ThreadId, WarpSize))
      found({A, TeamId, T.Id, IsShared, *Old, K});
  };

  Check(PlainWrite);
  // A release fence orders only what precedes it, so not the atomic write that
  // follows. Yet a plain access by a thread that has just read that write, such
  // as the last team's reset of a ticket, does not race with it.
  if (!P.Stamps[AtomicWrite].empty() &&
      (IsAtomic || !Order.hasObserved(T, A.Address)))
    Check(AtomicWrite);

  const Stamp New = {TeamId, Order.now(T.getTeam()), T.Id,
                     static_cast<uint32_t>(A.Reach), A.Where};
  if (!A.IsWrite) {
    P.set(FindUnordered(FirstRead) ? SecondRead : FirstRead, Piece, New);
    return;
  }
  Check(FirstRead);
  Check(SecondRead);
  P.set(IsAtomic ? AtomicWrite : PlainWrite, Piece, New);
}

void RaceCheck::access(const Thread &T, const Access &A, bool IsShared) {
  for (uintptr_t Next = A.begin(), End = Next + A.Size; Next != End;) {
    Page &P = getPage(Next / PageSize);
    const unsigned Offset = Next % PageSize;
    const unsigned Size = std::min<uint64_t>(End - Next, PageSize - Offset);
    if (const unsigned Shift = countr_zero(Offset | Size); Shift < P.Shift)
      P.split(Shift);
    for (const unsigned Piece :
         seq(Offset >> P.Shift, (Offset + Size) >> P.Shift))
      accessPiece(T, A, IsShared, P, Piece);
    Next += Size;
  }
}

void RaceCheck::forget(const char *Address, uint64_t Size) {
  const uintptr_t Begin = reinterpret_cast<uintptr_t>(Address);
  for (uintptr_t Next = Begin, End = Begin + Size; Next != End;) {
    const unsigned Offset = Next % PageSize;
    const unsigned Part = std::min<uint64_t>(End - Next, PageSize - Offset);
    Page &P = getPage(Next / PageSize);
    for (std::vector<Stamp> &Stamps : P.Stamps)
      if (!Stamps.empty())
        std::fill(&Stamps[Offset >> P.Shift],
                  &Stamps[(Offset + Part - 1) >> P.Shift] + 1, Stamp());
    Next += Part;
  }
}
