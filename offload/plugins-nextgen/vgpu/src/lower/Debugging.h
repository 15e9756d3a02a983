//===- Debugging.h - Device code under a debugger ---------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWER_DEBUGGING_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWER_DEBUGGING_H

#include "machine/Launch.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

namespace llvm::omp::target::vgpu {

/// Carries the debug information of a GPU's module over to the host's.
class DebugInfoKeeper {
public:
  /// Call before the variables are taken out of \p M.
  explicit DebugInfoKeeper(const Module &M);

  /// Call once \p M is lowered, with Globals::getVariables. This also adds the
  /// variables `vgpu_team` and `vgpu_thread`.
  void adapt(Module &M, ArrayRef<Variable> Variables) const;

private:
  /// One for each variable that the module defined.
  SmallVector<SmallVector<DIGlobalVariableExpression *, 1>> Descriptions;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWER_DEBUGGING_H
