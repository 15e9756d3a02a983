//===- Machine.h - Teams, warps and threads ---------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A machine runs one launch on the host thread that asked for it. A bounded
// number of teams is resident, and each of their threads is a fiber. A thread
// runs until it needs another: at a warp operation, a barrier or an atomic.
//
// Machine.cpp picks what runs next. Synchronization.cpp decides when the
// threads that wait may go on. Deadlock.cpp finds out when none ever will.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_H

#include "Arena.h"
#include "Fiber.h"
#include "check/Site.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/bit.h"

#include <array>
#include <chrono>
#include <deque>
#include <optional>
#include <random>
#include <vector>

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
};

/// Who must come to a barrier, for the checker. The hardware asks for nothing.
enum class BarrierRule : uint32_t { AnyThreads, AllThreads, SamePlace };

class Checker;
class Device;
class MemoryMap;

struct Launch {
  StringRef Name;
  GPUKind Kind;
  Device *Owner = nullptr;
  Kernel Code;
  void *const *Arguments = nullptr;
  Dimensions Teams = {1, 1, 1};
  Dimensions Threads = {1, 1, 1};
  uint64_t SharedSize = 0;
  std::optional<uint64_t> Seed;
  /// Where printf writes, if not straight to the standard output.
  std::string *Printed = nullptr;

  /// Set if the code is instrumented for the checker.
  MemoryMap *CheckedMemory = nullptr;
  /// For barriers whose instruction does not say.
  BarrierRule Barriers = BarrierRule::AnyThreads;
  /// OpenMPOpt may have turned a generic kernel into one in which all threads
  /// but the first exit at once. That one still passes the runtime's barriers.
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

using LaneMask = uint64_t;

inline LaneMask getLaneBit(unsigned Lane) { return LaneMask(1) << Lane; }

template <typename Fn> void forEachLane(LaneMask Lanes, Fn Visit) {
  for (; Lanes; Lanes &= Lanes - 1)
    Visit(static_cast<unsigned>(countr_zero(Lanes)));
}

/// What lanes of a warp meet for.
enum class Purpose : uint32_t {
  /// Nothing but to go on together.
  Reconverge,
  Vote,
  Shuffle,
  WarpBarrier,
  /// AMDGPU's barrier, which the lanes that get there pass for their wave.
  WaveArrival,
};

struct Team;
struct Warp;

struct Thread {
  Fiber Context;
  Warp *Parent = nullptr;
  uint32_t Id = 0;
  uint32_t Lane = 0;
  /// Among all resident threads.
  uint32_t Index = 0;

  /// The lanes that it waits for, and then those that it has met.
  LaneMask Partners = 0;
  /// What it brings to a meeting or barrier, or takes from a barrier.
  uint64_t Value = 0;
  Purpose Reason = Purpose::Reconverge;
  uint32_t Barrier = 0;
  BarrierRule Rule = BarrierRule::AnyThreads;
  /// Its place in the program: see Convergence.cpp.
  SmallVector<uint32_t, 4> Position;

  /// Its last two atomic accesses, as address and value found.
  std::array<std::pair<const void *, uint64_t>, 2> Polled = {};

  /// Under the checker: where it waits, and a hash of that and its calls.
  Site Where = 0;
  uint64_t Path = 0;

  Team &getTeam() const;
};

/// Each live lane is in one of the five sets that follow Live.
struct Warp {
  Team *Parent = nullptr;
  Thread *Lanes = nullptr;
  LaneMask Live = 0;
  LaneMask Ready = 0;
  /// At an atomic: they go on at the warp's next turn.
  LaneMask Polling = 0;
  /// Waiting for the lanes that they have named.
  LaneMask Meeting = 0;
  /// Waiting for whichever lanes come to the same place.
  LaneMask Converging = 0;
  LaneMask AtBarrier = 0;

  /// The barrier at which the warp as a whole has arrived.
  std::optional<uint32_t> Arrived;
  bool IsQueued = false;
  /// What each lane brought to its last meeting.
  std::array<uint64_t, 64> Values = {};
};

struct Team {
  static constexpr unsigned NumBarriers = 16;

  uint64_t Id = 0;
  unsigned Slot = 0;
  char *Shared = nullptr;
  std::vector<Thread> Threads;
  std::vector<Warp> Warps;
  unsigned LiveWarps = 0;

  struct Barrier {
    unsigned ArrivedWarps = 0;
    /// Zero for all that have not exited.
    unsigned ExpectedThreads = 0;
  };
  std::array<Barrier, NumBarriers> Barriers = {};
};

inline Team &Thread::getTeam() const { return *Parent->Parent; }

/// The result of a meeting, valid until the caller next waits.
struct Group {
  LaneMask Lanes;
  const std::array<uint64_t, 64> &Values;
};

class Machine {
public:
  Machine(const Launch &Request, Arena &Memory);
  ~Machine();

  Expected<Counts> run();

  /// The machine whose thread is running. The methods below are for that
  /// thread.
  static Machine &get() {
    // The host's code must not run out of stack, since it may hold a lock.
    if (LLVM_UNLIKELY(Active->Memory.getStackLeft(__builtin_frame_address(0)) <
                      HostStackSize))
      Active->failOverflow();
    return *Active;
  }
  static Machine *getIfInThread() {
    return Active && Active->Current ? Active : nullptr;
  }

  const Launch &getLaunch() const { return Request; }
  const Arena &getArena() const { return Memory; }
  Thread &getThread() const { return *Current; }
  Team &getTeam() const { return Current->getTeam(); }
  const LaunchPackets &getPackets() const { return Packets; }
  Checker *getChecker() const { return Check.get(); }

  /// Wait until all of \p Partners that have not exited do the same.
  Group meet(Purpose Reason, LaneMask Partners, uint64_t Value);

  /// Wait for the lanes that would be active together at \p Place.
  Group converge(Purpose Reason, uint32_t Place, uint64_t Value);

  /// Wait at one of NVPTX's barriers, and return the sum of all \p Value.
  uint64_t waitAtBarrier(uint32_t Id, uint32_t NumThreads, BarrierRule Rule,
                         uint64_t Value);

  /// Let other threads run.
  void yield();

  /// Let other threads run before an access to \p Address, which may be null.
  void poll(const void *Address, uint32_t Size);

  Counts &getCounts() { return Totals; }

  /// End the launch with an error that says where the thread was.
  [[noreturn]] void fail(const Twine &Message);
  [[noreturn]] void failOverflow();

private:
  /// The part of each stack that is kept for calls into the host's code.
  static constexpr uint64_t HostStackSize = 32 << 10;

  static void runThread();
  void suspend() { Current->Context.switchTo(Scheduler); }

  void startTeam(Team &T);
  void makeReady(Warp &W, LaneMask Lanes);
  void enqueue(Warp &W);
  Warp &dequeue();
  void takeTurn(Warp &W);
  void runReadyLanes(Warp &W);
  bool hasStalled();
  Error describeDeadlock(StringRef Cause) const;

  void resolve(Warp &W);
  void resolveMeetings(Warp &W);
  void resolveConvergence(Warp &W);
  void release(Warp &W, LaneMask Lanes);
  void arrive(Warp &W, uint32_t Id);
  void openBarrierIfComplete(Team &T, uint32_t Id);

  static thread_local Machine *Active;

  const Launch &Request;
  Arena &Memory;
  LaunchPackets Packets;
  std::unique_ptr<Checker> Check;
  Fiber Scheduler;
  Thread *Current = nullptr;
  std::vector<Team> Resident;
  uint64_t NextTeam = 0;
  std::deque<Warp *> Queue;
  std::mt19937_64 Random;

  Counts Totals;
  std::optional<std::string> Failure;

  /// Polls since a thread last found something new, or exited.
  uint64_t IdlePolls = 0;
  std::optional<std::chrono::steady_clock::time_point> IdleSince;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_H
