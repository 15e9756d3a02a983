//===- CGOpenMPTargetTask.h - When a target task is deferred ----*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGOPENMPTARGETTASK_H
#define LLVM_CLANG_LIB_CODEGEN_CGOPENMPTARGETTASK_H

#include "clang/AST/StmtOpenMP.h"

namespace clang::CodeGen {

/// A task may always run at once. One with `in_reduction` does, since the
/// helper threads that run target tasks are not in the team of its reduction.
inline bool isDeferredTarget(const OMPExecutableDirective &S) {
  return S.hasClausesOfKind<OMPNowaitClause>() &&
         !S.hasClausesOfKind<OMPInReductionClause>();
}

} // namespace clang::CodeGen

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPTARGETTASK_H
