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
// sees it. A page's pieces start as 8 bytes, and split when an access is finer.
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
    unsigned Shift = 3;
    std::array<std::vector<Stamp>, NumKinds> Stamps;

    void split(unsigned NewShift);
    void set(Kind K, unsigned Piece, const Stamp &S);
  };

  Page &getPage(uintptr_t Number);
  void accessPiece(const Thread &T, const Access &A, bool IsShared, Page &P,
                   unsigned Piece);
  void report(const Thread &T, const Access &A, bool IsShared, const Stamp &Old,
              Kind OldKind);

  const HappensBefore &Order;
  const unsigned WarpSize;
  Report &Findings;
  DenseMap<uintptr_t, std::unique_ptr<Page>> Pages;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_RACES_H
