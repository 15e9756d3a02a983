//===- Locations.h - The site of an instruction -----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWER_LOCATIONS_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWER_LOCATIONS_H

#include "machine/Site.h"

#include "llvm/IR/Instruction.h"

namespace llvm::omp::target::vgpu {

/// The line of \p I, or else a line near it, or else its function.
Site getSite(const Instruction &I);

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWER_LOCATIONS_H
