//===- Instrument.h - Makes device code report to the checker ---*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWER_INSTRUMENT_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWER_INSTRUMENT_H

#include "llvm/IR/Module.h"

namespace llvm::omp::target::vgpu {

/// Add the calls to the checker's Hooks to \p M. This runs after fixLayout, and
/// before lowerOperations replaces the GPU's intrinsics.
void instrument(Module &M);

/// The step of instrument() that follows values from inactive lanes.
void trackTaints(Module &M);

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWER_INSTRUMENT_H
