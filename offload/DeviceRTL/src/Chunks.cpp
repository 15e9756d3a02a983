//===- Chunks.cpp - Chunks of a loop, on demand ---------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// For `dynamic` and `guided` schedules. Of N threads, each starts with the
// chunk of its own number, and the draws from a counter give out those from N
// on. The atomics order nothing else, and so need no fence.
//
//===----------------------------------------------------------------------===//

#include "Shared/Environment.h"

#include "Interface.h"
#include "Mapping.h"
#include "Types.h"

using namespace ompx;

#pragma omp begin declare target device_type(nohost)

static uint64_t SHARED(RegionDraws);

extern "C" {

/// A thread draws once after each chunk, so the draws are as many as the
/// chunks, and the last one can leave the counter ready for the next launch.
uint64_t __kmpc_gpu_next_grid_chunk(KernelLaunchEnvironmentTy &Launch,
                                    uint64_t NumThreads, uint64_t NumChunks) {
  const uint64_t Draw = __scoped_atomic_fetch_add(
      &Launch.ChunkDraws, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  if (Draw == NumChunks - 1)
    __scoped_atomic_store_n(&Launch.ChunkDraws, 0, __ATOMIC_RELAXED,
                            __MEMORY_SCOPE_DEVICE);
  return NumThreads + Draw;
}

/// All threads of the region call this before the loop. The first barrier waits
/// for those that are still in an earlier one.
void __kmpc_gpu_start_region_chunks() {
  if (omp_get_num_threads() == 1)
    return;
  __kmpc_barrier(nullptr, 0);
  if (mapping::getThreadIdInBlock() == 0)
    RegionDraws = 0;
  __kmpc_barrier(nullptr, 0);
}

/// The only thread of a nested region leaves the counter to the outer one.
uint64_t __kmpc_gpu_next_region_chunk(uint64_t Last) {
  const uint64_t NumThreads = omp_get_num_threads();
  if (NumThreads == 1)
    return Last + 1;
  return NumThreads + __scoped_atomic_fetch_add(&RegionDraws, 1,
                                                __ATOMIC_RELAXED,
                                                __MEMORY_SCOPE_WRKGRP);
}
}

#pragma omp end declare target
