//===- MemoryRoutines.cpp - omp_alloc and its kin -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every predefined allocator takes global memory, which all threads can reach.
// The routines are weak, since programs have had to define their own.
//
//===----------------------------------------------------------------------===//

#include "Allocator.h"
#include "State.h"
#include "Synchronization.h"
#include "Types.h"
#include "Utils.h"

using namespace ompx;

#pragma omp begin declare target device_type(nohost)

namespace {

/// Stands just before the bytes that the program gets.
struct HeaderTy {
  uint64_t Size;
  /// From the start of the block to those bytes.
  uint64_t Offset;
};
static_assert(sizeof(HeaderTy) == allocator::ALIGNMENT);

/// More than any GPU has, and small enough to round without overflow.
constexpr uint64_t MaxSize = uint64_t(1) << 40;

#ifdef __AMDGPU__

// The heap never takes memory back, so freed blocks wait on a lock-free stack
// for each size. There are four sizes for each power of two.

struct BlockTy {
  uint64_t Next;
  uint64_t SizeClass;
};

/// The low bits of a stack's top count blocks from the start of the heap. The
/// others count its changes, to tell when a block has left and come back.
constexpr uint64_t Change = MaxSize / sizeof(BlockTy);
uint64_t Stacks[4 * 42];

BlockTy *getBlock(uint64_t Top) {
  return static_cast<BlockTy *>(allocator::getHeap()) + Top % Change;
}

bool replaceTop(uint64_t &Stack, uint64_t Top, uint64_t Index) {
  return atomic::cas(&Stack, Top, (Top / Change + 1) * Change + Index,
                     atomic::acq_rel, atomic::relaxed);
}

void *takeBlock(uint64_t Size) {
  const unsigned Shift = 61 - __builtin_clzl(Size - 1);
  const uint64_t Quarters = ((Size - 1) >> Shift) + 1;
  const uint64_t SizeClass = 4 * Shift + Quarters;
  uint64_t &Stack = Stacks[SizeClass];
  for (uint64_t Top; (Top = atomic::load(&Stack, atomic::aquire)) % Change;) {
    BlockTy *Block = getBlock(Top);
    if (replaceTop(Stack, Top, atomic::load(&Block->Next, atomic::relaxed)))
      return Block + 1;
  }
  auto *Block = static_cast<BlockTy *>(
      allocator::tryAlloc(sizeof(BlockTy) + (Quarters << Shift)));
  if (!Block)
    return nullptr;
  Block->SizeClass = SizeClass;
  return Block + 1;
}

void returnBlock(void *Ptr) {
  BlockTy *Block = static_cast<BlockTy *>(Ptr) - 1;
  uint64_t &Stack = Stacks[Block->SizeClass];
  uint64_t Top = 0;
  do {
    Top = atomic::load(&Stack, atomic::relaxed);
    atomic::store(&Block->Next, Top % Change, atomic::relaxed);
  } while (!replaceTop(Stack, Top, Block - getBlock(0)));
}

#else

void *takeBlock(uint64_t Size) {
  return memory::allocGlobal(Size, "omp_alloc");
}
void returnBlock(void *Ptr) { memory::freeGlobal(Ptr, "omp_free"); }

#endif

HeaderTy &getHeader(void *Ptr) { return static_cast<HeaderTy *>(Ptr)[-1]; }

void *allocate(uint64_t Alignment, uint64_t Size) {
  if (!Size || Size > MaxSize || Alignment > MaxSize ||
      (Alignment & (Alignment - 1)))
    return nullptr;
  if (Alignment < sizeof(HeaderTy))
    Alignment = sizeof(HeaderTy);
  auto *Block = static_cast<char *>(takeBlock(Alignment + Size));
  if (!Block)
    return nullptr;
  const uint64_t Offset =
      Alignment - reinterpret_cast<uintptr_t>(Block) % Alignment;
  getHeader(Block + Offset) = {Size, Offset};
  return Block + Offset;
}

void *allocateZeroed(uint64_t Alignment, uint64_t Count, uint64_t Size) {
  if (__builtin_mul_overflow(Count, Size, &Size))
    return nullptr;
  void *Ptr = allocate(Alignment, Size);
  if (Ptr)
    __builtin_memset(Ptr, 0, Size);
  return Ptr;
}

void release(void *Ptr) {
  if (Ptr)
    returnBlock(static_cast<char *>(Ptr) - getHeader(Ptr).Offset);
}

} // namespace

extern "C" {

// An allocator is as wide as a pointer in omp.h, and is not in Types.h.
using HandleTy = uintptr_t;

[[gnu::weak]] void *omp_alloc(uint64_t Size, HandleTy) {
  return allocate(1, Size);
}

[[gnu::weak]] void *omp_aligned_alloc(uint64_t Alignment, uint64_t Size,
                                      HandleTy) {
  return allocate(Alignment, Size);
}

[[gnu::weak]] void *omp_calloc(uint64_t Count, uint64_t Size, HandleTy) {
  return allocateZeroed(1, Count, Size);
}

[[gnu::weak]] void *omp_aligned_calloc(uint64_t Alignment, uint64_t Count,
                                       uint64_t Size, HandleTy) {
  return allocateZeroed(Alignment, Count, Size);
}

[[gnu::weak]] void *omp_realloc(void *Old, uint64_t Size, HandleTy, HandleTy) {
  void *New = allocate(1, Size);
  if (New && Old) {
    const uint64_t OldSize = getHeader(Old).Size;
    __builtin_memcpy(New, Old, Size < OldSize ? Size : OldSize);
  }
  if (New || !Size)
    release(Old);
  return New;
}

[[gnu::weak]] void omp_free(void *Ptr, HandleTy) { release(Ptr); }
}

#pragma omp end declare target
