//===- Limits.h - What a GPU refuses ----------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The limits are those of the CUDA C++ Programming Guide ("Technical
// Specifications per Compute Capability"), the PTX ISA, and LLVM's AMDGPUUsage.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_LIMITS_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_LIMITS_H

#include "Machine.h"

#include "llvm/IR/Module.h"

namespace llvm::omp::target::vgpu {

/// Refuse a launch that no GPU of its kind would take. The shared size is the
/// dynamic one.
Error checkLimits(const Launch &Request);

/// The most threads that \p Kernel was compiled for.
unsigned getMaxThreads(const Function &Kernel);

/// The bytes of the shared variables that each kernel of \p M can reach.
DenseMap<const Function *, uint64_t> getStaticSharedSizes(const Module &M);

/// End the launch at an access that the GPU cannot make: a misaligned one, or
/// an atomic on host memory that does not cross PCIe.
void guardAccesses(Module &M, const GPUKind &Kind);

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_LIMITS_H
