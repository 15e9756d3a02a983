//===- Site.h - Places in device code ---------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_SITE_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_SITE_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace llvm {
class Instruction;
} // namespace llvm

namespace llvm::omp::target::vgpu {

/// A source line, or a whole function if it has no lines. Zero is none. All
/// copies of a line, inlined or unrolled or in another image, are one site.
using Site = uint32_t;
inline constexpr unsigned SiteBits = 20;

Site getSite(const Instruction &I);

inline bool hasLine(Site S) { return S & 1; }

/// "at file:line", or "in function".
StringRef describeSite(Site S);

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_SITE_H
