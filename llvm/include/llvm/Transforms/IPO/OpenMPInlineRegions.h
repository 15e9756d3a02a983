//===- OpenMPInlineRegions.h - Kernels without forks ------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_IPO_OPENMPINLINEREGIONS_H
#define LLVM_TRANSFORMS_IPO_OPENMPINLINEREGIONS_H

#include "llvm/IR/PassManager.h"

namespace llvm {

/// Runs the parallel regions of GPU kernels in place of their forks, and
/// reports for each kernel whether it forks. It takes a front end's own output,
/// and must run before OpenMPReductionsPass.
class OpenMPInlineRegionsPass : public PassInfoMixin<OpenMPInlineRegionsPass> {
public:
  /// Without \p Optimize, it only reports.
  explicit OpenMPInlineRegionsPass(bool Optimize = true) : Optimize(Optimize) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM);

  static bool isRequired() { return true; }

private:
  bool Optimize;
};

} // namespace llvm

#endif // LLVM_TRANSFORMS_IPO_OPENMPINLINEREGIONS_H
