//===- PartialBarrier.cpp - Barrier for part of a block -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A parallel region may use only the first threads of its block, while the rest
// wait at a hardware barrier for it to end. AMDGPU has no second such barrier,
// and those of NVPTX cannot split a warp, so this one is made of an atomic.
//
// One word holds the warps that have arrived and, above them, the number of
// times that the barrier has opened. A warp's first lane arrives for the warp.
//
//===----------------------------------------------------------------------===//

#include "PartialBarrier.h"
#include "Mapping.h"
#include "Synchronization.h"

using namespace ompx;

#pragma omp begin declare target device_type(nohost)

static constexpr uint32_t Round = 1U << 16;

namespace ompx::partial_barrier {
uint32_t SHARED(Arrivals);
} // namespace ompx::partial_barrier

void partial_barrier::init(bool IsSPMD) {
  if (mapping::isInitialThreadInLevel0(IsSPMD))
    Arrivals = 0;
}

void partial_barrier::wait(uint32_t NumThreads) {
  const uint32_t WarpSize = mapping::getWarpSize();
  const uint32_t NumWarps = (NumThreads + WarpSize - 1) / WarpSize;
  const uint32_t Thread = mapping::getThreadIdInBlock();
  const uint32_t Lane = Thread % WarpSize;
  const uint32_t NumLanes = NumThreads - (Thread - Lane);
  const LaneMaskTy Lanes =
      NumLanes < WarpSize ? (LaneMaskTy(1) << NumLanes) - 1 : lanes::All;

  synchronize::warp(Lanes);
  fence::team(atomic::release);
  if (Lane == 0) {
    const uint32_t Before = atomic::add(&Arrivals, 1U, atomic::relaxed);
    if (Before % Round == NumWarps - 1)
      atomic::add(&Arrivals, Round - NumWarps, atomic::relaxed);
    else
      while (atomic::load(&Arrivals, atomic::relaxed) / Round == Before / Round)
        ;
  }
  fence::team(atomic::aquire);
  synchronize::warp(Lanes);
}

#pragma omp end declare target
