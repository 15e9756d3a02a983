//===- OpenMPDispatch.h - The call of a dispatch construct ------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_SEMA_OPENMPDISPATCH_H
#define LLVM_CLANG_LIB_SEMA_OPENMPDISPATCH_H

#include "clang/Basic/LLVM.h"

namespace clang {
class Expr;
class OMPClause;
class Sema;

/// \p Call has been resolved with `dispatch` in its context. Change it to obey
/// the variant's `adjust_args`, and `novariants` and `nocontext` in \p Clauses.
/// Returns false after an error.
bool applyOMPDispatchClauses(Sema &S, Expr *Call,
                             ArrayRef<OMPClause *> Clauses);

} // namespace clang

#endif // LLVM_CLANG_LIB_SEMA_OPENMPDISPATCH_H
