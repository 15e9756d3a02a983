//===- Shuffles.h - The check for values from inactive lanes ----*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A shuffle may read a lane that takes no part, and every warp reduction does,
// as long as nothing comes of the value. So such a value gets a taint, the site
// of the shuffle, which follows it through arithmetic, calls, the thread's
// stack and further shuffles. It is reported when it decides a branch, forms an
// address or leaves the thread in another way.
//
// Taints.cpp has the code track the taints of its registers. This class holds
// those of what is on its way between functions or lanes, and of the stack.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_SHUFFLES_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_SHUFFLES_H

#include "Report.h"
#include "machine/Threads.h"

#include "llvm/ADT/DenseMap.h"

namespace llvm::omp::target::vgpu {

/// The site of the shuffle, or zero for a good value.
using Taint = Site;

class ShuffleCheck {
public:
  ShuffleCheck(unsigned NumResidentThreads, Report &Findings)
      : Threads(NumResidentThreads), Findings(Findings) {}

  void startTeam(const Team &T);

  /// Hand over the taint of a call's argument to the callee, which takes it. A
  /// returned value, and the operand and the result of a shuffle, travel as
  /// argument 0.
  void pass(const Thread &T, unsigned Argument, Taint Value);
  Taint take(const Thread &T, unsigned Argument);

  /// \p Lanes have met for a shuffle, and each then reads one.
  void meet(const Warp &W, LaneMask Lanes);
  void readLane(const Thread &T, unsigned Source, bool IsActive);

  Taint load(const Thread &T, const char *Address, uint64_t Size) const;
  /// The bytes are on the thread's stack.
  void store(const Thread &T, const char *Address, uint64_t Size, Taint Value);
  void copy(const Thread &T, const char *To, const char *From, uint64_t Size);

  void use(const Thread &T, Taint Value, Site Where);

private:
  struct ThreadState {
    SmallVector<Taint, 4> Arguments;
    Taint Offered = 0;
    DenseMap<const char *, Taint> Stack;
  };

  std::vector<ThreadState> Threads;
  Report &Findings;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_SHUFFLES_H
