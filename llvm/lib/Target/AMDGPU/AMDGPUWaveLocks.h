//===- AMDGPUWaveLocks.h - OpenMP locks within a wave -----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_AMDGPU_AMDGPUWAVELOCKS_H
#define LLVM_LIB_TARGET_AMDGPU_AMDGPUWAVELOCKS_H

#include "llvm/IR/PassManager.h"

namespace llvm {

/// Have the lanes of a wave take turns at the code that holds an OpenMP lock.
/// This needs the whole program, with the calls to the lock routines still in
/// it.
class AMDGPUWaveLocksPass : public PassInfoMixin<AMDGPUWaveLocksPass> {
public:
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace llvm

#endif // LLVM_LIB_TARGET_AMDGPU_AMDGPUWAVELOCKS_H
