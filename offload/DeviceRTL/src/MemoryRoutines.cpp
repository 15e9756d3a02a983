//===- MemoryRoutines.cpp - omp_alloc and its kin -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every allocator takes global memory, which all threads can reach.
// The routines are weak: stock's runtime lacks them, so a program may have
// defined its own.
//
//===----------------------------------------------------------------------===//

#include "Allocator.h"
#include "Debug.h"
#include "LibC.h"
#include "State.h"
#include "Synchronization.h"
#include "Types.h"
#include "Utils.h"

using namespace ompx;

#pragma omp begin declare target device_type(nohost)

namespace {

// omp_allocator_handle_t is as wide as a pointer in omp.h, which programs use,
// but narrower in Types.h. These definitions must match the programs' calls.
using HandleTy = uintptr_t;

/// As in omp.h. Other traits choose nothing on a GPU.
enum TraitKeyTy : int32_t {
  KeyAlignment = 2,
  KeyPoolSize = 4,
  KeyFallback = 5,
  KeyFallbackData = 6
};
enum FallbackTy : uint64_t {
  ToDefault = 11,
  ToNull = 12,
  ToAbort = 13,
  ToAllocator = 14
};

struct TraitTy {
  TraitKeyTy Key;
  uint64_t Value;
};

/// What omp_init_allocator makes. Its handle is its address plus one, so that
/// no handle of the host's is taken for it.
struct AllocatorTy {
  uint64_t Alignment = 1;
  uint64_t PoolSize = ~uint64_t(0);
  uint64_t PoolUsed = 0;
  uint64_t Fallback = ToDefault;
  HandleTy FallbackAllocator = 0;
};

AllocatorTy *getAllocator(HandleTy Handle) {
  constexpr HandleTy LastPredefined = 1024;
  if (Handle <= LastPredefined || Handle % 2 == 0)
    return nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<AllocatorTy *>(Handle - 1);
}

/// Stands just before the bytes that the program gets.
struct HeaderTy {
  uint64_t Size;
  char *Block;
  /// Null if no pool counts the bytes.
  AllocatorTy *Owner;
};

/// More than any GPU has, and small enough to round without overflow.
constexpr uint64_t MaxSize = uint64_t(1) << 40;

HeaderTy &getHeader(void *Ptr) { return static_cast<HeaderTy *>(Ptr)[-1]; }

bool isPowerOfTwo(uint64_t Number) { return !(Number & (Number - 1)); }

void *allocateFrom(AllocatorTy *Owner, uint64_t Alignment, uint64_t Size) {
  if (Size > MaxSize || Alignment > MaxSize)
    return nullptr;
  if (Alignment < allocator::ALIGNMENT)
    Alignment = allocator::ALIGNMENT;
  const bool Fits =
      !Owner || atomic::add(&Owner->PoolUsed, Size, atomic::relaxed) + Size <=
                    Owner->PoolSize;
  auto *Block = static_cast<char *>(
      Fits ? memory::tryAllocGlobal(allocator::ALIGNMENT + Alignment + Size)
           : nullptr);
  if (!Block) {
    if (Owner)
      atomic::add(&Owner->PoolUsed, -Size, atomic::relaxed);
    return nullptr;
  }
  static_assert(sizeof(HeaderTy) <= 2 * allocator::ALIGNMENT);
  char *Ptr = Block + allocator::ALIGNMENT;
  Ptr += Alignment - reinterpret_cast<uintptr_t>(Ptr) % Alignment;
  getHeader(Ptr) = {Size, Block, Owner};
  return Ptr;
}

void *allocate(uint64_t Alignment, uint64_t Size, HandleTy Handle) {
  if (!Size || !isPowerOfTwo(Alignment))
    return nullptr;
  while (AllocatorTy *Owner = getAllocator(Handle)) {
    if (Alignment < Owner->Alignment)
      Alignment = Owner->Alignment;
    void *Ptr = allocateFrom(Owner, Alignment, Size);
    if (Ptr || Owner->Fallback == ToNull)
      return Ptr;
    if (Owner->Fallback == ToAbort) {
      PRINTF("error: an allocator with abort_fb has no room for %lu bytes\n",
             Size);
      __builtin_trap();
    }
    Handle = Owner->Fallback == ToAllocator ? Owner->FallbackAllocator : 0;
  }
  return allocateFrom(nullptr, Alignment, Size);
}

void *allocateZeroed(uint64_t Alignment, uint64_t Count, uint64_t Size,
                     HandleTy Handle) {
  if (__builtin_mul_overflow(Count, Size, &Size))
    return nullptr;
  void *Ptr = allocate(Alignment, Size, Handle);
  if (Ptr)
    __builtin_memset(Ptr, 0, Size);
  return Ptr;
}

void release(void *Ptr) {
  if (!Ptr)
    return;
  const HeaderTy Header = getHeader(Ptr);
  if (Header.Owner)
    atomic::add(&Header.Owner->PoolUsed, -Header.Size, atomic::relaxed);
  memory::freeGlobal(Header.Block, "omp_free");
}

HandleTy createAllocator(int32_t NumTraits, const TraitTy *Traits) {
  AllocatorTy New;
  for (const TraitTy *Trait = Traits; Trait != Traits + NumTraits; ++Trait) {
    constexpr uint64_t Default = ~uint64_t(0);
    if (Trait->Value == Default)
      continue;
    if (Trait->Key == KeyAlignment)
      New.Alignment = Trait->Value;
    else if (Trait->Key == KeyPoolSize)
      New.PoolSize = Trait->Value;
    else if (Trait->Key == KeyFallback)
      New.Fallback = Trait->Value;
    else if (Trait->Key == KeyFallbackData)
      New.FallbackAllocator = Trait->Value;
  }
  auto *Allocator = static_cast<AllocatorTy *>(
      isPowerOfTwo(New.Alignment) ? memory::tryAllocGlobal(sizeof(New))
                                  : nullptr);
  if (!Allocator)
    return 0;
  *Allocator = New;
  return reinterpret_cast<HandleTy>(Allocator) + 1;
}

void destroyAllocator(HandleTy Handle) {
  if (AllocatorTy *Allocator = getAllocator(Handle))
    memory::freeGlobal(Allocator, "omp_destroy_allocator");
}

} // namespace

extern "C" {

[[gnu::weak]] void *omp_alloc(uint64_t Size, HandleTy Handle) {
  return allocate(1, Size, Handle);
}

[[gnu::weak]] void *omp_aligned_alloc(uint64_t Alignment, uint64_t Size,
                                      HandleTy Handle) {
  return allocate(Alignment, Size, Handle);
}

[[gnu::weak]] void *omp_calloc(uint64_t Count, uint64_t Size, HandleTy Handle) {
  return allocateZeroed(1, Count, Size, Handle);
}

[[gnu::weak]] void *omp_aligned_calloc(uint64_t Alignment, uint64_t Count,
                                       uint64_t Size, HandleTy Handle) {
  return allocateZeroed(Alignment, Count, Size, Handle);
}

[[gnu::weak]] void *omp_realloc(void *Old, uint64_t Size, HandleTy Handle,
                                HandleTy) {
  if (Old && !Handle && getHeader(Old).Owner)
    Handle = reinterpret_cast<HandleTy>(getHeader(Old).Owner) + 1;
  void *New = allocate(1, Size, Handle);
  if (New && Old) {
    const uint64_t OldSize = getHeader(Old).Size;
    __builtin_memcpy(New, Old, Size < OldSize ? Size : OldSize);
  }
  if (New || !Size)
    release(Old);
  return New;
}

[[gnu::weak]] void omp_free(void *Ptr, HandleTy) { release(Ptr); }

[[gnu::weak]] HandleTy omp_init_allocator(HandleTy, int32_t NumTraits,
                                          const TraitTy *Traits) {
  return createAllocator(NumTraits, Traits);
}

[[gnu::weak]] void omp_destroy_allocator(HandleTy Handle) {
  destroyAllocator(Handle);
}

// Clang calls these for `uses_allocators` and `allocate`, with pointers as
// handles.
void *__kmpc_init_allocator(int32_t, void *, int32_t NumTraits,
                            const TraitTy *Traits) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void *>(createAllocator(NumTraits, Traits));
}

void __kmpc_destroy_allocator(int32_t, void *Handle) {
  destroyAllocator(reinterpret_cast<HandleTy>(Handle));
}

void *__kmpc_aligned_alloc(int32_t, uint64_t Alignment, uint64_t Size,
                           void *Handle) {
  void *Ptr = allocate(Alignment, Size, reinterpret_cast<HandleTy>(Handle));
  if (!Ptr && Size) {
    PRINTF("error: an allocator has no room for a variable of %lu bytes\n",
           Size);
    __builtin_trap();
  }
  return Ptr;
}

void *__kmpc_alloc(int32_t Thread, uint64_t Size, void *Handle) {
  return __kmpc_aligned_alloc(Thread, 1, Size, Handle);
}

void __kmpc_free(int32_t, void *Ptr, void *) { release(Ptr); }
}

#pragma omp end declare target
