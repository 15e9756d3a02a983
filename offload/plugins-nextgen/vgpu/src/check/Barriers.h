//===- Barriers.h - The check for divergent barriers ------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_BARRIERS_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_BARRIERS_H

#include "Report.h"
#include "machine/Threads.h"

namespace llvm::omp::target::vgpu {

/// \p Lanes has those of each warp that a barrier is about to let pass.
void checkBarrier(const Team &T, ArrayRef<LaneMask> Lanes, Report &Findings);

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_BARRIERS_H
