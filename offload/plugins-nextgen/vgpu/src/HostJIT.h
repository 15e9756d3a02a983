//===- HostJIT.h - The compiler for lowered code ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_HOSTJIT_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_HOSTJIT_H

#include "Options.h"

#include "llvm/ExecutionEngine/Orc/LLJIT.h"

namespace llvm::omp::target::vgpu {

/// Under a debugger, it tells that of the code it compiles.
Expected<std::unique_ptr<orc::LLJIT>> createJIT(const Options &Settings);

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_HOSTJIT_H
