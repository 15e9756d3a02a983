//===- LazyJIT.h - The JIT, loaded at its first use -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_COMMON_INCLUDE_LAZYJIT_H
#define OFFLOAD_PLUGINS_NEXTGEN_COMMON_INCLUDE_LAZYJIT_H

#include "JITLibrary.h"

#include <mutex>

namespace llvm::omp::target {

namespace plugin {
struct GenericDeviceTy;
} // namespace plugin

/// Read what \p Bitcode is for. This loads the JIT's library.
Expected<BitcodeTarget> readBitcodeTarget(StringRef Bitcode);

class LazyJIT {
public:
  explicit LazyJIT(Triple::ArchType Architecture)
      : Architecture(Architecture) {}

  /// The image that \p Device can load for \p Image: that itself, unless it is
  /// bitcode which needs compiling.
  Expected<const __tgt_device_image *> process(const __tgt_device_image &Image,
                                               plugin::GenericDeviceTy &Device);

private:
  const Triple::ArchType Architecture;
  std::once_flag IsCreated;
  std::unique_ptr<JITCompiler> Compiler;
};

} // namespace llvm::omp::target

#endif // OFFLOAD_PLUGINS_NEXTGEN_COMMON_INCLUDE_LAZYJIT_H
