//===- PartialBarrier.h - Barrier for part of a block -----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_DEVICERTL_PARTIAL_BARRIER_H
#define OMPTARGET_DEVICERTL_PARTIAL_BARRIER_H

#include "Types.h"

#pragma omp begin declare target device_type(nohost)

namespace ompx::partial_barrier {

/// Must be called by all threads, ahead of a barrier for the whole block.
void init(bool IsSPMD);

/// Synchronize the first \p NumThreads threads of the block, and their memory.
void wait(uint32_t NumThreads);

} // namespace ompx::partial_barrier

#pragma omp end declare target

#endif // OMPTARGET_DEVICERTL_PARTIAL_BARRIER_H
