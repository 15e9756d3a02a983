//===- ReductionArena.cpp - Memory for private copies ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Teams take blocks from the top of an arena, which is reset when the last
// block comes back. A team for which there is no room waits for that. Those
// that hold blocks are running, and wait for no team that holds none.
//
//===----------------------------------------------------------------------===//

#include "Shared/Environment.h"

#include "Debug.h"
#include "Synchronization.h"
#include "Types.h"
#include "Utils.h"

using namespace ompx;

/// An arena's state counts the bytes taken below this bit, and the blocks from
/// it on.
enum : uint64_t { OneBlock = ReductionArenaTy::MaxCapacity };

#pragma omp begin declare target device_type(nohost)

static bool replace(uint64_t &Word, uint64_t Old, uint64_t New) {
  return atomic::cas(&Word, Old, New, atomic::relaxed, atomic::relaxed);
}

extern "C" {

void *omp_alloc(uint64_t Size, uintptr_t Allocator);
void omp_free(void *Ptr, uintptr_t Allocator);

/// How many of \p Wanted copies of \p Bytes each fit in \p Arena, apart from
/// \p Padding. If not even one does, this stops the program.
uint64_t __kmpc_gpu_count_copies(ReductionArenaTy **Arena, uint64_t Bytes,
                                 uint64_t Padding, uint64_t Wanted) {
  if (!Arena)
    return Wanted;
  const uint64_t Capacity = *Arena ? (*Arena)->Capacity : 0;
  if (Bytes + Padding > Capacity) {
    PRINTF(
        "error: one thread's private copy in a reduction needs %lu bytes and "
        "%lu for alignment, but the device has %lu for copies. Raise "
        "LIBOMPTARGET_REDUCTION_MEMORY.\n",
        Bytes, Padding, Capacity);
    __builtin_trap();
  }
  const uint64_t Fit = Bytes ? (Capacity - Padding) / Bytes : Wanted;
  return Fit < Wanted ? Fit : Wanted;
}

/// Take memory from \p Arena, which __kmpc_gpu_count_copies has found large
/// enough, or from the heap if that is null.
void *__kmpc_gpu_acquire_copies(ReductionArenaTy **Arena, uint64_t Bytes) {
  if (!Arena) {
    void *Block = omp_alloc(Bytes, omp_default_mem_alloc);
    if (!Block) {
      PRINTF("error: the device heap has no room for the %lu bytes of one "
             "thread's private copy in a reduction. Raise "
             "LIBOMPTARGET_HEAP_SIZE.\n",
             Bytes);
      __builtin_trap();
    }
    return Block;
  }

  ReductionArenaTy *A = *Arena;
  ASSERT(A && Bytes <= A->Capacity, "The team would wait for ever");
  for (;;) {
    const uint64_t State = atomic::load(&A->State, atomic::relaxed);
    const uint64_t Top = State % OneBlock;
    if (Top + Bytes <= A->Capacity &&
        replace(A->State, State, State + OneBlock + Bytes)) {
      fence::kernel(atomic::aquire);
      return reinterpret_cast<char *>(A + 1) + Top;
    }
  }
}

void __kmpc_gpu_release_copies(ReductionArenaTy **Arena, void *Block) {
  if (!Arena)
    return omp_free(Block, omp_default_mem_alloc);
  fence::kernel(atomic::release);
  uint64_t &Word = (*Arena)->State;
  uint64_t State = 0;
  do
    State = atomic::load(&Word, atomic::relaxed);
  while (!replace(Word, State, State / OneBlock == 1 ? 0 : State - OneBlock));
}

/// One thread of a team that holds a block of \p Arena may call this.
void __kmpc_gpu_lock_originals(ReductionArenaTy **Arena) {
  while (!replace((*Arena)->Lock, 0, 1))
    ;
  fence::kernel(atomic::aquire);
}

void __kmpc_gpu_unlock_originals(ReductionArenaTy **Arena) {
  fence::kernel(atomic::release);
  atomic::store(&(*Arena)->Lock, 0, atomic::relaxed);
}
}

#pragma omp end declare target
