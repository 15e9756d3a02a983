//===- OpenMPInnerLoops.cpp - A loop construct inside another -------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A `loop` inside a loop that teams share is there for the threads of a team.
// OpenMP lets its iterations run at once, but by default binds it to one
// thread, and many programs rely on that: they keep a temporary outside the
// loop, and out of its clauses. This file tells the planner of such a loop.
//
//===----------------------------------------------------------------------===//

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/OpenMPThreads.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Frontend/OpenMP/OMPGPUPlan.h"

using namespace clang;
using namespace llvm::omp;

/// The variable that \p E is, or is a part of.
static const Decl *getWholeVariable(const Expr *E) {
  E = E->IgnoreParenCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return Member->isArrow() ? nullptr : getWholeVariable(Member->getBase());
  if (const auto *Section = dyn_cast<ArraySectionExpr>(E))
    return getWholeVariable(Section->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return Element->getBase()->IgnoreParenCasts()->getType()->isArrayType()
               ? getWholeVariable(Element->getBase())
               : nullptr;
  if (const auto *Address = dyn_cast<UnaryOperator>(E))
    return Address->getOpcode() == UO_AddrOf
               ? getWholeVariable(Address->getSubExpr())
               : nullptr;
  const auto *Reference = dyn_cast<DeclRefExpr>(E);
  return Reference ? Reference->getDecl()->getCanonicalDecl() : nullptr;
}

namespace {

/// Looks for a write to a place that does not depend on the iteration.
class ReuseFinder {
public:
  bool run(const OMPLoopDirective &Loop) {
    for (const OMPClause *Clause : Loop.clauses())
      if (isa<OMPPrivateClause, OMPLastprivateClause, OMPReductionClause>(
              Clause))
        for (const Stmt *Item : Clause->children())
          Own.insert(getWholeVariable(cast<Expr>(Item)));
    Own.erase(nullptr);
    // A counter from outside is written too, and may be read after the loop.
    for (const Expr *Counter : Loop.counters())
      Varying.insert(getWholeVariable(Counter));
    return visit(Loop.getRawStmt());
  }

private:
  bool varies(const Stmt *S) const {
    const auto *Reference = dyn_cast_or_null<DeclRefExpr>(S);
    if (Reference)
      return Varying.contains(Reference->getDecl()->getCanonicalDecl());
    return S && llvm::any_of(S->children(),
                             [&](const Stmt *Child) { return varies(Child); });
  }

  bool isReused(const Expr *Place) const {
    return !Own.contains(getWholeVariable(Place)) &&
           (isa<DeclRefExpr>(Place->IgnoreParens()) || !varies(Place));
  }

  bool mayWriteThrough(const Expr *Argument) const {
    const QualType Ty = Argument->getType();
    if (Ty->isPointerType() && !Ty->getPointeeType().isConstQualified()) {
      // A pointer of the iteration's own may still point to the same place.
      const Expr *Source = Argument->IgnoreParenCasts();
      return Source->isLValue() && Source->getType()->isPointerType()
                 ? !varies(Source)
                 : isReused(Argument);
    }
    return Argument->isLValue() && !Ty.isConstQualified() && isReused(Argument);
  }

  bool writesReused(const Stmt &S) const {
    if (const auto *Binary = dyn_cast<BinaryOperator>(&S))
      return Binary->isAssignmentOp() && isReused(Binary->getLHS());
    if (const auto *Unary = dyn_cast<UnaryOperator>(&S))
      return Unary->isIncrementDecrementOp() && isReused(Unary->getSubExpr());
    // These only find an element, which their caller may then write.
    if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&S);
        Operator && Operator->getOperator() == OO_Subscript)
      return false;
    if (const auto *Method = dyn_cast<CXXMemberCallExpr>(&S);
        Method && mayWriteThrough(Method->getImplicitObjectArgument()))
      return true;
    const auto *Call = dyn_cast<CallExpr>(&S);
    return Call && llvm::any_of(Call->arguments(), [&](const Expr *Argument) {
             return mayWriteThrough(Argument);
           });
  }

  void declare(const VarDecl &Variable) {
    if (Variable.hasLocalStorage() && !Variable.getType()->isReferenceType())
      Own.insert(Variable.getCanonicalDecl());
    if (varies(Variable.getInit()))
      Varying.insert(Variable.getCanonicalDecl());
  }

  bool visit(const Stmt *S) {
    if (!S || isa<OMPAtomicDirective>(S))
      return false;
    if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S))
      return Directive->hasAssociatedStmt() && visit(Directive->getRawStmt());
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D))
          declare(*Variable);
    return writesReused(*S) ||
           llvm::any_of(S->children(), [&](const Stmt *C) { return visit(C); });
  }

  /// The variables that an iteration, or its thread, has for itself.
  llvm::SmallPtrSet<const Decl *, 8> Own;
  /// The counters, and the variables that are computed from them.
  llvm::SmallPtrSet<const Decl *, 8> Varying;
};

} // namespace

bool clang::isOMPInnerLoop(const OMPExecutableDirective &S) {
  const auto *Bind = S.getSingleClause<OMPBindClause>();
  return Bind && Bind->isImplicit();
}

bool clang::isSerialGPUInnerLoop(const OMPExecutableDirective &S) {
  if (!isOMPInnerLoop(S))
    return false;
  const auto &Loop = cast<OMPLoopDirective>(S);
  const Expr *Count = Loop.getNumIterations();
  // In a template, there is none yet.
  if (!Count ||
      S.getSingleClause<OMPBindClause>()->getBindKind() == OMPC_BIND_thread)
    return true;
  gpu::GenericLoopDescription Description;
  Description.Parent = gpu::LoopParent::Distribute;
  Description.ReusesVariables = ReuseFinder().run(Loop);
  if (Expr::EvalResult Known; Count->EvaluateAsInt(
          Known,
          S.getInnermostCapturedStmt()->getCapturedDecl()->getASTContext()))
    Description.TripCount = Known.Val.getInt().getLimitedValue();
  return gpu::bindLoop(Description) != gpu::LoopBinding::Threads;
}
