//===- Bounds.cpp - The check for invalid accesses ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bounds.h"

#include <dlfcn.h>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

void BoundsCheck::report(const Twine &What, Site Where, const Twine &Reason) {
  if (Findings.isNew(Finding::BadAccess, Where))
    Findings.print(
        Finding::BadAccess,
        {{(What + " by " + describeThread(M.getThread(), Where)).str(), Where},
         {Reason.str()}});
}

static std::string describeAccess(const Access &A) {
  return (getAccessName(A.IsWrite, A.Reach) + " of " + Twine(A.Size) + " bytes")
      .str();
}

void BoundsCheck::report(const Access &A, const Twine &Reason) {
  report(describeAccess(A), A.Where, Reason);
}

void BoundsCheck::report(Finding Kind, const Access &A, const char *Address) {
  if (Findings.isNew(Kind, A.Where, 0, Address))
    Findings.print(
        Kind,
        {{describeAccess(A) + " by " + describeThread(M.getThread(), A.Where),
          A.Where}},
        Address);
}

void BoundsCheck::reportUnwritten(const Access &A,
                                  const WrittenBytes &Written) {
  // The host may then write to the device's memory without a copy.
  if (Map.IsUnified)
    return;
  for (uint64_t Offset = 0; Offset + A.Element <= A.Size; Offset += A.Element)
    if (!Written.hasAny(A.Address + Offset, A.Element))
      return report(Finding::UnwrittenRead, A, A.Address + Offset);
}

void BoundsCheck::reportFree(Site Where) {
  report("free", Where, "the pointer is not from malloc, or was freed before");
}

void BoundsCheck::stop() { M.fail("stopped at an invalid access"); }

void BoundsCheck::remember(Range New) {
  std::move_backward(Valid.begin(), Valid.end() - 1, Valid.end());
  Valid.front() = std::move(New);
}

bool BoundsCheck::lookUp(const Access &A) {
  const Arena &Memory = M.getArena();
  if (Memory.isStack(A.Address) || Memory.isShared(A.Address)) {
    report(A, Memory.isStack(A.Address)
                  ? "the address is private to another thread"
                  : "the address is outside the team's shared memory");
    stop();
  }
  if (Range{M.getPackets().Dispatch.data(), sizeof(LaunchPackets)}.holds(A))
    return true;

  if (const uint64_t Latest = Map.getVersion(); Version != Latest) {
    Version = Latest;
    Valid = {};
  }
  const std::optional<Block> B = Map.find(A.Address);
  const bool IsNull = A.begin() < PageSize;
  if (!IsNull && Map.IsUnified && (!B || B->From == Origin::Pinned)) {
    // Cache the aligned range around this host address as valid. No block of
    // device memory reaches into it: blocks start at multiples of
    // AllocationAlignment, and their margins are longer than that.
    remember(
        {A.Address - A.begin() % AllocationAlignment, AllocationAlignment});
    return true;
  }
  if (!B) {
    report(A, IsNull ? Twine("the pointer is null")
                     : "0x" + Twine::utohexstr(A.begin()) +
                           " is not device memory: it may be a host pointer "
                           "that was never mapped");
    stop();
  }
  if (const Range Inside = {B->Address, B->Size, B->Written};
      B->IsLive && Inside.holds(A)) {
    checkWritten(A, Inside);
    remember(Inside);
    return true;
  }
  // The NVPTX back end widens an atomic on one or two bytes to the aligned word
  // around them, which may reach past the end of the block.
  const Range Words = {
      B->Address - reinterpret_cast<uintptr_t>(B->Address) % 4,
      alignTo(B->Size + reinterpret_cast<uintptr_t>(B->Address) % 4, 4)};
  if (M.getLaunch().Code.IsFromPTX && A.Reach != Scope::Thread && A.Size == 4 &&
      B->IsLive && Words.holds(A)) {
    if (A.IsWrite && B->Written)
      B->Written->set(A.Address, B->Address + B->Size - A.Address);
    return true;
  }

  report(Finding::BadAccess, A, A.Address);
  if (!Range{B->Address - B->Margin, B->Size + 2 * B->Margin}.holds(A))
    stop();
  return false;
}

void BoundsCheck::call(const void *Callee, Site Where) {
  // Device functions are compiled by the JIT, so dladdr finds no file for them.
  // An address for which it finds one is a function of the host.
  Dl_info File;
  if (!Callees.insert(Callee).second || (Callee && !dladdr(Callee, &File)))
    return;
  report("call", Where,
         Callee ? "the pointer is to a function of the host"
                : "the pointer is null");
  stop();
}
