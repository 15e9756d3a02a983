//===- Clock.h - A vector clock for millions of threads ---------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A clock gives each thread of a launch a time. It is an immutable radix tree
// over the threads' keys, so a copy is a pointer, and clocks that came from one
// another share most nodes and join in time proportional to where they differ.
// An inner entry may give one time to all threads below it, so a barrier adds
// one entry whatever the size of the team.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_CLOCK_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_CLOCK_H

#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>

namespace llvm::omp::target::vgpu {

class Clock {
public:
  using Time = uint32_t;

  /// Zero for every thread.
  Clock() = default;

  /// \p When for all threads of a team.
  static Clock ofTeam(uint32_t TeamId, Time When);

  /// \p When for the threads \p First + I of a team, for each bit I of \p Mask.
  /// \p First is a multiple of 32.
  static Clock ofLanes(uint32_t TeamId, uint32_t First, uint32_t Mask,
                       Time When);

  Time get(uint32_t TeamId, uint32_t ThreadId) const;

  /// Raise each thread's time to that in \p Other.
  void join(const Clock &Other) {
    if (Other.Root && Other.Root != Root)
      Root = join(Root, Other.Root);
  }

  bool isSameAs(const Clock &Other) const { return Root == Other.Root; }

private:
  struct Node;
  using Tree = IntrusiveRefCntPtr<const Node>;

  struct Entry {
    /// No thread below has an earlier time.
    Time Floor = 0;
    Tree Below;

    bool operator==(const Entry &Other) const {
      return Floor == Other.Floor && Below == Other.Below;
    }
  };

  struct Node : RefCountedBase<Node> {
    /// Which digit of a key it tells apart. Zero is the lowest.
    unsigned Level = 0;
    /// The digits that have an entry.
    uint32_t Digits = 0;
    /// The latest time in the tree.
    Time Latest = 0;
    SmallVector<Entry, 1> Entries;
  };

  explicit Clock(Tree Root) : Root(std::move(Root)) {}
  static Clock make(uint64_t Key, unsigned Level, uint32_t Digits, Time When);
  static Tree wrap(Tree Child, unsigned Digit);
  static Tree join(const Tree &X, const Tree &Y);

  Tree Root;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_CLOCK_H
