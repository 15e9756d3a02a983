//===- Instrument.h - Makes device code report to the checker ---*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_INSTRUMENT_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_INSTRUMENT_H

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace llvm::omp::target::vgpu {

/// Unoptimized code keeps every variable on the stack, where each access would
/// cost the checker a call. Move the scalars that no other thread can see to
/// registers. \p F still has the GPU's types.
void promoteVariables(Function &F);

/// \p M has its layout fixed, and still has the GPU's intrinsics.
void instrument(Module &M);

/// The part of that for the check of shuffles.
void trackTaints(Module &M);

/// Calls that the virtual GPU has added, to functions of the host.
inline bool isHostCall(const CallInst &Call) {
  return isa<ConstantExpr>(Call.getCalledOperand());
}

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_INSTRUMENT_H
