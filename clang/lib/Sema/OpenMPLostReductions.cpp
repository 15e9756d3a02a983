//===- OpenMPLostReductions.cpp - Reductions into a copy ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMPLostReductions.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Sema/Sema.h"

using namespace clang;

static bool names(const Stmt *S, const Decl *Variable) {
  const auto *E = dyn_cast<Expr>(S);
  const auto *Reference =
      E ? dyn_cast<DeclRefExpr>(E->IgnoreParens()) : nullptr;
  return Reference && declaresSameEntity(Reference->getDecl(), Variable);
}

static bool mentions(const Stmt *S, const Decl *Variable) {
  if (const auto *Nested = dyn_cast_or_null<OMPExecutableDirective>(S);
      Nested && Nested->hasAssociatedStmt())
    return mentions(Nested->getRawStmt(), Variable);
  return S && (names(S, Variable) ||
               llvm::any_of(S->children(), [&](const Stmt *Child) {
                 return mentions(Child, Variable);
               }));
}

/// Whether \p S may read \p Variable outside the constructs that reduce it.
/// Sets \p Item to the first list item of those that use it.
static bool reads(const Stmt *S, const Decl *Variable, const Expr *&Item) {
  if (!S)
    return false;
  if (names(S, Variable))
    return true;
  if (const auto *Assignment = dyn_cast<BinaryOperator>(S);
      Assignment && Assignment->getOpcode() == BO_Assign &&
      names(Assignment->getLHS(), Variable))
    return reads(Assignment->getRHS(), Variable, Item);
  auto Reads = [&](const Stmt *Child) { return reads(Child, Variable, Item); };
  const auto *Directive = dyn_cast<OMPExecutableDirective>(S);
  if (!Directive)
    return llvm::any_of(S->children(), Reads);
  for (const auto *C : Directive->getClausesOfKind<OMPReductionClause>())
    for (const Expr *E : C->varlists())
      // A scan's partial results are read inside its loop.
      if (names(E, Variable) && C->getModifier() != OMPC_REDUCTION_inscan) {
        if (!Item && mentions(Directive->getRawStmt(), Variable))
          Item = E;
        return false;
      }
  return llvm::any_of(Directive->clauses(),
                      [&](const OMPClause *C) {
                        return llvm::any_of(C->children(), Reads);
                      }) ||
         (Directive->hasAssociatedStmt() && Reads(Directive->getRawStmt()));
}

void clang::diagnoseLostOMPReductions(Sema &S,
                                      const OMPExecutableDirective &Target) {
  // The host's compilation says it once for all, under -Wopenmp-mapping.
  if (S.getLangOpts().OpenMPIsTargetDevice || S.getLangOpts().OpenMPSimd ||
      S.Diags.isIgnored(diag::warn_omp_non_trivial_type_mapped,
                        Target.getBeginLoc()))
    return;
  for (const auto *C : Target.getClausesOfKind<OMPFirstprivateClause>())
    for (const Expr *E : C->varlists()) {
      const auto *Reference = dyn_cast<DeclRefExpr>(E);
      const Expr *Item = nullptr;
      if (!Reference || !C->isImplicit() ||
          reads(Target.getRawStmt(), Reference->getDecl(), Item) || !Item)
        continue;
      S.Diag(Item->getExprLoc(),
             S.Diags.getCustomDiagID(
                 DiagnosticsEngine::Warning,
                 "the result of this reduction is lost, since %0 is "
                 "firstprivate on the enclosing 'target' construct; "
                 "add 'map(tofrom: %1)' there"))
          << Reference->getDecl() << Reference->getDecl()->getName();
    }
}
