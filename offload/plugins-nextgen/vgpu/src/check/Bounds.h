//===- Bounds.h - The check for invalid accesses ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A thread may touch its stack, its team's shared memory and the live blocks of
// the memory map. An access beside a block, or to a freed one, is reported and
// then made. Any other ends the launch, as it would on a GPU. A read in a block
// must also find bytes that a store or a copy has written.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_BOUNDS_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_BOUNDS_H

#include "Access.h"
#include "MemoryMap.h"
#include "Report.h"
#include "machine/Machine.h"

namespace llvm::omp::target::vgpu {

class BoundsCheck {
public:
  BoundsCheck(Machine &M, const MemoryMap &Map, Report &Findings)
      : M(M), Map(Map), Findings(Findings) {}

  /// Whether \p A, which is not on the running thread's stack, is valid.
  LLVM_ATTRIBUTE_ALWAYS_INLINE bool access(const Access &A) {
    if (Version == Map.getVersion())
      for (const Range &Known : Valid)
        if (Known.holds(A)) {
          checkWritten(A, Known);
          return true;
        }
    return Range{M.getTeam().Shared, M.getLaunch().SharedSize}.holds(A) ||
           lookUp(A);
  }

  /// The running thread is about to call through a pointer.
  void call(const void *Callee, Site Where);

  /// The running thread has freed what malloc did not return.
  void reportFree(Site Where);

private:
  struct Range {
    const char *Address = nullptr;
    uint64_t Size = 0;
    std::shared_ptr<WrittenBytes> Written = nullptr;

    bool holds(const Access &A) const {
      const uint64_t Offset = A.begin() - reinterpret_cast<uintptr_t>(Address);
      return Offset < Size && A.Size <= Size - Offset;
    }
  };

  LLVM_ATTRIBUTE_ALWAYS_INLINE void checkWritten(const Access &A,
                                                 const Range &Around) {
    if (!Around.Written || Around.Written->isWhole())
      return;
    if (A.Element && !Around.Written->hasAll(A.Address, A.Size))
      reportUnwritten(A, *Around.Written);
    if (A.IsWrite)
      Around.Written->set(A.Address, A.Size);
  }

  LLVM_ATTRIBUTE_NOINLINE void reportUnwritten(const Access &A,
                                               const WrittenBytes &Written);
  LLVM_ATTRIBUTE_NOINLINE bool lookUp(const Access &A);
  void remember(Range New);
  void report(const Twine &What, Site Where, const Twine &Reason);
  void report(const Access &A, const Twine &Reason);
  /// Name the block that \p Address belongs to.
  void report(Finding Kind, const Access &A, const char *Address);
  [[noreturn]] void stop();

  Machine &M;
  const MemoryMap &Map;
  Report &Findings;

  /// A cache of the blocks that were accessed last. It is stale once the map's
  /// version differs from Version, since one of them may have been freed.
  std::array<Range, 8> Valid;
  uint64_t Version = 0;
  DenseSet<const void *> Callees;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_BOUNDS_H
