//===- Bounds.cpp - The check for invalid accesses ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bounds.h"

#include "llvm/Demangle/Demangle.h"

#include <dlfcn.h>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

void BoundsCheck::report(const Twine &What, Site Where, const Twine &Reason) {
  if (Findings.isNew(Finding::BadAccess, Where))
    Findings.print(
        Finding::BadAccess,
        {(What + " by " + describeThread(M.getThread(), Where)).str(),
         Reason.str()});
}

void BoundsCheck::report(const Access &A, const Twine &Reason) {
  report(getAccessName(A.IsWrite, A.Reach) + " of " + Twine(A.Size) + " bytes",
         A.Where, Reason);
}

void BoundsCheck::reportFree(Site Where) {
  report("free", Where, "the pointer is not from malloc, or was freed before");
}

void BoundsCheck::stop() { M.fail("stopped at an invalid access"); }

bool BoundsCheck::remember(Range New) {
  std::move_backward(Valid.begin(), Valid.end() - 1, Valid.end());
  Valid.front() = New;
  return true;
}

static std::string describeBlock(const Block &B) {
  const std::string Size = std::to_string(B.Size) + " bytes";
  switch (B.From) {
  case Origin::Host:
    return Size + (B.IsLive ? " that are mapped or allocated"
                            : " that have been unmapped or freed");
  case Origin::Kernel:
    return Size + (B.IsLive ? " from malloc" : " that have been freed");
  case Origin::Variable:
    return "the variable '" + demangle(B.Name) + "' of " + Size;
  case Origin::Pinned:
    return Size + " of pinned host memory";
  }
  llvm_unreachable("unknown origin");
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
    return remember(
        {A.Address - A.begin() % AllocationAlignment, AllocationAlignment});
  }
  if (!B) {
    report(A, IsNull ? Twine("the pointer is null")
                     : "0x" + Twine::utohexstr(A.begin()) +
                           " is not device memory: it may be a host pointer "
                           "that was never mapped");
    stop();
  }
  if (const Range Inside = {B->Address, B->Size}; B->IsLive && Inside.holds(A))
    return remember(Inside);
  // The NVPTX back end widens an atomic on one or two bytes to the aligned word
  // around them, which may reach past the end of the block.
  const Range Words = {
      B->Address - reinterpret_cast<uintptr_t>(B->Address) % 4,
      alignTo(B->Size + reinterpret_cast<uintptr_t>(B->Address) % 4, 4)};
  if (M.getLaunch().Code.IsFromPTX && A.Reach != Scope::Thread && A.Size == 4 &&
      B->IsLive && Words.holds(A))
    return true;

  report(A, "the address is at offset " + Twine(A.Address - B->Address) +
                " of " + describeBlock(*B));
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
