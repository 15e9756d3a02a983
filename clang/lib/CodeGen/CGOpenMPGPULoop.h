//===- CGOpenMPGPULoop.h - Reduction loops on GPUs --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A worksharing loop with a reduction gets the loop nest of
// llvm/Frontend/OpenMP/OMPGPULoop.h. That nest includes the `distribute` loop
// of a composite construct, so the threads fork, join and reduce once, and not
// once for each chunk.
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

/// Whether \p S is a `teams loop` that a GPU runs on all threads of its teams.
/// One whose body may have parallel work of its own leaves them to that.
bool isGPUParallelTeamsLoop(const OMPExecutableDirective &S);

/// Whether the worksharing loop of \p S is left to emitGPUReductionLoop. That
/// includes one with a scan.
bool isGPUReductionLoop(const CodeGenFunction &CGF,
                        const OMPExecutableDirective &S);

/// If the teams construct \p S is a reduction loop for all threads of the
/// current kernel, make that a parallel kernel and return true. The caller then
/// emits the worksharing loop in place, with nothing outlined.
bool tryMakeGPUParallelKernel(CodeGenFunction &CGF,
                              const OMPExecutableDirective &S);

/// The two bound arguments for the outlined parallel region of \p S. As there
/// is no outer loop, they carry the chunk size of `dist_schedule` instead.
void emitGPUReductionLoopBounds(CodeGenFunction &CGF,
                                const OMPExecutableDirective &S,
                                SmallVectorImpl<llvm::Value *> &Arguments);

/// Emit the iterations of \p S, whose variables are already private. \p IsLast
/// is set in the thread that runs the last iteration.
void emitGPUReductionLoop(CodeGenFunction &CGF, const OMPLoopDirective &S,
                          LValue IsLast);

} // namespace CodeGen
} // namespace clang

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPULOOP_H
