//===- GPUSymbols.cpp - Attributes of a GPU's symbols ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The host looks up only kernels and DECLARE TARGET variables in a device's
// image. Every other symbol is hidden, so that the device's link can drop it if
// no kernel uses it.
//
//===----------------------------------------------------------------------===//

#include "GPUModule.h"
#include "llvm/IR/Module.h"

using namespace llvm;

void Fortran::frontend::markGPUFunctions(Module &module) {
  for (Function &function : make_early_inc_range(module)) {
    if (function.isDeclaration() && function.use_empty()) {
      function.eraseFromParent();
      continue;
    }
    if (function.isIntrinsic())
      continue;
    // Any call may reach a barrier, until the optimizer finds otherwise.
    if (!function.hasNoSync())
      function.setConvergent();
    function.setDoesNotThrow();
    // A kernel's visibility is protected.
    if (!function.isDeclaration() && !function.hasLocalLinkage() &&
        function.hasDefaultVisibility())
      function.setVisibility(GlobalValue::HiddenVisibility);
  }
}

void Fortran::frontend::markGPUVariable(GlobalValue &variable,
                                        bool isDeclareTarget) {
  // The copies of a COMMON block in several units merge as weak symbols.
  if (variable.hasCommonLinkage())
    variable.setLinkage(GlobalValue::WeakAnyLinkage);
  if (!variable.isDeclaration() && !variable.hasLocalLinkage() &&
      !isDeclareTarget)
    variable.setVisibility(GlobalValue::HiddenVisibility);
}
