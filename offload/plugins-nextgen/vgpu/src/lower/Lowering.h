//===- Lowering.h - From GPU IR to host IR ----------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The steps that make a GPU's module fit for the host's back end. Image.cpp
// runs them. They know GPUs and not OpenMP: the device runtime runs as it is.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWER_LOWERING_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWER_LOWERING_H

#include "machine/Launch.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace llvm::omp::target::vgpu {

/// DeviceRTL's printf for AMDGPU is inline assembly with only this comment in
/// it, and with the format and the arguments as its operands.
inline constexpr StringLiteral PrintfMarker = "; vprintf";

/// Replace the intrinsics that only access or order memory with instructions.
void expandMemoryIntrinsics(Module &M);

/// Spell out every size and offset that \p M's data layout implies, so that
/// memory looks as it does on the GPU once \p M has the host's layout.
void fixLayout(Module &M);

/// Replace the GPU's intrinsics, inline assembly and library functions. What is
/// unknown becomes an error for the thread that gets to it.
void lowerOperations(Module &M, const GPUKind &Kind);

/// Emit the arithmetic intrinsic \p Call, or return null if it is not one.
Value *lowerMath(IRBuilderBase &B, CallInst &Call);

/// Record on each block how many instructions it has, unless the PTX reader has
/// recorded the number of PTX instructions that it stands for.
void countInstructions(Module &M);

/// Have the code add those recorded counts, its accesses and its divisions to
/// the launch's statistics.
void addCounters(Module &M);

/// Number the places of the program: see Convergence.cpp. \p Operations are the
/// host calls that act on the active lanes, and each gets the number of its
/// place as its first argument.
void addConvergence(Module &M, ArrayRef<CallInst *> Operations);

/// The most threads that \p Kernel was compiled for.
unsigned getMaxThreads(const Function &Kernel);

/// The bytes of the shared variables that each kernel of \p M can reach.
DenseMap<const Function *, uint64_t> getStaticSharedSizes(const Module &M);

/// The functions of \p M that may lead to a printf.
SmallPtrSet<const Value *, 16> findPrinters(const Module &M);

/// End the launch at an access that the GPU cannot make: a misaligned one, or
/// an atomic on host memory that does not cross PCIe.
void guardAccesses(Module &M, const GPUKind &Kind);

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWER_LOWERING_H
