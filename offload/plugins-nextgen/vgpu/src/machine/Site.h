//===- Site.h - Places in device code ---------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_SITE_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_SITE_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace llvm::omp::target::vgpu {

/// A source line, or a whole function if it has no lines. Zero is none, and the
/// lowest bit is set for a line. All copies of a line, inlined or unrolled or
/// in another image, are one site.
using Site = uint32_t;
inline constexpr unsigned SiteBits = 20;

/// The site that describeSite describes as \p Text.
Site getSite(StringRef Text, bool HasLine);

inline bool hasLine(Site S) { return S & 1; }

/// "at file:line", or "in function".
StringRef describeSite(Site S);

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_SITE_H
