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

inline const OMPIteratorExpr *getIterator(const OMPClause *C) {
  auto *Map = dyn_cast<OMPMapClause>(const_cast<OMPClause *>(C));
  Expr *Modifier = Map ? Map->getIteratorModifier() : nullptr;
  return Modifier ? cast<OMPIteratorExpr>(Modifier->IgnoreParenImpCasts())
                  : nullptr;
}

/// A task may always run at once. One with `in_reduction` does, since the
/// helper threads that run target tasks are not in the team of its reduction.
/// So does one whose items are described in its caller's memory.
inline bool isDeferredTarget(const OMPExecutableDirective &S) {
  return S.hasClausesOfKind<OMPNowaitClause>() &&
         !S.hasClausesOfKind<OMPInReductionClause>() &&
         llvm::none_of(S.clauses(), getIterator);
}

/// Whether the target construct \p S maps its firstprivate \p Item, in place of
/// making a copy, because the item is lastprivate too.
inline bool isMappedFirstprivate(const OMPExecutableDirective &S,
                                 const Expr *Item) {
  const ValueDecl *Variable = cast<DeclRefExpr>(Item)->getDecl();
  if (Variable->getLangOpts().OpenMP < 50)
    return false;
  for (const auto *C : S.getClausesOfKind<OMPLastprivateClause>())
    for (const Expr *Other : C->varlists())
      if (declaresSameEntity(cast<DeclRefExpr>(Other)->getDecl(), Variable))
        return true;
  return false;
}

} // namespace clang::CodeGen

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPTARGETTASK_H
