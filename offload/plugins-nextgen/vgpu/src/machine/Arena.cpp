//===- Arena.cpp - Stacks and shared memory -------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arena.h"

#include "llvm/Support/Errno.h"

#include <sys/mman.h>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

static Error getMappingError() {
  return createStringError("cannot reserve the virtual GPU's address space: " +
                           sys::StrError());
}

Arena::~Arena() { munmap(Base, Size); }

Expected<std::unique_ptr<Arena>> Arena::create() {
  void *Mapping = mmap(nullptr, Size, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Mapping == MAP_FAILED)
    return getMappingError();
  std::unique_ptr<Arena> Result(new Arena(static_cast<char *>(Mapping)));
  if (mprotect(Result->getShared(0), MaxTeams * SharedSize,
               PROT_READ | PROT_WRITE))
    return getMappingError();
  return Result;
}

Error Arena::reserveStacks(unsigned Count) {
  assert(Count <= MaxThreads && "the arena has no room for so many stacks");
  for (; NumStacks < Count; ++NumStacks)
    if (mprotect(getStackBottom(NumStacks) + PageSize, StackSize - PageSize,
                 PROT_READ | PROT_WRITE))
      return getMappingError();
  return Error::success();
}

char *Arena::getStackTop(unsigned Index) const {
  assert(Index < NumStacks && "the stack is not reserved");
  // If every stack started at the same offset in its page, the frames of all
  // threads would compete for a few sets of the host's cache.
  const uint64_t Stagger = uint64_t(Index) * 320 % PageSize;
  return getStackBottom(Index) + StackSize - Stagger;
}
