//===- CGOpenMPGPULoop.h - Kernels and loops on a GPU -----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Describes kernels and loops to the planner. A loop gets the nest of
// llvm/Frontend/OpenMP/OMPGPULoop.h if it is optimized, has a reduction, or is
// all of its kernel. That nest includes the `distribute` loop of a composite
// construct, so the threads fork, join and reduce at most once, and not once
// for each chunk.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPULOOP_H
#define LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPULOOP_H

#include "CGValue.h"

namespace clang {
class OMPExecutableDirective;
class OMPLoopDirective;

namespace CodeGen {
class CodeGenFunction;

/// If the plan for the teams construct \p S is a parallel kernel, make the
/// current kernel one and return true. The caller then emits the worksharing
/// loop in place, with nothing outlined.
bool tryMakeGPUParallelKernel(CodeGenFunction &CGF,
                              const OMPExecutableDirective &S);

/// Make the current kernel, all of which is \p Loop, a parallel one.
void makeGPUParallelKernel(CodeGenFunction &CGF, const OMPLoopDirective &Loop);

/// Whether the current kernel has a loop from findGPUKernelLoop, and whether
/// that is \p S.
bool hasGPUKernelLoop(const CodeGenFunction &CGF);
bool isGPUKernelLoop(const CodeGenFunction &CGF,
                     const OMPExecutableDirective &S);

/// Whether the `distribute` loop of \p S, which is combined with no other, is
/// left to emitGPUInlineLoop.
bool isGPUInlineDistribute(const CodeGenFunction &CGF,
                           const OMPExecutableDirective &S);

/// Whether a `simd` loop must be vectorized, or else get a warning.
bool forcesVectorization(const CodeGenFunction &CGF);

/// Around a worksharing loop. If that is an orphaned `loop bind(parallel)`, and
/// is reached from a `teams loop`, its thread runs it alone.
class GPUOrphanedLoopRAII {
public:
  GPUOrphanedLoopRAII(CodeGenFunction &CGF, const OMPLoopDirective &S);
  GPUOrphanedLoopRAII(const GPUOrphanedLoopRAII &) = delete;
  GPUOrphanedLoopRAII &operator=(const GPUOrphanedLoopRAII &) = delete;
  ~GPUOrphanedLoopRAII();

private:
  CodeGenFunction &CGF;
  /// On a host, an i1: whether the thread was in no parallel region.
  llvm::Value *OuterState = nullptr;
};

/// Whether the worksharing loop of \p S is left to emitGPUInlineLoop, and not
/// to the runtime.
bool isGPUInlineLoop(const CodeGenFunction &CGF,
                     const OMPExecutableDirective &S);

/// The two bound arguments for the outlined parallel region of \p S. As there
/// is no outer loop, they carry the chunk size of `dist_schedule` instead.
void emitGPUInlineLoopBounds(CodeGenFunction &CGF,
                             const OMPExecutableDirective &S,
                             SmallVectorImpl<llvm::Value *> &Arguments);

/// Emit the iterations of \p S, whose variables are already private. \p IsLast
/// is set in the thread that runs the last iteration.
void emitGPUInlineLoop(CodeGenFunction &CGF, const OMPLoopDirective &S,
                       LValue IsLast);

/// Likewise for a kernel's loop that Sema has made a `simd`.
/// \returns an i1: whether the thread has run the last iteration.
llvm::Value *emitGPUKernelLoop(CodeGenFunction &CGF, const OMPLoopDirective &S);

/// Emits a loop of \p TripCount iterations, each of which \p Body emits.
using GPULoopEmitter = void (*)(CodeGenFunction &CGF, const OMPLoopDirective &S,
                                llvm::Value *TripCount,
                                llvm::function_ref<void(llvm::Value *)> Body);

/// Like emitGPUInlineLoop, with \p Emit in place of the planner's loop.
void emitGPUIterations(CodeGenFunction &CGF, const OMPLoopDirective &S,
                       LValue IsLast, GPULoopEmitter Emit);

} // namespace CodeGen
} // namespace clang

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPULOOP_H
