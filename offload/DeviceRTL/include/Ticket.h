//===- Ticket.h - Which team is the last ------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_DEVICERTL_TICKET_H
#define OMPTARGET_DEVICERTL_TICKET_H

#include "Mapping.h"
#include "Synchronization.h"
#include "Types.h"

#pragma omp begin declare target device_type(nohost)

namespace ompx {

/// One thread of each team calls this once. It returns true for the last, which
/// then sees what the others wrote before, and leaves \p Counter at zero.
inline bool takeTicketIsLast(uint32_t &Counter) {
  // The orderings are fences because NVPTX drops those of an atomic operation.
  // The increments form one release sequence, so the last thread's acquire
  // pairs with the release of every other.
  fence::kernel(atomic::release);
  const uint32_t LastTicket = mapping::getNumberOfBlocksInKernel() - 1;
  if (atomic::inc(&Counter, LastTicket, atomic::relaxed,
                  atomic::MemScopeTy::device) != LastTicket)
    return false;
  fence::kernel(atomic::aquire);
  return true;
}

} // namespace ompx

#pragma omp end declare target

#endif // OMPTARGET_DEVICERTL_TICKET_H
