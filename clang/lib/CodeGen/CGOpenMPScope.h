//===- CGOpenMPScope.h - The scope and dispatch constructs ------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGOPENMPSCOPE_H
#define LLVM_CLANG_LIB_CODEGEN_CGOPENMPSCOPE_H

namespace clang {
class OMPDispatchDirective;
class OMPScopeDirective;

namespace CodeGen {
class CodeGenFunction;

// These are in CGStmtOpenMP.cpp, with the scopes that they need.
void emitOMPScopeDirective(CodeGenFunction &CGF, const OMPScopeDirective &S);
void emitOMPDispatchDirective(CodeGenFunction &CGF,
                              const OMPDispatchDirective &S);

} // namespace CodeGen
} // namespace clang

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPSCOPE_H
