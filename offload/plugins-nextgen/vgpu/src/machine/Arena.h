//===- Arena.h - Stacks and shared memory -----------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_ARENA_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_ARENA_H

#include "llvm/Support/Error.h"

#include <cstdint>
#include <memory>

namespace llvm::omp::target::vgpu {

inline constexpr uint64_t PageSize = 4096;
/// The alignment of device memory, which is what CUDA's cuMemAlloc gives.
inline constexpr uint64_t AllocationAlignment = 256;

/// What new device and shared memory holds, so that code which counts on zeros
/// fails here as it may on a GPU.
inline constexpr char Garbage = '\xA5';

/// The memory of the threads and teams that one launch has resident. It spans
/// 4 GiB, so an offset in it serves as one of AMDGPU's 32-bit pointers. Only
/// the pages that a kernel touches take memory.
class Arena {
public:
  static constexpr unsigned MaxTeams = 8;
  static constexpr unsigned MaxThreads = 4096;
  /// A thread's stack, including the unmapped page below it that catches an
  /// overflow. An NVIDIA GPU allows a thread no more either.
  static constexpr uint64_t StackSize = 512 << 10;
  /// The room for one team's shared memory. It is far more than a GPU has,
  /// since the shared variables of all kernels of an image get distinct
  /// offsets.
  static constexpr uint64_t SharedSize = 64 << 20;

  static Expected<std::unique_ptr<Arena>> create();
  Arena(const Arena &) = delete;
  Arena &operator=(const Arena &) = delete;
  ~Arena();

  /// Make the first \p Count stacks usable.
  Error reserveStacks(unsigned Count);

  uintptr_t getBase() const { return reinterpret_cast<uintptr_t>(Base); }
  char *getStackTop(unsigned Index) const;
  char *getShared(unsigned Index) const {
    return Base + SharedStart + Index * SharedSize;
  }

  bool isStack(const void *Address) const {
    return getOffset(Address) - StackStart < MaxThreads * StackStride;
  }
  /// The lowest address of a stack.
  char *getStackBottom(unsigned Index) const {
    return Base + StackStart + Index * StackStride;
  }
  bool isShared(const void *Address) const {
    return getOffset(Address) - SharedStart < MaxTeams * SharedSize;
  }
  /// The offset of \p Address in the shared memory of its team.
  uint64_t getSharedOffset(const void *Address) const {
    return (getOffset(Address) - SharedStart) % SharedSize;
  }

private:
  static constexpr uint64_t Size = uint64_t(1) << 32;
  static constexpr uint64_t SharedStart = SharedSize;
  static constexpr uint64_t StackStart = Size / 4;
  /// At a power of two, all stacks would compete for one set of the host's TLB.
  static constexpr uint64_t StackStride = StackSize + PageSize;
  static_assert(SharedStart + MaxTeams * SharedSize <= StackStart &&
                StackStart + MaxThreads * StackStride <= Size);

  explicit Arena(char *Base) : Base(Base) {}
  uint64_t getOffset(const void *Address) const {
    return reinterpret_cast<uintptr_t>(Address) - getBase();
  }

  char *Base;
  unsigned NumStacks = 0;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_ARENA_H
