//===- GPUSupport.h - Why a GPU cannot be compiled for ----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_DRIVER_TOOLCHAINS_GPUSUPPORT_H
#define LLVM_CLANG_LIB_DRIVER_TOOLCHAINS_GPUSUPPORT_H

#include "llvm/ADT/StringRef.h"

namespace clang::driver {

class Driver;

/// If \p Arch looks like the name of a GPU that OpenMP cannot offload to, say
/// why and what to do, and return true.
bool diagnoseUnsupportedGPU(const Driver &D, llvm::StringRef Arch);

/// Say so if the program \p Assembler is from a release of CUDA that does not
/// have the GPU \p Arch.
void checkPTXAssembler(const Driver &D, llvm::StringRef Assembler,
                       llvm::StringRef Arch);

} // namespace clang::driver

#endif // LLVM_CLANG_LIB_DRIVER_TOOLCHAINS_GPUSUPPORT_H
