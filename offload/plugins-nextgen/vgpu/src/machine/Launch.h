//===- Launch.h - What the machine is asked to run --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_LAUNCH_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_LAUNCH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace llvm::omp::target::vgpu {

/// The kind of GPU that an image is for.
struct GPUKind {
  /// AMDGPU's lanes run in lockstep, and its barrier counts waves.
  bool IsAMDGPU = false;
  unsigned WarpSize = 32;

  bool operator==(const GPUKind &Other) const {
    return IsAMDGPU == Other.IsAMDGPU && WarpSize == Other.WarpSize;
  }
};

using Dimensions = std::array<uint32_t, 3>;
using KernelEntry = void (*)(void *const *Arguments);

inline uint64_t getVolume(const Dimensions &D) {
  return uint64_t(D[0]) * D[1] * D[2];
}

inline constexpr unsigned MaxTeamSize = 1024;

struct Kernel {
  KernelEntry Entry = nullptr;
  unsigned NumParameters = 0;
  /// AMDGPU functions use this to find the kernel's shared variables.
  unsigned Id = 0;
  /// The most threads that it was compiled for.
  unsigned MaxThreads = MaxTeamSize;
  uint64_t StaticSharedSize = 0;
  bool IsFromPTX = false;
  bool MayPrint = false;
};

/// A variable of an image.
struct Variable {
  std::string Name;
  bool IsShared = false;
  /// Its address, or its offset in a team's shared memory.
  uint64_t Start = 0;
  uint64_t Size = 0;
};

/// Where a block of memory is.
enum class Place {
  Device,
  /// Host memory that the device can reach.
  Pinned,
  /// Managed memory: the host and the device can both reach it, and it counts
  /// toward the device's size.
  Managed,
  /// In the heap, which `malloc` in a kernel of NVIDIA's takes from.
  Heap,
};

/// Which threads of a team must reach a barrier, or the checker reports it as
/// divergent. The hardware itself enforces none of these.
enum class BarrierRule : uint32_t { AnyThreads, AllThreads, SamePlace };

/// What a running kernel needs from the device that launched it.
class DeviceMemory {
public:
  /// Take a block from the heap for `malloc`, or return null if that is full.
  virtual void *allocateInHeap(uint64_t Size) = 0;
  /// Return the block's size, or nothing if the heap has no such block.
  virtual std::optional<uint64_t> freeInHeap(void *Address) = 0;
  /// Whether a kernel's access to \p Address would go to the host.
  virtual bool isHostMemory(const void *Address) const = 0;

protected:
  ~DeviceMemory() = default;
};

struct Launch {
  StringRef Name;
  GPUKind Kind;
  DeviceMemory *Owner = nullptr;
  Kernel Code;
  void *const *Arguments = nullptr;
  Dimensions Teams = {1, 1, 1};
  Dimensions Threads = {1, 1, 1};
  uint64_t SharedSize = 0;
  ArrayRef<Variable> Variables;
  std::optional<uint64_t> Seed;
  /// Whether to keep the Focus up to date.
  bool IsDebugged = false;
  /// Where printf writes, if not straight to the standard output.
  std::string *Printed = nullptr;

  /// The rule for barriers whose instruction implies none: AMDGPU's, and
  /// NVPTX's that are not `.aligned`.
  BarrierRule Barriers = BarrierRule::AnyThreads;
  /// Thread 0 may pass barriers after all others have exited. OpenMPOpt can
  /// turn a generic kernel into one in which only that thread runs, and it
  /// still calls the runtime's barriers.
  bool FirstMayRunAlone = false;
};

/// HSA's kernel dispatch packet, and the hidden arguments of code object 5.
struct alignas(64) LaunchPackets {
  std::array<char, 64> Dispatch = {};
  std::array<char, 256> Hidden = {};
};

struct Counts {
  uint64_t Barriers = 0;
  uint64_t Shuffles = 0;
  uint64_t Atomics = 0;
  uint64_t Instructions = 0;
  uint64_t Accesses = 0;
  uint64_t Bytes = 0;
  uint64_t Divisions = 0;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_LAUNCH_H
