//===- JITLibrary.h - The interface of the JIT's library --------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_COMMON_INCLUDE_JITLIBRARY_H
#define OFFLOAD_PLUGINS_NEXTGEN_COMMON_INCLUDE_JITLIBRARY_H

#include "LazyLibrary.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/TargetParser/Triple.h"

struct __tgt_device_image;

namespace llvm::omp::target {

/// What a bitcode image was compiled for.
struct BitcodeTarget {
  Triple::ArchType Architecture = Triple::UnknownArch;
  /// Empty if it names none.
  std::string Processor;
};

/// A JITEngine, as libomptarget sees it.
class JITCompiler {
public:
  using Code = std::unique_ptr<MemoryBuffer>;

  virtual ~JITCompiler() = default;

  /// \p Link makes a loadable image of the back end's output.
  virtual Outcome<const __tgt_device_image *>
  compile(const __tgt_device_image &Image, const std::string &Processor,
          function_ref<Outcome<Code>(Code)> Link) = 0;
};

struct JITLibrary {
  Outcome<BitcodeTarget> (*ReadTarget)(StringRef Bitcode);
  std::unique_ptr<JITCompiler> (*CreateCompiler)(Triple::ArchType Architecture);
};

} // namespace llvm::omp::target

#endif // OFFLOAD_PLUGINS_NEXTGEN_COMMON_INCLUDE_JITLIBRARY_H
