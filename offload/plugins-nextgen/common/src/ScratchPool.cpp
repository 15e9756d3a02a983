//===- ScratchPool.cpp - Memory that launches reuse -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ScratchPool.h"
#include "PluginInterface.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::omp::target::plugin;

static TargetAllocTy getAllocationKind(ScratchPoolTy::KindTy Kind) {
  return Kind == ScratchPoolTy::KindTy::Host ? TARGET_ALLOC_HOST
                                             : TARGET_ALLOC_DEVICE;
}

Expected<ScratchPoolTy::BlockTy> ScratchPoolTy::acquire(KindTy Kind,
                                                        uint64_t Size) {
  std::unique_lock<std::mutex> Lock(Mutex);
  BlockTy *Best = nullptr;
  for (BlockTy &Block : Idle)
    if (Block.Kind == Kind && Block.Size >= Size &&
        (!Best || Block.Size <= Best->Size))
      Best = &Block;

  BlockTy Result = {nullptr, Size, Kind, /*IsReady=*/false};
  if (Best) {
    Result = *Best;
    IdleBytes -= Best->Size;
    Idle.erase(Best);
  } else {
    Lock.unlock();
    // Round up, so that launches with slowly growing grids can reuse the block.
    if (Reuses && Size <= MaxIdleBytes)
      Result.Size = PowerOf2Ceil(Size);
    Expected<void *> Memory = Device.dataAlloc(
        static_cast<int64_t>(Result.Size), nullptr, getAllocationKind(Kind));
    if (!Memory)
      return createStringError("out of memory for " + Twine(Result.Size) +
                               " bytes of a reduction's scratch space: " +
                               toString(Memory.takeError()));
    Result.Start = static_cast<char *>(*Memory);
    Lock.lock();
  }
  Busy[Result.Start] = {Result.Start, Result.Size, Kind, /*IsReady=*/false};
  return Result;
}

void ScratchPoolTy::markReady(void *Start) {
  const std::lock_guard<std::mutex> Lock(Mutex);
  Busy.find(Start)->second.IsReady = true;
}

Error ScratchPoolTy::release(void *Start) {
  std::unique_lock<std::mutex> Lock(Mutex);
  const BlockTy Block = Busy.at(Start);
  Busy.erase(Start);

  SmallVector<BlockTy, 1> Excess;
  if (!Reuses || Block.Size > MaxIdleBytes) {
    Excess.push_back(Block);
  } else {
    Idle.push_back(Block);
    IdleBytes += Block.Size;
    for (; IdleBytes > MaxIdleBytes; Idle.erase(Idle.begin())) {
      Excess.push_back(Idle.front());
      IdleBytes -= Idle.front().Size;
    }
  }
  Lock.unlock();
  return free(Excess);
}

bool ScratchPoolTy::trim() {
  std::unique_lock<std::mutex> Lock(Mutex);
  const SmallVector<BlockTy> Blocks = std::exchange(Idle, {});
  IdleBytes = 0;
  Lock.unlock();
  if (Error Err = free(Blocks))
    REPORT("Failure to free scratch space: %s\n",
           toString(std::move(Err)).data());
  return !Blocks.empty();
}

Error ScratchPoolTy::deinit() {
  append_range(Idle, make_second_range(Busy));
  Busy.clear();
  IdleBytes = 0;
  return free(std::exchange(Idle, {}));
}

Error ScratchPoolTy::free(ArrayRef<BlockTy> Blocks) {
  Error Result = Error::success();
  for (const BlockTy &Block : Blocks)
    Result = joinErrors(
        std::move(Result),
        Device.dataDelete(Block.Start, getAllocationKind(Block.Kind)));
  return Result;
}
