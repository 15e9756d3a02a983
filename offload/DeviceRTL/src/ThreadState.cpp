//===- ThreadState.cpp - What one thread has of its own -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ThreadState.h"
#include "Interface.h"
#include "State.h"
#include "Synchronization.h"
#include "Utils.h"

using namespace ompx;

#pragma omp begin declare target device_type(nohost)

namespace ompx::state {

[[clang::loader_uninitialized]] uint16_t
    ThreadStatus[mapping::MaxThreadsPerTeam];
#pragma omp allocate(ThreadStatus) allocator(omp_pteam_mem_alloc)

[[clang::loader_uninitialized]] ThreadICVsTy
    ThreadICVs[mapping::MaxThreadsPerTeam];
#pragma omp allocate(ThreadICVs) allocator(omp_pteam_mem_alloc)

/// The address of ThreadICVs. Only takeOwnICVs names that array, and getOwnICVs
/// reads this. So a kernel that sets no ICV has no reference to the array, and
/// the link drops it from the kernel's shared memory.
uintptr_t SHARED(ThreadICVsAddress);

} // namespace ompx::state

/// The bit of omp_sched_t that is its modifier.
static constexpr uint32_t Monotonic = 1U << 31;

/// The most that ThreadICVsTy::NThreads holds, far more than a team has.
static constexpr int MaxNThreads = (1 << 23) - 1;

static void setNThreads(state::ThreadICVsTy &ICVs, int NThreads) {
  ICVs.NThreads = NThreads < MaxNThreads ? NThreads : MaxNThreads;
}

static void setSchedule(state::ThreadICVsTy &ICVs, uint32_t Kind, int Chunk) {
  ICVs.RunSched = Kind & ~Monotonic;
  ICVs.IsMonotonic = (Kind & Monotonic) != 0;
  ICVs.RunSchedChunk = Chunk;
}

state::ThreadICVsTy *state::getOwnICVs() {
  if (OMP_LIKELY(!(getThreadStatus() & HasOwnICVs)))
    return nullptr;
  // The load is atomic because other threads may be storing the same address in
  // takeOwnICVs. It is of an integer because atomic::load takes no pointer.
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<ThreadICVsTy *>(
             atomic::load(&ThreadICVsAddress, atomic::relaxed)) +
         mapping::getThreadIdInBlock();
}

state::ThreadICVsTy *state::takeOwnICVs() {
  // Outside parallel regions and tasks, the thread sets the team's ICVs, which
  // later regions must inherit.
  if (!config::mayUseThreadStates() ||
      (!hasThreadState() && !TeamState.ICVState.LevelVar))
    return nullptr;
  const uint32_t TId = mapping::getThreadIdInBlock();
  ThreadICVsTy &Own = ThreadICVs[TId];
  if (ThreadStatus[TId] & HasOwnICVs)
    return &Own;
  ThreadStatus[TId] |= HasOwnICVs;
  atomic::store(&ThreadICVsAddress, reinterpret_cast<uintptr_t>(ThreadICVs),
                atomic::relaxed);
  setNThreads(Own, static_cast<int>(icv::NThreads));
  setSchedule(Own, icv::RunSched, static_cast<int>(state::RunSchedChunk));
  Own.MaxActiveLevels = icv::MaxActiveLevels;
  return &Own;
}

state::OuterEnvironmentTy state::enterDataEnvironment(bool IsParallel) {
  ASSERT(config::mayUseThreadStates(),
         "Thread state modified while explicitly disabled!");
  OuterEnvironmentTy Outer = {};
  if (!config::mayUseThreadStates())
    return Outer;
  if (const ThreadICVsTy *Own = getOwnICVs())
    Outer.ICVs = *Own;
  uint16_t &Status = ThreadStatus[mapping::getThreadIdInBlock()];
  Outer.Status = Status;
  Status = (Status | InOwnEnvironment) + (IsParallel ? OneNestedLevel : 0);
  return Outer;
}

void state::exitDataEnvironment(OuterEnvironmentTy Outer) {
  if (!config::mayUseThreadStates())
    return;
  ThreadStatus[mapping::getThreadIdInBlock()] = Outer.Status;
  if (ThreadICVsTy *Own = getOwnICVs())
    *Own = Outer.ICVs;
}

extern "C" {

void omp_set_num_threads(int V) {
  if (state::ThreadICVsTy *Own = state::takeOwnICVs())
    setNThreads(*Own, V);
  else
    icv::NThreads = V;
}

int omp_get_max_threads(void) {
  const state::ThreadICVsTy *Own = state::getOwnICVs();
  const int NThreads = static_cast<int>(Own ? Own->NThreads : icv::NThreads);
  return NThreads > 0 ? NThreads
                      : static_cast<int>(mapping::getMaxTeamThreads());
}

void omp_set_schedule(omp_sched_t ScheduleKind, int ChunkSize) {
  if (state::ThreadICVsTy *Own = state::takeOwnICVs())
    return setSchedule(*Own, ScheduleKind, ChunkSize);
  icv::RunSched = ScheduleKind;
  state::RunSchedChunk = ChunkSize;
}

void omp_get_schedule(omp_sched_t *ScheduleKind, int *ChunkSize) {
  const state::ThreadICVsTy *Own = state::getOwnICVs();
  *ScheduleKind = static_cast<omp_sched_t>(
      Own ? Own->RunSched | Own->IsMonotonic * Monotonic : icv::RunSched);
  *ChunkSize =
      static_cast<int>(Own ? Own->RunSchedChunk : state::RunSchedChunk);
}

void omp_set_max_active_levels(int Levels) {
  if (state::ThreadICVsTy *Own = state::takeOwnICVs())
    Own->MaxActiveLevels = Levels > 0;
  else
    icv::MaxActiveLevels = Levels > 0;
}

int omp_get_max_active_levels(void) {
  const state::ThreadICVsTy *Own = state::getOwnICVs();
  return static_cast<int>(Own ? Own->MaxActiveLevels : icv::MaxActiveLevels);
}
}

#pragma omp end declare target
