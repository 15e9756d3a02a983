//===- Checker.h - Hands the events of a launch to the checks ---*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The machine tells the checker, as its Observer, when teams start and threads
// meet. Device code tells it the rest by calling Hooks: lower/Instrument.cpp
// and lower/Taints.cpp insert those calls.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_CHECKER_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_CHECKER_H

#include "Bounds.h"
#include "Races.h"
#include "Shuffles.h"

namespace llvm::omp::target::vgpu {

class Checker final : public Observer {
public:
  /// Checks the launch of \p M, whose kernel may touch what \p Map holds.
  Checker(Machine &M, const MemoryMap &Map, const Suppressions &Ignored,
          FindingLog &Log);

  /// Run the machine under this checker.
  Expected<Counts> run();

  void startTeam(const Team &T) override;
  void meet(const Warp &W, LaneMask Lanes, Purpose Reason) override;
  void passBarrier(const Team &T, ArrayRef<LaneMask> Lanes) override;
  void readLane(unsigned Source, bool IsActive) override {
    Shuffles.readLane(M.getThread(), Source, IsActive);
  }
  void free(const char *Address, std::optional<uint64_t> Size) override;
  void read(const char *Address, uint64_t Size) override;

private:
  friend struct Hooks;

  const CallFrame &getFrame() const { return M.getThread().Call; }
  /// The whole stack of the running thread at \p Where.
  Site locate(Site Where) {
    return getFrame().Where ? addCallers(Where, getFrame().Where) : Where;
  }
  LLVM_ATTRIBUTE_NOINLINE Site addCallers(Site Where, Site Caller);
  bool isPrivate(const char *Address) const {
    return M.getThread().getStackLeft(Address) < Arena::StackSize;
  }
  /// The site of \p A is the instruction's own, without its callers.
  void access(Access A);

  Machine &M;
  Report Findings;
  HappensBefore Order;
  RaceCheck Races;
  BoundsCheck Bounds;
  ShuffleCheck Shuffles;
  /// For each thread, the calls around its innermost.
  std::vector<SmallVector<CallFrame, 4>> OuterCalls;
  /// A cache for addCallers.
  DenseMap<std::pair<Site, Site>, Site> Stacks;

  /// The thread that made the last accesses, and how many in a row.
  const Thread *LastThread = nullptr;
  uint64_t NumAccesses = 0;
};

/// The functions that instrumented code calls. A Number identifies one
/// instruction of the image, whereas all copies of a line share a Site.
struct Hooks {
  /// \p Element is as in Access.
  static void read(const char *Address, uint64_t Size, uint64_t Element,
                   Site Where);
  static void write(const char *Address, uint64_t Size, Site Where);

  /// An exchange whose result nothing uses has Discards.
  enum Action : uint32_t { Reads = 1, Writes = 2, Discards = 4 };
  static void beforeAtomic(const char *Address, uint64_t Size, uint32_t Actions,
                           Scope Reach, Site Where);
  static void afterAtomic(const char *Address, uint64_t Size, uint32_t Actions,
                          uint32_t Ordering, Scope Reach, Site Where);
  static void acquire(uint32_t Ordering, Scope Reach);
  static void release(uint32_t Ordering, Scope Reach);

  /// Before an operation at which the thread may wait.
  static void reach(uint32_t Number, Site Where);
  static void enter(uint32_t Number, Site Where);
  static void leave();
  static void callIndirectly(const void *Callee, Site Where);

  static void passTaint(uint32_t Argument, Taint Value);
  static Taint takeTaint(uint32_t Argument);
  static Taint loadTaint(const char *Address, uint64_t Size);
  static void storeTaint(const char *Address, uint64_t Size, Taint Value,
                         Site Where);
  static void copyTaint(const char *To, const char *From, uint64_t Size,
                        Site Where);
  static void useTaint(Taint Value, Site Where);
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_CHECKER_H
