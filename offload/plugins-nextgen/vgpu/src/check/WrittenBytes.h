//===- WrittenBytes.h - Which bytes of a block hold a value -----*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_WRITTENBYTES_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_WRITTENBYTES_H

#include "machine/Arena.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/MemAlloc.h"

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace llvm::omp::target::vgpu {

/// One bit for each byte of a block, which a store or a copy sets. Launches on
/// several host threads may share it.
class WrittenBytes {
public:
  WrittenBytes(char *Start, uint64_t Size)
      : Start(Start), BlockSize(Size),
        Words(static_cast<Word *>(
            safe_calloc(divideCeil(Size, 64), sizeof(Word)))) {
    if (Size <= MaxFilledSize)
      std::fill_n(Start, Size, Garbage);
  }
  WrittenBytes(const WrittenBytes &) = delete;
  WrittenBytes &operator=(const WrittenBytes &) = delete;
  ~WrittenBytes() { std::free(Words); }

  /// True only if one copy has covered the block. It spares a look at the bits.
  bool isWhole() const { return IsWhole.load(std::memory_order_relaxed); }

  void set(const char *Address, uint64_t Size) {
    if (Size == BlockSize)
      IsWhole = true;
    if (!isWhole())
      forEachWord(Address, Size, [](Word &W, uint64_t Mask) {
        if (~W.load(std::memory_order_relaxed) & Mask)
          W.fetch_or(Mask, std::memory_order_relaxed);
      });
  }

  bool hasAll(const char *Address, uint64_t Size) const {
    uint64_t Missing = 0;
    if (!isWhole())
      forEachWord(Address, Size, [&](Word &W, uint64_t Mask) {
        Missing |= ~W.load(std::memory_order_relaxed) & Mask;
      });
    return !Missing;
  }

  /// Whether any of these bytes was written. The host can do that unseen, as an
  /// MPI library does that is given a device's address, so their values count.
  bool hasAny(const char *Address, uint64_t Size) const {
    if (BlockSize <= MaxFilledSize &&
        StringRef(Address, Size).count(Garbage) != Size)
      return true;
    uint64_t Found = isWhole();
    forEachWord(Address, Size, [&](Word &W, uint64_t Mask) {
      Found |= W.load(std::memory_order_relaxed) & Mask;
    });
    return Found;
  }

private:
  /// Larger blocks are mostly the runtime's pools, of which little is touched.
  static constexpr uint64_t MaxFilledSize = 64 << 20;

  using Word = std::atomic<uint64_t>;

  template <typename Fn>
  void forEachWord(const char *Address, uint64_t Size, Fn Visit) const {
    assert(Address >= Start && Address + Size <= Start + BlockSize &&
           "the bytes are outside the block");
    for (uint64_t Next = Address - Start, End = Next + Size; Next != End;) {
      const unsigned Count = std::min(End - Next, 64 - Next % 64);
      Visit(Words[Next / 64], ~uint64_t(0) >> (64 - Count) << Next % 64);
      Next += Count;
    }
  }

  const char *const Start;
  const uint64_t BlockSize;
  Word *const Words;
  std::atomic<bool> IsWhole = false;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_WRITTENBYTES_H
