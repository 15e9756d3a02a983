//===- AMDGPUSpecializeRuntime.h - Fit a runtime to the chip ----*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_AMDGPU_AMDGPUSPECIALIZERUNTIME_H
#define LLVM_LIB_TARGET_AMDGPU_AMDGPUSPECIALIZERUNTIME_H

#include "llvm/IR/PassManager.h"

namespace llvm {

class TargetMachine;

/// OpenMP's device runtime is built for no chip in particular. At the link,
/// give its functions the chip and the wave size of the program.
class AMDGPUSpecializeRuntimePass
    : public PassInfoMixin<AMDGPUSpecializeRuntimePass> {
public:
  explicit AMDGPUSpecializeRuntimePass(const TargetMachine &TM) : TM(TM) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  const TargetMachine &TM;
};

} // namespace llvm

#endif // LLVM_LIB_TARGET_AMDGPU_AMDGPUSPECIALIZERUNTIME_H
