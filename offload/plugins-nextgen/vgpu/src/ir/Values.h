//===- Values.h - Values in registers ---------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_IR_VALUES_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_IR_VALUES_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::omp::target::vgpu {

/// Convert \p V to \p Ty, keeping its low bits.
Value *convertBits(IRBuilderBase &B, Value *V, Type *Ty);

/// Move the scalar variables of \p F whose address does not escape from the
/// stack to registers. Unoptimized code and the PTX reader keep all of theirs
/// on the stack, where each access would cost the checker a call. This must run
/// before fixLayout, which turns the variables into arrays of bytes.
void promoteVariables(Function &F);

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_IR_VALUES_H
