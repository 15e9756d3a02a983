//===- ThreadState.h - What one thread has of its own -----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A thread needs state of its own, apart from its team's, when it runs a task
// or a nested region, or has set an ICV in a parallel region. That state is
// kept in shared memory and on the stack. A full GPU has some 250,000 threads,
// too many for each to take a block from the heap.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_THREADSTATE_H
#define OMPTARGET_THREADSTATE_H

#include "Configuration.h"
#include "Mapping.h"
#include "Types.h"
#include "Utils.h"

#pragma omp begin declare target device_type(nohost)

namespace ompx::state {

/// The ICVs that a thread can set.
struct ThreadICVsTy {
  uint32_t RunSchedChunk;
  uint32_t RunSched : 7;
  uint32_t IsMonotonic : 1;
  uint32_t MaxActiveLevels : 1;
  uint32_t NThreads : 23;
};

/// The parts of a thread's element of ThreadStatus.
enum : uint16_t {
  InOwnEnvironment = 1,
  HasOwnICVs = 2,
  /// The bits from this one on count the thread's nested parallel regions. They
  /// cannot overflow: the thread would run out of stack first.
  OneNestedLevel = 4,
};

/// Each thread uses only its own element.
extern uint16_t ThreadStatus[mapping::MaxThreadsPerTeam];
#pragma omp allocate(ThreadStatus) allocator(omp_pteam_mem_alloc)

inline uint32_t getThreadStatus() {
  return config::mayUseThreadStates()
             ? ThreadStatus[mapping::getThreadIdInBlock()]
             : 0;
}

/// Whether the calling thread has state of its own.
inline bool hasThreadState() { return getThreadStatus(); }

inline uint32_t getNestedLevels() { return getThreadStatus() / OneNestedLevel; }

/// The calling thread's ICVs, or null if it has its team's.
ThreadICVsTy *getOwnICVs();

/// The ICVs for the calling thread to set, or null if it is to set its team's.
ThreadICVsTy *takeOwnICVs();

/// What a task or a nested region must put back at its end.
struct OuterEnvironmentTy {
  ThreadICVsTy ICVs;
  uint16_t Status;
};

OuterEnvironmentTy enterDataEnvironment(bool IsParallel);
void exitDataEnvironment(OuterEnvironmentTy Outer);

class DataEnvironmentRAII {
public:
  explicit DataEnvironmentRAII(bool IsParallel)
      : Outer(enterDataEnvironment(IsParallel)) {}
  ~DataEnvironmentRAII() { exitDataEnvironment(Outer); }

private:
  OuterEnvironmentTy Outer;
};

/// At the end of a parallel region, the thread \p TId gets its team's ICVs
/// back.
inline void resetStateForThread(uint32_t TId) {
  if (config::mayUseThreadStates() && OMP_UNLIKELY(ThreadStatus[TId]))
    ThreadStatus[TId] = 0;
}

} // namespace ompx::state

#pragma omp end declare target

#endif // OMPTARGET_THREADSTATE_H
