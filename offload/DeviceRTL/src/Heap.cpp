//===- Heap.cpp - A heap that takes memory back ---------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// NVPTX gets malloc from its driver. AMDGPU gets this one.
//
// A bitmap says which units of the heap are taken, so free neighbours need no
// merging. A thread draws its place from a counter that goes round the heap,
// takes the first gap from there on, and claims that by setting its bits. All
// threads of a GPU may allocate at once: they draw different places, so they
// seldom retry, and none ever waits for another.
//
// The counter goes round a part of the heap only, the ring, which doubles when
// it is full. That keeps blocks that live long from being strewn everywhere.
//
//===----------------------------------------------------------------------===//

#include "Shared/Environment.h"

#include "Allocator.h"
#include "Synchronization.h"
#include "Types.h"

using namespace ompx;

#pragma omp begin declare target device_type(nohost)

namespace {

/// The header of a block, just before the bytes that malloc returns.
struct alignas(allocator::ALIGNMENT) BlockTy {
  uint64_t NumUnits;
};

constexpr uint64_t Unit = DeviceHeapHeaderTy::Unit;
constexpr uint64_t NoGap = ~uint64_t(0);
/// The ring starts as the first 1/RingsInHeap of the heap.
constexpr uint64_t RingsInHeap = 16;

uint64_t min(uint64_t X, uint64_t Y) { return X < Y ? X : Y; }

DeviceHeapHeaderTy &getHeader() {
  return *static_cast<DeviceHeapHeaderTy *>(allocator::getHeap().Ptr);
}

uint64_t *getBitmap() { return reinterpret_cast<uint64_t *>(&getHeader() + 1); }

char *getUnits() {
  return static_cast<char *>(allocator::getHeap().Ptr) +
         DeviceHeapHeaderTy::getSizeWithBitmap(allocator::getHeap().Size);
}

/// The first of \p Count free units in a row, between \p From and \p End.
uint64_t findGap(uint64_t From, uint64_t End, uint64_t Count) {
  for (uint64_t At = From; From + Count <= End;) {
    if (At >= From + Count)
      return From;
    const uint64_t Rest =
        atomic::load(&getBitmap()[At / 64], atomic::relaxed) >> At % 64;
    if (Rest & 1)
      From = At += ~Rest ? __builtin_ctzl(~Rest) : 64;
    else
      At += Rest ? __builtin_ctzl(Rest) : 64 - At % 64;
  }
  return NoGap;
}

/// The bits of the units from \p At to \p End that are in the word of \p At.
uint64_t getMask(uint64_t At, uint64_t End) {
  return ~uint64_t(0) >> (64 - min(End - At, 64)) << At % 64;
}

uint64_t getNextWord(uint64_t At) { return At / 64 * 64 + 64; }

void release(uint64_t Start, uint64_t End) {
  for (uint64_t At = Start; At < End; At = getNextWord(At))
    atomic::bit_and(&getBitmap()[At / 64], ~getMask(At, End), atomic::release);
}

/// Take all of the units, or none if another thread was first at one of them.
bool claim(uint64_t Start, uint64_t End) {
  for (uint64_t At = Start; At < End; At = getNextWord(At)) {
    uint64_t *Word = &getBitmap()[At / 64];
    const uint64_t Mask = getMask(At, End);
    const uint64_t Old = atomic::bit_or(Word, Mask, atomic::aquire);
    if (Old & Mask) {
      atomic::bit_and(Word, Old | ~Mask, atomic::relaxed);
      release(Start, At);
      return false;
    }
  }
  return true;
}

/// A gap for \p Count units in a ring of \p Ring, from the counter's place on.
uint64_t findNextGap(uint64_t Ring, uint64_t Count) {
  uint64_t *Counter = &getHeader().Counter;
  const uint64_t Ticket = atomic::add(Counter, Count, atomic::relaxed);
  const uint64_t Place = Ticket % Ring;
  uint64_t Start = findGap(Place, Ring, Count);
  if (Start == NoGap)
    Start = findGap(0, Ring, Count);
  // Advance the counter past the gap, so that the next thread does not search
  // the taken units that this one has just passed.
  if (Start != NoGap && Start != Place)
    atomic::max(Counter, Ticket + (Start + Ring - Place) % Ring + Count,
                atomic::relaxed);
  return Start;
}

} // namespace

void *allocator::takeFromHeap(uint64_t Bytes) {
  if (!Bytes || Bytes > getHeap().Size)
    return nullptr;
  const uint64_t Total = getHeap().Size / Unit;
  const uint64_t FirstRing = Total / RingsInHeap + 1;
  const uint64_t Count = (sizeof(BlockTy) + Bytes + Unit - 1) / Unit;
  // A large block skips the ring and takes the first gap in the heap. Drawing
  // places from the counter would leave gaps too small for another large one.
  const bool IsLarge = Count > FirstRing / RingsInHeap;
  for (;;) {
    uint64_t *Doublings = &getHeader().Doublings;
    const uint64_t Level = atomic::load(Doublings, atomic::relaxed);
    const uint64_t Ring = IsLarge ? Total : min(FirstRing << Level, Total);
    const uint64_t Start =
        IsLarge ? findGap(0, Ring, Count) : findNextGap(Ring, Count);
    if (Start == NoGap && Ring == Total)
      return nullptr;
    if (Start == NoGap) {
      atomic::max(Doublings, Level + 1, atomic::relaxed);
    } else if (claim(Start, Start + Count)) {
      auto *Block = reinterpret_cast<BlockTy *>(getUnits() + Start * Unit);
      Block->NumUnits = Count;
      return Block + 1;
    }
  }
}

void allocator::returnToHeap(void *Ptr) {
  if (!Ptr)
    return;
  BlockTy *Block = static_cast<BlockTy *>(Ptr) - 1;
  const uint64_t Start = (reinterpret_cast<char *>(Block) - getUnits()) / Unit;
  release(Start, Start + Block->NumUnits);
}

#pragma omp end declare target
