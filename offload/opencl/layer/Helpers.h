//===- Helpers.h - Finding and running the helpers --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_OPENCL_LAYER_HELPERS_H
#define OFFLOAD_OPENCL_LAYER_HELPERS_H

#include "Workspace.h"

namespace llvm::opencl {

/// The prefix of the toolchain that holds this library.
std::string getToolchainFolder();

std::string getToolchainProgram(StringRef Name);

/// The path of a program that works on SPIR-V, or nothing and a line in \p Log.
/// The first of \p Names that the toolchain or the PATH has is taken.
std::optional<std::string> findSPIRVTool(ArrayRef<StringRef> Names,
                                         std::string &Log);

/// Run a program of the toolchain, and return the file "out" that it makes.
std::optional<std::string> runHelper(Workspace &W,
                                     std::vector<std::string> Command);

} // namespace llvm::opencl

#endif // OFFLOAD_OPENCL_LAYER_HELPERS_H
