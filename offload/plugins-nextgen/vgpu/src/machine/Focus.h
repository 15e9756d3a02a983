//===- Focus.h - The running thread, for a debugger -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_FOCUS_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_FOCUS_H

#include <cstdint>
#include <mutex>

namespace llvm::omp::target::vgpu {

/// A debugger sees host threads, and not the GPU's. So the machine keeps the
/// running one here, and lower/Debugging.cpp describes these as variables.
struct Focus {
  /// Held while device code runs, so that a launch on another host thread
  /// cannot change the rest.
  std::mutex Mutex;
  uint64_t Team = 0;
  uint64_t Thread = 0;
  char *Shared = nullptr;

  static Focus &get() {
    static Focus Only;
    return Only;
  }
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_FOCUS_H
