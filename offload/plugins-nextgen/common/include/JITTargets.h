//===- JITTargets.h - What the JIT compiles for -----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_COMMON_INCLUDE_JITTARGETS_H
#define OFFLOAD_PLUGINS_NEXTGEN_COMMON_INCLUDE_JITTARGETS_H

#include "llvm/Support/Error.h"

#include <string>

namespace llvm::omp::target {

/// Whether IR for \p Processor can be compiled for the GPU \p Device. It may
/// have any instruction of that processor in it, and the size of its waves.
bool canJITFor(StringRef Processor, StringRef Device);

/// The folder that holds libomptarget.
std::string getRuntimeFolder();

/// The path of ptxas or lld, which makes a loadable image of the JIT's output.
Expected<std::string> findJITTool(StringRef Name);

} // namespace llvm::omp::target

#endif // OFFLOAD_PLUGINS_NEXTGEN_COMMON_INCLUDE_JITTARGETS_H
