//===- OMPGPUPrimitives.h - Calls into DeviceRTL ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The small DeviceRTL functions that GPU loops and reductions are made of. None
// takes a function pointer. OMPGPUPrimitives.def lists them.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_FRONTEND_OPENMP_OMPGPUPRIMITIVES_H
#define LLVM_FRONTEND_OPENMP_OMPGPUPRIMITIVES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace llvm {
class CallInst;
class Function;
class IRBuilderBase;
class Module;
class Value;

namespace omp {
class KernelEnvironment;

namespace gpu {

bool isGPU(const Module &M);

/// The lanes of a warp on the GPU that \p F is compiled for.
unsigned getWaveSize(const Function &F);

enum class Primitive {
#define OMP_GPU_PRIMITIVE(Enum, ...) Enum,
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.def"
};

StringRef getName(Primitive P);

Value *emitPrimitive(IRBuilderBase &B, Primitive P,
                     ArrayRef<Value *> Arguments = {});

/// The launch environment of the kernel that runs the builder's function.
Value *emitLaunchEnvironment(IRBuilderBase &B);

/// Whether \p F is a primitive that works without the runtime's state.
bool isStatelessPrimitive(const Function &F);

/// Mark \p Call as right whether the main thread of a generic kernel makes it,
/// or all threads do after the kernel was turned into an SPMD one.
void markSPMDAmenable(CallInst &Call);

/// The call with which \p F sets up the runtime, if it is a kernel's body.
CallInst *findKernelInit(Function &F);

/// The environment of the kernel that \p Init sets up.
KernelEnvironment getEnvironment(const CallInst &Init);

/// Turn the SPMD kernel \p Kernel into a parallel kernel: one whose threads are
/// in a parallel region from start to end, and so never fork or join. Call this
/// between OpenMPIRBuilder's createTargetInit and createTargetDeinit.
///
/// \returns false, having changed nothing, if \p Kernel is no SPMD kernel.
bool makeParallelKernel(Function &Kernel);

bool isParallelKernel(const Function &F);

/// Promise that the innermost region of the code in the parallel kernel
/// \p Kernel is always the whole block. Primitives that are emitted there from
/// now on ask the hardware about it, and not the runtime's state.
void assumeRegionIsBlock(Function &Kernel);

/// Have the host runtime give the kernel whose code includes \p F a launch
/// environment, with a slot of \p Size bytes for each team.
void reserveSlots(Function &F, uint64_t Size);

} // namespace gpu
} // namespace omp
} // namespace llvm

#endif // LLVM_FRONTEND_OPENMP_OMPGPUPRIMITIVES_H
