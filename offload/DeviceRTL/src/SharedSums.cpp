//===- SharedSums.cpp - Accumulators of a launch --------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The teams of a launch find the accumulators of their large reproducible sums
// through the launch environment. The first team to ask makes them, and the
// last one to leave ends them. A team only ever waits for that first one, which
// is running.
//
//===----------------------------------------------------------------------===//

#include "Shared/Environment.h"

#include "Synchronization.h"
#include "Ticket.h"
#include "Types.h"

using namespace ompx;

/// The values of the environment's SharedSums that are no address.
enum : uint64_t { NoSums = 0, SumsInTheMaking = 1 };

#pragma omp begin declare target device_type(nohost)

extern "C" {

/// One thread of each team calls this once. The first gets null, and must then
/// offer the accumulators. The others get those.
void *__kmpc_gpu_join_sums(KernelLaunchEnvironmentTy &Launch) {
  if (atomic::cas(&Launch.SharedSums, NoSums, SumsInTheMaking, atomic::relaxed,
                  atomic::relaxed))
    return nullptr;
  uint64_t Address = NoSums;
  do
    Address = atomic::load(&Launch.SharedSums, atomic::relaxed);
  while (Address == SumsInTheMaking);
  fence::kernel(atomic::aquire);
  return __builtin_bit_cast(void *, Address);
}

void __kmpc_gpu_offer_sums(KernelLaunchEnvironmentTy &Launch, void *Sums) {
  fence::kernel(atomic::release);
  atomic::store(&Launch.SharedSums, reinterpret_cast<uint64_t>(Sums),
                atomic::relaxed);
}

/// One thread of each team calls this once, after the team's last term. It
/// returns true for the last, which leaves the environment as it was before the
/// launch.
int32_t __kmpc_gpu_leave_sums_is_last(KernelLaunchEnvironmentTy &Launch) {
  if (!takeTicketIsLast(Launch.NumTeamsPastSums))
    return false;
  atomic::store(&Launch.SharedSums, NoSums, atomic::relaxed);
  return true;
}
}

#pragma omp end declare target
