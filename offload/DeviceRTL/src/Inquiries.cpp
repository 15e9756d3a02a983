//===- Inquiries.cpp - Routines with fixed answers ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// They are weak: stock's runtime lacks them, so a program may have defined its
// own.
//
//===----------------------------------------------------------------------===//

#include "Interface.h"
#include "Types.h"

#pragma omp begin declare target device_type(nohost)

extern "C" {

/// The host has chosen the grid by the time that a kernel runs, and a kernel
/// cannot start another. Zero says that no limit was set.
[[gnu::weak]] int omp_get_max_teams() { return 0; }
[[gnu::weak]] int omp_get_teams_thread_limit() { return 0; }
[[gnu::weak]] void omp_set_num_teams(int) {}
[[gnu::weak]] void omp_set_teams_thread_limit(int) {}

[[gnu::weak]] int omp_get_supported_active_levels() { return 1; }

/// A task runs at once in its own thread, so `affinity` has nothing to choose.
int32_t __kmpc_omp_reg_task_with_affinity(IdentTy *, int32_t, void *, int32_t,
                                          void *) {
  return 0;
}
}

#pragma omp end declare target
