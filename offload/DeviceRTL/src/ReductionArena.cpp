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

[[noreturn]] static void refuse(uint64_t Bytes, const char *Variable) {
  PRINTF("error: no room for %lu bytes of private copies in a reduction. Use "
         "fewer threads, or raise %s.\n",
         Bytes, Variable);
  __builtin_trap();
}

extern "C" {

void *omp_alloc(uint64_t Size, uintptr_t Allocator);
void omp_free(void *Ptr, uintptr_t Allocator);

/// Take memory from \p Arena, or from the heap if that is null.
void *__kmpc_gpu_acquire_copies(ReductionArenaTy **Arena, uint64_t Bytes) {
  if (!Arena) {
    void *Block = omp_alloc(Bytes, omp_default_mem_alloc);
    if (!Block)
      refuse(Bytes, "LIBOMPTARGET_HEAP_SIZE");
    return Block;
  }

  ReductionArenaTy *A = *Arena;
  if (!A || Bytes > A->Capacity)
    refuse(Bytes, "LIBOMPTARGET_REDUCTION_MEMORY");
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
