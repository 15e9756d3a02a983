//===- MemoryRoutines.cpp - omp_alloc and its kin -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every predefined allocator takes global memory, which all threads can reach.
// The routines are weak: stock's runtime lacks them, so a program may have
// defined its own.
//
//===----------------------------------------------------------------------===//

#include "Allocator.h"
#include "State.h"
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

HeaderTy &getHeader(void *Ptr) { return static_cast<HeaderTy *>(Ptr)[-1]; }

void *allocate(uint64_t Alignment, uint64_t Size) {
  if (!Size || Size > MaxSize || Alignment > MaxSize ||
      (Alignment & (Alignment - 1)))
    return nullptr;
  if (Alignment < sizeof(HeaderTy))
    Alignment = sizeof(HeaderTy);
  auto *Block = static_cast<char *>(memory::tryAllocGlobal(Alignment + Size));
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
    memory::freeGlobal(static_cast<char *>(Ptr) - getHeader(Ptr).Offset,
                       "omp_free");
}

} // namespace

extern "C" {

// omp_allocator_handle_t is as wide as a pointer in omp.h, which programs use,
// but narrower in Types.h. These definitions must match the programs' calls.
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
