//===- CGOpenMPGPUPasses.h - Finish OpenMP code for a GPU -------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUPASSES_H
#define LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUPASSES_H

namespace llvm {
class Module;
} // namespace llvm

namespace clang::CodeGen {

/// Run llvm::OpenMPInlineRegionsPass and llvm::OpenMPReductionsPass on \p M, if
/// it is for a GPU. The pipeline would be too late: a compilation without LTO
/// links the device runtime in before that, and takes only the functions that
/// \p M calls by then. If sums are to be reproducible, their pass comes first,
/// and runs for a host too.
void lowerOpenMPForGPU(llvm::Module &M, bool Optimize);

} // namespace clang::CodeGen

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUPASSES_H
