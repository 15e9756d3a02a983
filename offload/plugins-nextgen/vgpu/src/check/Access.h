//===- Access.h - What a thread does to memory ------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_ACCESS_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_ACCESS_H

#include "machine/Site.h"

namespace llvm::omp::target::vgpu {

/// The threads towards which an access is atomic, or that a fence orders.
enum class Scope : uint32_t { Thread, Warp, Team, Device };

struct Access {
  const char *Address;
  uint64_t Size;
  bool IsWrite;
  /// Scope::Thread for a plain access.
  Scope Reach;
  Site Where;
  /// A read needs each part of this many bytes to have been written, at least
  /// in part. Zero if its value may go unused.
  uint64_t Element = 0;

  uintptr_t begin() const { return reinterpret_cast<uintptr_t>(Address); }
};

inline StringRef getAccessName(bool IsWrite, Scope Reach) {
  static constexpr StringLiteral Names[4][2] = {
      {"read", "write"},
      {"warp-scope atomic read", "warp-scope atomic write"},
      {"team-scope atomic read", "team-scope atomic write"},
      {"atomic read", "atomic write"}};
  return Names[static_cast<unsigned>(Reach)][IsWrite];
}

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_ACCESS_H
