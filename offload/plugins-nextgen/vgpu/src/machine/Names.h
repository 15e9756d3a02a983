//===- Names.h - Symbols as the source spells them --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_NAMES_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_NAMES_H

#include "llvm/ADT/StringRef.h"

namespace llvm::omp::target::vgpu {

/// The C, C++ or Fortran name of a function or variable. A kernel is named by
/// its function and its line, as in "solver::step (line 12)". What a compiler
/// has outlined keeps the name of what it came from. The result is never freed.
StringRef getSourceName(StringRef Symbol);

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_NAMES_H
