//===- WeakKernels.h - Keep a kernel with its environment -------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_TOOLS_CLANG_LINKER_WRAPPER_WEAKKERNELS_H
#define LLVM_CLANG_TOOLS_CLANG_LINKER_WRAPPER_WEAKKERNELS_H

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

/// Of several weak definitions, nvlink keeps the first variable but the
/// function with the fewest registers. An OpenMP kernel could so get the
/// environment of a copy that was optimized differently.
///
/// Make the kernels that \p Cubin defines strong, with their environments,
/// unless they are in \p Chosen, and add them to it.
llvm::Error chooseKernels(llvm::MutableArrayRef<uint8_t> Cubin,
                          llvm::StringSet<> &Chosen);

#endif // LLVM_CLANG_TOOLS_CLANG_LINKER_WRAPPER_WEAKKERNELS_H
