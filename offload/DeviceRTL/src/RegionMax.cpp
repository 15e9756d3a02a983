//===- RegionMax.cpp - The largest number of a region ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interface.h"
#include "Mapping.h"
#include "Types.h"

using namespace ompx;

#pragma omp begin declare target device_type(nohost)

static uint64_t SHARED(RegionMax);

/// For conditional lastprivate. All threads of the region call this, and get
/// the largest \p Mine. The first barrier waits for the readers of an earlier
/// one.
extern "C" uint64_t __kmpc_gpu_region_max(uint64_t Mine) {
  if (omp_get_num_threads() == 1)
    return Mine;
  __kmpc_barrier(nullptr, 0);
  if (mapping::getThreadIdInBlock() == 0)
    RegionMax = 0;
  __kmpc_barrier(nullptr, 0);
  __scoped_atomic_fetch_max(&RegionMax, Mine, __ATOMIC_RELAXED,
                            __MEMORY_SCOPE_WRKGRP);
  __kmpc_barrier(nullptr, 0);
  return RegionMax;
}

#pragma omp end declare target
