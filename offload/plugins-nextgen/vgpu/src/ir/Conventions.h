//===- Conventions.h - Shared by PTX reader and lowering --------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_IR_CONVENTIONS_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_IR_CONVENTIONS_H

#include "llvm/IR/BasicBlock.h"

#include <optional>

namespace llvm::omp::target::vgpu {

/// NVPTX and AMDGPU use the same numbers for these address spaces.
inline constexpr unsigned SharedAddressSpace = 3;
inline constexpr unsigned LocalAddressSpace = 5;

/// The reader of PTX marks its kernels with this.
inline constexpr StringLiteral FromPTXAttribute = "vgpu-from-ptx";
/// What the reader of PTX makes of a kernel's `.maxntid`.
inline constexpr StringLiteral MaxThreadsAttribute = "vgpu-max-threads";

/// AMDGPU's name for the synchronization scope of a team.
inline constexpr StringLiteral TeamScopeName = "workgroup";

/// The PTX reader leaves an instruction that it does not know as inline
/// assembly: this marker, and then the opcode. lowerOperations makes that an
/// error for the thread that gets to it.
inline constexpr StringLiteral UnknownMarker = "; unknown ";

/// Note that \p Block stands for \p Count of the GPU's instructions.
void setInstructionCount(BasicBlock &Block, unsigned Count);
std::optional<unsigned> getInstructionCount(const BasicBlock &Block);

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_IR_CONVENTIONS_H
