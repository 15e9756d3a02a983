//===- Variables.h - PTX's variables as globals -----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_PTX_VARIABLES_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_PTX_VARIABLES_H

#include "Syntax.h"

#include "llvm/IR/Module.h"

namespace llvm::omp::target::vgpu::ptx {

GlobalValue::LinkageTypes getLinkage(Linkage Link);

/// Add \p V, which is in shared, global or constant memory, to \p M.
Expected<GlobalVariable *> createGlobal(const Variable &V, Module &M);

} // namespace llvm::omp::target::vgpu::ptx

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_PTX_VARIABLES_H
