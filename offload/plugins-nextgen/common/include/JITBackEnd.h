//===- JITBackEnd.h - The back ends of the JIT ------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_COMMON_INCLUDE_JITBACKEND_H
#define OFFLOAD_PLUGINS_NEXTGEN_COMMON_INCLUDE_JITBACKEND_H

#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm::omp::target {

/// Register the GPU back end for \p TT with LLVM, if it was built.
void registerBackEnd(const Triple &TT);

/// The attribute \p Name, such as "target-cpu", as the code of \p M has it.
StringRef getTargetAttribute(const Module &M, StringRef Name);

} // namespace llvm::omp::target

#endif // OFFLOAD_PLUGINS_NEXTGEN_COMMON_INCLUDE_JITBACKEND_H
