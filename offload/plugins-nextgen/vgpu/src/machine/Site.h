//===- Site.h - Places in device code ---------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_SITE_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_SITE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>

namespace llvm::omp::target::vgpu {

/// A place in a function.
struct SourceFrame {
  StringRef Function;
  /// Empty if there is no line information.
  StringRef File;
  unsigned Line = 0;
  /// The instruction has no line, and this is that of one nearby.
  bool IsNear = false;
  /// The function was inlined into that of the next frame.
  bool IsInlined = false;
};

/// The number of a stack of frames. Zero is the empty one, and the lowest bit
/// is set if a frame has a line.
using Site = uint32_t;
inline constexpr unsigned SiteBits = 20;

inline bool hasLine(Site S) { return S & 1; }

/// The site of \p Frames, innermost first, in a call at \p Caller. Frames with
/// no line, such as DeviceRTL's, are left out below one that has a line.
Site getSite(ArrayRef<SourceFrame> Frames, Site Caller = 0);

/// The frames of \p S, innermost first. Their strings are never freed.
SmallVector<SourceFrame> getFrames(Site S);

/// "at file:line", and the lines in other files that lead there: a line of a
/// header alone would not tell which call is meant. Or else "in function".
std::string describeSite(Site S);

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_SITE_H
