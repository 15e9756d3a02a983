//===- CGOpenMPGPUScan.h - Worksharing loops with a scan --------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A GPU has no room for the host's buffers with a value for each iteration. It
// uses llvm/Frontend/OpenMP/OMPGPUScan.h, and the scan directive finds its one
// value at the start of that buffer's variable.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUSCAN_H
#define LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUSCAN_H

#include "CGValue.h"

namespace clang {
class OMPExecutableDirective;
class OMPLoopDirective;

namespace CodeGen {
class CodeGenFunction;

/// Whether \p S is a worksharing loop with a scan, on a GPU.
bool isGPUScanLoop(const CodeGenFunction &CGF, const OMPExecutableDirective &S);

/// Whether its input phase must fold its value into the original.
bool isGPUSerialScanLoop(const CodeGenFunction &CGF,
                         const OMPExecutableDirective &S);

/// Like emitGPUInlineLoop, for a GPU scan loop.
void emitGPUScanLoop(CodeGenFunction &CGF, const OMPLoopDirective &S,
                     LValue IsLast);

} // namespace CodeGen
} // namespace clang

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUSCAN_H
