//===- Device.h - One virtual GPU -------------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_DEVICE_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_DEVICE_H

#include "Image.h"
#include "Options.h"
#include "check/MemoryMap.h"
#include "check/Suppressions.h"
#include "machine/Arena.h"
#include "machine/Launch.h"

#include <atomic>
#include <map>
#include <mutex>

namespace llvm::omp::target::vgpu {

/// The memory, the images and the launches of a GPU, whichever driver's
/// interface they are offered through. Any host thread may use it.
class Device final : public DeviceMemory {
public:
  /// \p Memory is shared with the other devices.
  Device(const Options &Settings, const GPUKind &Kind, MemoryMap &Memory,
         const Suppressions &Ignored);
  ~Device();

  const GPUKind &getKind() const { return Kind; }

  /// How many teams of \p NumThreads the GPU that this stands for would hold.
  uint64_t getResidentTeams(uint32_t NumThreads) const;
  unsigned getNumProcessors() const;

  /// Load the image that \p Read makes. It lives as long as the device.
  Expected<Image &> load(Image::Reader Read);

  /// Return null if there is no room.
  void *allocate(uint64_t Size, Place Where);
  /// Return the block's size, or nothing if there is no such block.
  std::optional<uint64_t> free(void *Address, bool IsInHeap = false);

  /// Either side may be the host's.
  void copy(void *To, const void *From, uint64_t Size);

  void *allocateInHeap(uint64_t Size) override {
    return allocate(Size, Place::Heap);
  }
  std::optional<uint64_t> freeInHeap(void *Address) override {
    return free(Address, /*IsInHeap=*/true);
  }
  bool isHostMemory(const void *Address) const override;

  /// Run a kernel of \p Code. The shared size in \p Request is the dynamic one.
  Expected<Counts> run(const Image &Code, Launch Request);

  /// Like run, and add a line to the statistics file if there is one.
  Error runAndRecord(const Image &Code, const Launch &Request);

  void countCopy() { ++NumCopies; }

  std::atomic<uint64_t> HeapSize;

private:
  struct Allocation {
    uint64_t Size;
    Place Where;
  };

  /// The count that a block in \p Where adds to, and the limit of that.
  std::pair<uint64_t &, uint64_t> getBudget(Place Where);
  Expected<std::unique_ptr<Arena>> takeArena();
  unsigned getNumCores(const Launch &Request) const;
  Expected<Counts> runIn(Arena &Stacks, const Launch &Request);

  const Options &Settings;
  const GPUKind Kind;
  MemoryMap &Memory;
  const Suppressions &Ignored;

  mutable std::mutex Mutex;
  SmallVector<std::unique_ptr<Image>> Images;
  SmallVector<std::unique_ptr<Arena>> IdleArenas;
  std::map<const char *, Allocation> Allocations;
  uint64_t DeviceBytes = 0;
  uint64_t PinnedBytes = 0;
  uint64_t HeapBytes = 0;

  /// For the statistics: the allocations and copies since the last launch.
  std::atomic<uint64_t> NumAllocations = 0;
  std::atomic<uint64_t> NumCopies = 0;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_DEVICE_H
