//===- OpenMPReproducibleSums.h - Sums in any order -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_IPO_OPENMPREPRODUCIBLESUMS_H
#define LLVM_TRANSFORMS_IPO_OPENMPREPRODUCIBLESUMS_H

#include "llvm/IR/PassManager.h"

namespace llvm {

/// Gives accumulators to the reproducible sums that a front end has described
/// with the calls of OMPGPUConstruct.h, or reports why it fails. It must run
/// at every level, before any other pass, and before any library is linked in.
/// For a GPU, OpenMPReductionsPass then replaces the calls.
class OpenMPReproducibleSumsPass
    : public PassInfoMixin<OpenMPReproducibleSumsPass> {
public:
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM);

  static bool isRequired() { return true; }
};

} // namespace llvm

#endif // LLVM_TRANSFORMS_IPO_OPENMPREPRODUCIBLESUMS_H
