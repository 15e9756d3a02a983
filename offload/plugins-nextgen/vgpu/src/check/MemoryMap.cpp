//===- MemoryMap.cpp - The memory that kernels may touch ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MemoryMap.h"
#include "machine/Arena.h"

#include "llvm/Support/Alignment.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cstdlib>
#include <sys/mman.h>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

/// The number of freed blocks that stay on record, so that a use of one can be
/// named. free() gives their whole pages back, so each keeps at most two.
static constexpr size_t MaxFreed = 4096;

uint64_t MemoryMap::getMargin(uint64_t Size) {
  return alignTo(std::clamp<uint64_t>(Size, 1 << 10, 1 << 20),
                 AllocationAlignment);
}

MemoryMap::~MemoryMap() {
  for (char *Start : Freed)
    std::free(Start);
}

char *MemoryMap::allocate(uint64_t Size, Origin From, bool TracksWrites) {
  const uint64_t Margin = getMargin(Size);
  void *Start = nullptr;
  if (posix_memalign(&Start, AllocationAlignment,
                     SaturatingAdd(Size, 2 * Margin)))
    return nullptr;
  char *Address = static_cast<char *>(Start) + Margin;
  Block New = {Address, Size, Margin, From};
  if (TracksWrites)
    New.Written = std::make_shared<WrittenBytes>(Address, Size);
  add(std::move(New));
  return Address;
}

std::map<const char *, Block>::iterator MemoryMap::findLive(const char *Address,
                                                            Origin From) {
  auto Found = Blocks.upper_bound(Address);
  if (Found == Blocks.begin())
    return Blocks.end();
  const Block &B = (--Found)->second;
  return B.Address == Address && B.From == From && B.IsLive ? Found
                                                            : Blocks.end();
}

void MemoryMap::free(const char *Address, Origin From) {
  const std::lock_guard<std::mutex> Lock(Mutex);
  const auto Found = findLive(Address, From);
  if (Found == Blocks.end())
    return;
  Block &B = Found->second;
  B.IsLive = false;
  B.Written.reset();
  ++Version;

  char *Start = B.Address - B.Margin;
  const uint64_t Size = B.Size + 2 * B.Margin;
  const uint64_t Skipped = offsetToAlignedAddr(Start, Align(PageSize));
  if (Size >= Skipped + PageSize)
    madvise(Start + Skipped, alignDown(Size - Skipped, PageSize),
            MADV_DONTNEED);
  Freed.push_back(Start);
  if (Freed.size() > MaxFreed) {
    Blocks.erase(Freed.front());
    std::free(Freed.front());
    Freed.pop_front();
  }
}

void MemoryMap::name(const char *Address, StringRef Name,
                     StringRef Declaration) {
  const std::lock_guard<std::mutex> Lock(Mutex);
  if (const auto Found = findLive(Address, Origin::Host);
      Found != Blocks.end()) {
    Found->second.Name = Name;
    Found->second.Declaration = Declaration;
  }
}

void MemoryMap::copy(const char *To, const char *From, uint64_t Size) {
  auto FindWritten = [&](const char *Address) -> std::shared_ptr<WrittenBytes> {
    const std::optional<Block> B = find(Address);
    if (!B || Address < B->Address || Address + Size > B->Address + B->Size)
      return nullptr;
    return B->Written;
  };
  const auto Target = FindWritten(To);
  if (!Target)
    return;
  const auto Source = FindWritten(From);
  if (!Source || Source->hasAll(From, Size)) {
    Target->set(To, Size);
    return;
  }
  for (uint64_t Byte = 0; Byte != Size; ++Byte)
    if (Source->hasAll(From + Byte, 1))
      Target->set(To + Byte, 1);
}

void MemoryMap::add(Block New) {
  assert(New.IsLive && "only free() may mark a block as freed");
  const std::lock_guard<std::mutex> Lock(Mutex);
  const char *Start = New.Address - New.Margin;
  Blocks.insert_or_assign(Start, std::move(New));
}

void MemoryMap::remove(const char *Address, Origin From) {
  const std::lock_guard<std::mutex> Lock(Mutex);
  if (const auto Found = findLive(Address, From); Found != Blocks.end())
    Blocks.erase(Found);
  ++Version;
}

std::optional<Block> MemoryMap::find(const char *Address) const {
  const std::lock_guard<std::mutex> Lock(Mutex);
  auto Found = Blocks.upper_bound(Address);
  if (Found == Blocks.begin())
    return std::nullopt;
  const Block &B = (--Found)->second;
  if (Address >= B.Address + B.Size + B.Margin)
    return std::nullopt;
  return B;
}
