//===- NarrowRegion.cpp - Run a construct on fewer threads ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A reduction that has private copies for only some threads of a parallel
// region makes the region that small while it runs. Loops, barriers and
// omp_get_num_threads then all agree with it. The other threads wait for the
// construct's end.
//
//===----------------------------------------------------------------------===//

#include "Mapping.h"
#include "PartialBarrier.h"
#include "State.h"
#include "Synchronization.h"
#include "Types.h"

using namespace ompx;

#pragma omp begin declare target device_type(nohost)

/// Idle threads read the size meanwhile, so the store is atomic.
static void resize(uint32_t Size) {
  if (mapping::getThreadIdInBlock() == 0)
    atomic::store(&state::TeamState.ParallelTeamSize, Size, atomic::relaxed);
}

extern "C" {

/// All \p Size threads of the outermost region call this, and later
/// __kmpc_gpu_widen_region. Only the first \p NarrowSize may do anything
/// between.
void __kmpc_gpu_narrow_region(uint32_t Size, uint32_t NarrowSize) {
  // The ordinary barrier would read the size that is about to change.
  partial_barrier::wait(Size);
  resize(NarrowSize);
  partial_barrier::wait(Size);
}

void __kmpc_gpu_widen_region(uint32_t Size, uint32_t NarrowSize) {
  const uint32_t Thread = mapping::getThreadIdInBlock();
  if (Thread < NarrowSize)
    partial_barrier::wait(NarrowSize);
  resize(Size);
  // A warp may run one side of a branch at a time, so no lane of the first one
  // may poll before its thread 0 has stored.
  const uint32_t NumLanes =
      Size - Thread / mapping::getWarpSize() * mapping::getWarpSize();
  synchronize::warp(NumLanes < mapping::getWarpSize()
                        ? (LaneMaskTy(1) << NumLanes) - 1
                        : lanes::All);
  // The barrier has one counter, which the narrow region uses until here.
  while (__atomic_load_n(&state::TeamState.ParallelTeamSize, __ATOMIC_RELAXED) <
         Size)
    ;
  partial_barrier::wait(Size);
}
}

#pragma omp end declare target
