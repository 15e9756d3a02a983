//===- CGOpenMPKernelName.h - What a kernel is named after ------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGOPENMPKERNELNAME_H
#define LLVM_CLANG_LIB_CODEGEN_CGOPENMPKERNELNAME_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
struct TargetRegionEntryInfo;
} // namespace llvm

namespace clang::CodeGen {
class CodeGenFunction;
class CodeGenModule;

/// The function that a target region in \p CGF is named after: the outermost
/// one, which is a lambda if that stands in no function.
llvm::StringRef getKernelParentName(CodeGenFunction &CGF);

/// A device finds its kernels in the functions that Sema hands over, which
/// those lambdas are not among. Emit theirs.
void emitKernelsOfGlobalLambdas(CodeGenModule &CGM);

/// A kernel is named after its file, line and function, and the linker keeps
/// one of each name. If the function is internal, its namesakes in other units
/// are other functions: give \p Entry a name that only this unit has.
void makeUniqueToUnit(CodeGenModule &CGM, llvm::TargetRegionEntryInfo &Entry);

/// A number for the file that is compiled, the same on the host and a device.
unsigned getMainFileID(CodeGenModule &CGM);

/// Give each `static` variable that is `declare target` an entry, by a name
/// that no other unit has. On a device, that becomes the variable's symbol.
void exportStaticVariables(CodeGenModule &CGM);

} // namespace clang::CodeGen

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPKERNELNAME_H
