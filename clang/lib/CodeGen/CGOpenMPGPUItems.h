//===- CGOpenMPGPUItems.h - List items of GPU reductions --------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUITEMS_H
#define LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUITEMS_H

#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Frontend/OpenMP/OMPGPUPlan.h"

namespace llvm {
class Function;
} // namespace llvm

namespace clang::CodeGen {
class CodeGenModule;

/// What Sema has built for one item of a clause.
struct GPUListItem {
  const Expr *Reference;
  const Expr *Private;
  const Expr *LHS;
  const Expr *RHS;
  const Expr *Operation;
  bool IsScan;

  static const VarDecl *getVariable(const Expr *E) {
    return cast<VarDecl>(cast<DeclRefExpr>(E)->getDecl());
  }

  /// The `declare reduction` that \p Operation calls, if it calls one.
  static const OMPDeclareReductionDecl *getDeclared(const Expr *Operation);

  QualType getElementType(const ASTContext &C) const;

  /// The type of its real numbers, if it is a reproducible sum.
  QualType getSumNumberType(const ASTContext &C) const;

  /// The item in the terms of the planner.
  llvm::omp::gpu::ItemDescription describe(const ASTContext &C) const;

  bool initializerReadsOriginal() const;

  /// The functions of llvm::omp::gpu::ListItem, which each take one element.
  llvm::Function *emitInitializer(CodeGenModule &CGM) const;
  llvm::Function *emitCombiner(CodeGenModule &CGM) const;
  llvm::Function *emitDestructor(CodeGenModule &CGM) const;
};

/// The items of the clauses of type \p ClauseTy on \p S.
template <typename ClauseTy, typename DirectiveTy>
SmallVector<GPUListItem> getListItems(const DirectiveTy &S) {
  SmallVector<GPUListItem> Items;
  for (const ClauseTy *C : S.template getClausesOfKind<ClauseTy>()) {
    bool IsScan = false;
    if constexpr (std::is_same_v<ClauseTy, OMPReductionClause>)
      IsScan = C->getModifier() == OMPC_REDUCTION_inscan;
    for (auto [Reference, Private, LHS, RHS, Operation] :
         llvm::zip_equal(C->varlists(), C->privates(), C->lhs_exprs(),
                         C->rhs_exprs(), C->reduction_ops()))
      Items.push_back({Reference, Private, LHS, RHS, Operation, IsScan});
  }
  return Items;
}

/// Whether the loop \p S has a scan directive with an `exclusive` clause.
bool hasExclusiveScan(const OMPExecutableDirective &S);

} // namespace clang::CodeGen

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUITEMS_H
