//===- Races.h - The check for data races -----------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Two accesses race if one is a write, neither happens before the other, and
// they are not both atomic in a scope that holds both threads.
//
// For each piece of memory the check remembers the last plain write, the last
// atomic write and two reads. So it may miss a race with an access that others
// have displaced, but each race that it reports is real.
//
// That history is kept by page, and each kind is allocated when a page first
// sees it. A page's pieces start as 16 bytes, and split when an access is
// finer.
//
// The check hears of a write before it is made. So to tell whether a write that
// races with another has changed anything, it looks again at the next event.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_RACES_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_RACES_H

#include "HappensBefore.h"
#include "Report.h"

namespace llvm::omp::target::vgpu {

class RaceCheck {
public:
  RaceCheck(const HappensBefore &Order, unsigned WarpSize, Report &Findings)
      : Order(Order), WarpSize(WarpSize), Findings(Findings) {}

  void access(const Thread &T, const Access &A, bool IsShared);

  /// Call before memory can change again after a write.
  void settle() {
    if (LLVM_UNLIKELY(!Unsettled.empty()))
      settleWrite();
  }

  /// Call once the launch has ended.
  void finish();

  /// Drop the history of memory that has been freed.
  void forget(const char *Address, uint64_t Size);

private:
  struct Stamp {
    uint32_t TeamId;
    /// Zero if there was no access.
    Clock::Time When;
    uint32_t ThreadId : 10;
    uint32_t Reach : 2;
    uint32_t Where : SiteBits;
  };

  static_assert(MaxTeamSize <= 1 << 10, "a Stamp must hold any thread's Id");

  enum Kind { PlainWrite, AtomicWrite, FirstRead, SecondRead, NumKinds };

  struct Page {
    /// A piece, the bytes that share a Stamp, has 1 << Shift of them.
    unsigned Shift = 4;
    std::array<std::vector<Stamp>, NumKinds> Stamps;

    LLVM_ATTRIBUTE_NOINLINE void split(unsigned NewShift);
    void set(Kind K, unsigned Piece, const Stamp &S);
  };

  struct Race {
    Access Later;
    uint32_t TeamId;
    uint32_t ThreadId;
    bool IsShared;
    Stamp Earlier;
    Kind EarlierKind;
  };

  Page &getPage(uintptr_t Number);
  LLVM_ATTRIBUTE_NOINLINE Page &findPage(uintptr_t Number);
  void accessPiece(const Thread &T, const Access &A, bool IsShared, Page &P,
                   unsigned Piece);
  LLVM_ATTRIBUTE_NOINLINE void found(const Race &R);
  LLVM_ATTRIBUTE_NOINLINE void settleWrite();
  bool isNew(Finding As, const Race &R);
  void print(Finding As, const Race &R);

  const HappensBefore &Order;
  const unsigned WarpSize;
  Report &Findings;
  DenseMap<uintptr_t, std::unique_ptr<Page>> Pages;
  /// A cache of Pages, by a hash of the number.
  static constexpr unsigned RecentBits = 11;
  std::array<std::pair<uintptr_t, Page *>, 1 << RecentBits> Recent = {};

  /// The races of the last write with other writes, and the bytes before it.
  SmallVector<Race, 1> Unsettled;
  std::string Overwritten;
  /// They are printed last, since a write of another value may yet follow.
  std::vector<Race> SameValues;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_RACES_H
