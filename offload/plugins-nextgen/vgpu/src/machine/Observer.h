//===- Observer.h - The events of a launch ----------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_OBSERVER_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_OBSERVER_H

#include "Threads.h"

#include "llvm/ADT/ArrayRef.h"

namespace llvm::omp::target::vgpu {

/// Is told by a Machine what its threads do. The checker is one.
class Observer {
public:
  virtual void startTeam(const Team &T) = 0;
  /// \p Lanes of \p W have met, and are about to go on.
  virtual void meet(const Warp &W, LaneMask Lanes, Purpose Reason) = 0;
  /// A barrier is about to open. \p Lanes has one mask for each warp of \p T,
  /// with the lanes that pass.
  virtual void passBarrier(const Team &T, ArrayRef<LaneMask> Lanes) = 0;

  /// The running thread's shuffle reads the lane \p Source. \p IsActive says
  /// whether that lane took part in the shuffle.
  virtual void readLane(unsigned Source, bool IsActive) = 0;
  /// The running thread has called `free`. There is no \p Size if the heap had
  /// no block at \p Address.
  virtual void free(const char *Address, std::optional<uint64_t> Size) = 0;
  /// The machine reads memory for the running thread, as `printf` does.
  virtual void read(const char *Address, uint64_t Size) = 0;

protected:
  ~Observer() = default;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_OBSERVER_H
