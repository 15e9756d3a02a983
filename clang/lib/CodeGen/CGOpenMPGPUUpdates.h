//===- CGOpenMPGPUUpdates.h - Find the updates of an array ------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUUPDATES_H
#define LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUUPDATES_H

#include "clang/AST/OperationKinds.h"
#include "clang/AST/Type.h"
#include "clang/Basic/SourceLocation.h"
#include <optional>

namespace clang {
class ASTContext;
class Expr;
class OMPExecutableDirective;
class Stmt;

namespace CodeGen {

/// The operator of the reduction \p Operation: BO_LT for `min`, BO_GT for
/// `max`, and none if it is a declared one.
std::optional<BinaryOperatorKind> getReductionOperator(const Expr *Operation);

/// The variable of the list item `v`, `v[i]` or `v[i:n]`, if it has one.
const Decl *getBaseVariable(const Expr *Item);

/// A statement that does nothing with a list item but fold a value into one of
/// its elements.
struct ElementUpdate {
  const Stmt *Statement;
  const Expr *Element;
  /// Null for an increment or decrement.
  const Expr *Operand;
  bool Subtracts;
};

struct ItemUses {
  SmallVector<ElementUpdate, 2> Updates;
  /// The first use that is no such update, if any.
  SourceLocation Other;
};

/// How the region of \p S uses \p Item, which it reduces by \p Operator.
ItemUses findUses(const ASTContext &C, const OMPExecutableDirective &S,
                  const Expr *Item, QualType ElementTy,
                  BinaryOperatorKind Operator);

} // namespace CodeGen
} // namespace clang

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUUPDATES_H
