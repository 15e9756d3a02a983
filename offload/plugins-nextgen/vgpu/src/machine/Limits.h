//===- Limits.h - Launches that a GPU refuses -------------------*- C++ -*-===//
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

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_LIMITS_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_LIMITS_H

#include "Launch.h"

#include "llvm/Support/Error.h"

namespace llvm::omp::target::vgpu {

/// Refuse a launch that no GPU of its kind would take. The shared size is the
/// dynamic one.
Error checkLimits(const Launch &Request);

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_LIMITS_H
