//===- Streams.h - CUDA's streams, as late as they may be -------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Work is queued, and runs only when something waits for it. So a caller that
// reads a result without having waited gets the old value, every time.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_MOCK_STREAMS_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_MOCK_STREAMS_H

#include "llvm/ADT/FunctionExtras.h"

#include <cstdint>
#include <deque>

namespace llvm::omp::target::vgpu::mock {

class Stream {
public:
  void enqueue(unique_function<void()> Work) {
    Pending.push_back(std::move(Work));
  }

  bool isIdle() const { return Pending.empty(); }

  /// The number of all that has been enqueued so far.
  uint64_t getEnd() const { return NumStarted + Pending.size(); }

  /// Run what came before the point \p End.
  void runUpTo(uint64_t End) {
    while (NumStarted < End) {
      unique_function<void()> Work = std::move(Pending.front());
      Pending.pop_front();
      ++NumStarted;
      Work();
    }
  }

  void drain() { runUpTo(getEnd()); }

  /// Whether the stream is idle. The pending work runs only at every third
  /// call, so that a caller which polls sees it unfinished first.
  bool poll() {
    if (++NumPolls % 3 == 0)
      drain();
    return isIdle();
  }

private:
  std::deque<unique_function<void()>> Pending;
  uint64_t NumStarted = 0;
  uint64_t NumPolls = 0;
};

/// A point in a stream.
struct Event {
  Stream *Recorded = nullptr;
  uint64_t End = 0;

  void wait() const {
    if (Recorded)
      Recorded->runUpTo(End);
  }
};

} // namespace llvm::omp::target::vgpu::mock

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_MOCK_STREAMS_H
