//===- CGOpenMPHostScan.h - Scans on the host -------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each thread has one block of iterations, and a buffer on the heap with a
// value for each. It runs the input phases of its block. Then the threads take
// turns, in the order of their blocks, to fold their values into the original
// and keep each partial result. Last, each runs the scan phases of its block.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGOPENMPHOSTSCAN_H
#define LLVM_CLANG_LIB_CODEGEN_CGOPENMPHOSTSCAN_H

namespace clang {
class OMPLoopDirective;

namespace CodeGen {
class CodeGenFunction;

/// Emit this thread's part of the worksharing loop \p S, which has a scan. The
/// runtime's static schedule has set the loop's bound variables.
void emitHostScanLoop(CodeGenFunction &CGF, const OMPLoopDirective &S);

} // namespace CodeGen
} // namespace clang

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPHOSTSCAN_H
