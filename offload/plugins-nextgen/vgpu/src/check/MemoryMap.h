//===- MemoryMap.h - The memory that kernels may touch ----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Under the checker, every block of device memory is on record. Unused margins
// lie around a block, and a freed one is kept for a while, so that a stray
// access tells which block it was meant for and harms nothing.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_MEMORYMAP_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_MEMORYMAP_H

#include "WrittenBytes.h"

#include "llvm/ADT/StringRef.h"

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace llvm::omp::target::vgpu {

enum class Origin {
  /// From the host, for mapped data or omp_target_alloc.
  Host,
  /// From malloc in device code.
  Kernel,
  Variable,
  /// Host memory that was pinned for the device.
  Pinned,
};

struct Block {
  char *Address = nullptr;
  uint64_t Size = 0;
  uint64_t Margin = 0;
  Origin From = Origin::Host;
  bool IsLive = true;
  /// The variable or the map's item, as the source has it, or empty.
  std::string Name = {};
  /// "file:line" of that item's declaration, or empty.
  std::string Declaration = {};
  /// Null if all of the block counts as written.
  std::shared_ptr<WrittenBytes> Written = nullptr;
};

class MemoryMap {
public:
  /// The unused bytes on each side of a block of \p Size bytes. It is a
  /// multiple of AllocationAlignment, so a block after its margin is still
  /// aligned.
  static uint64_t getMargin(uint64_t Size);

  ~MemoryMap();

  /// \p TracksWrites suits memory that only kernels and copies can write.
  char *allocate(uint64_t Size, Origin From, bool TracksWrites = false);
  void free(const char *Address, Origin From);

  /// Say what the host has allocated the block at \p Address for.
  void name(const char *Address, StringRef Name, StringRef Declaration);

  /// Note a copy, of which either side may be the host's.
  void copy(const char *To, const char *From, uint64_t Size);

  /// Record memory that someone else owns.
  void add(Block New);
  void remove(const char *Address, Origin From);

  /// The block that holds \p Address, in itself or in its margins.
  std::optional<Block> find(const char *Address) const;

  /// This changes whenever memory stops being valid.
  uint64_t getVersion() const {
    return Version.load(std::memory_order_relaxed);
  }

  /// With unified shared memory, kernels may touch all of the host's.
  std::atomic<bool> IsUnified = false;

private:
  mutable std::mutex Mutex;
  /// By the start of the lower margin.
  std::map<const char *, Block> Blocks;
  /// The keys of freed blocks, oldest first.
  std::deque<char *> Freed;
  std::atomic<uint64_t> Version = 0;

  std::map<const char *, Block>::iterator findLive(const char *Address,
                                                   Origin From);
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_MEMORYMAP_H
