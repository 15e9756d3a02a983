//===- OpenMPReductions.h - Plan GPU reductions -----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_IPO_OPENMPREDUCTIONS_H
#define LLVM_TRANSFORMS_IPO_OPENMPREDUCTIONS_H

#include "llvm/IR/PassManager.h"

namespace llvm {

/// Plans and emits the reductions that a front end has described with the calls
/// of OMPGPUConstruct.h. It must run at every level, and before the device
/// runtime is linked in, since the code that it emits calls that.
class OpenMPReductionsPass : public PassInfoMixin<OpenMPReductionsPass> {
public:
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM);

  static bool isRequired() { return true; }
};

} // namespace llvm

#endif // LLVM_TRANSFORMS_IPO_OPENMPREDUCTIONS_H
