//===- ScratchPool.h - Memory that launches reuse ---------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_COMMON_SCRATCHPOOL_H
#define OFFLOAD_PLUGINS_NEXTGEN_COMMON_SCRATCHPOOL_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <mutex>

namespace llvm::omp::target::plugin {

struct GenericDeviceTy;

/// The blocks that a device's launches need only while they run. A block
/// belongs to one launch at a time, so concurrent launches never share one.
class ScratchPoolTy {
public:
  enum class KindTy {
    /// Device memory for a launch environment and what it points to.
    Environment,
    /// Other device memory.
    Device,
    /// Pinned host memory, which kernels can access too.
    Host,
  };

  struct BlockTy {
    char *Start;
    uint64_t Size;
    KindTy Kind;
    /// Whether the block's last user called markReady.
    bool IsReady;
  };

  /// The most bytes of idle blocks that the pool keeps between launches.
  static constexpr uint64_t MaxIdleBytes = 64 << 20;

  explicit ScratchPoolTy(GenericDeviceTy &Device) : Device(Device) {}

  /// Have release() keep blocks for later launches. By default it frees them.
  void enableReuse() { Reuses = true; }

  /// Take a block of at least \p Size bytes.
  Expected<BlockTy> acquire(KindTy Kind, uint64_t Size);

  /// Note that the launch leaves the block as the next one needs it, so that
  /// the next launch need not copy a launch environment into it.
  void markReady(void *Start);

  /// Give back a block that no operation uses any more.
  Error release(void *Start);

  /// Free the idle blocks. \returns whether there were any.
  bool trim();

  /// Free every block, including those of launches that failed.
  Error deinit();

private:
  Error free(ArrayRef<BlockTy> Blocks);

  GenericDeviceTy &Device;
  bool Reuses = false;

  /// Guards the rest. It is not held while the device allocates or frees.
  std::mutex Mutex;
  DenseMap<void *, BlockTy> Busy;
  /// The one that has been idle longest comes first.
  SmallVector<BlockTy> Idle;
  uint64_t IdleBytes = 0;
};

} // namespace llvm::omp::target::plugin

#endif // OFFLOAD_PLUGINS_NEXTGEN_COMMON_SCRATCHPOOL_H
