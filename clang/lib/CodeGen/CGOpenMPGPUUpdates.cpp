//===- CGOpenMPGPUUpdates.cpp - Find the updates of an array --------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Threads can share one copy of a list item if none of them could tell. This
// looks at the syntax alone, so the answer is the same at every -O level.
//
//===----------------------------------------------------------------------===//

#include "CGOpenMPGPUUpdates.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace CodeGen;

/// Sema writes a built-in operator as `L = L op R`, and `min` and `max` as
/// `L = L op R ? L : R`. A declared reduction is a call.
std::optional<BinaryOperatorKind>
CodeGen::getReductionOperator(const Expr *Operation) {
  const auto *Assignment =
      dyn_cast<BinaryOperator>(Operation->IgnoreImplicit());
  if (!Assignment)
    return std::nullopt;
  const Expr *Value = Assignment->getRHS()->IgnoreParenImpCasts();
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Value))
    Value = Choice->getCond()->IgnoreParenImpCasts();
  if (const auto *Operator = dyn_cast<BinaryOperator>(Value))
    return Operator->getOpcode();
  return std::nullopt;
}

const Decl *CodeGen::getBaseVariable(const Expr *Item) {
  Item = Item->IgnoreParenImpCasts();
  if (const auto *Section = dyn_cast<ArraySectionExpr>(Item))
    return getBaseVariable(Section->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Item))
    return getBaseVariable(Element->getBase());
  const auto *Reference = dyn_cast<DeclRefExpr>(Item);
  return Reference ? Reference->getDecl()->getCanonicalDecl() : nullptr;
}

/// The child of \p S that decides where control goes.
static const Stmt *getCondition(const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return If->getCond();
  if (const auto *For = dyn_cast<ForStmt>(S))
    return For->getCond();
  if (const auto *While = dyn_cast<WhileStmt>(S))
    return While->getCond();
  if (const auto *Do = dyn_cast<DoStmt>(S))
    return Do->getCond();
  if (const auto *Switch = dyn_cast<SwitchStmt>(S))
    return Switch->getCond();
  return nullptr;
}

namespace {

class UseFinder {
public:
  UseFinder(const ASTContext &C, const Expr *Item, QualType ElementTy,
            BinaryOperatorKind Operator)
      : C(C), Item(Item), Variable(getBaseVariable(Item)), ElementTy(ElementTy),
        Operator(Operator) {}

  /// Nothing uses the value of \p S.
  void visitStatement(const Stmt *S) {
    if (!S)
      return;
    if (std::optional<ElementUpdate> Update = match(S)) {
      Result.Updates.push_back(*Update);
      visitIndices(Update->Element);
      visitValue(Update->Operand);
    } else if (const auto *Nested = dyn_cast<OMPExecutableDirective>(S)) {
      visitClauses(*Nested);
      if (Nested->hasAssociatedStmt())
        visitStatement(Nested->getRawStmt());
    } else if (isa<CompoundStmt, IfStmt, ForStmt, WhileStmt, DoStmt, SwitchStmt,
                   SwitchCase, LabelStmt, AttributedStmt, CXXForRangeStmt>(S)) {
      for (const Stmt *Child : S->children())
        Child == getCondition(S) ? visitValue(Child) : visitStatement(Child);
    } else {
      visitValue(S);
    }
  }

  ItemUses Result;

private:
  void visitValue(const Stmt *S) {
    if (!S || Result.Other.isValid())
      return;
    if (const auto *Reference = dyn_cast<DeclRefExpr>(S)) {
      if (Reference->getDecl()->getCanonicalDecl() == Variable &&
          Reference->isNonOdrUse() != NOUR_Unevaluated)
        Result.Other =
            S->getBeginLoc().isValid() ? S->getBeginLoc() : Item->getBeginLoc();
      // A nested construct has a variable of its own for a member.
      if (const auto *Own = dyn_cast<OMPCapturedExprDecl>(Reference->getDecl()))
        visitValue(Own->getInit());
    }
    for (const Stmt *Child : S->children())
      visitValue(Child);
  }

  void visitIndices(const Expr *E) {
    while (const auto *Subscript =
               dyn_cast<ArraySubscriptExpr>(E->IgnoreParenImpCasts())) {
      visitValue(Subscript->getIdx());
      E = Subscript->getBase();
    }
  }

  /// The same reduction again will share the same copy.
  void visitClauses(const OMPExecutableDirective &S) {
    for (const OMPClause *Clause : S.clauses()) {
      const auto *Reduction = dyn_cast<OMPReductionClause>(Clause);
      if (Reduction && Reduction->getModifier() != OMPC_REDUCTION_inscan) {
        for (auto [Other, Operation] :
             llvm::zip_equal(Reduction->varlists(), Reduction->reduction_ops()))
          if (!isSame(Other, Item) ||
              getReductionOperator(Operation) != Operator)
            visitValue(Other);
      } else if (!isa<OMPSharedClause>(Clause)) {
        for (const Stmt *Child : Clause->children())
          visitValue(Child);
      }
    }
  }

  /// Whether evaluating either once does for both.
  bool isSame(const Expr *A, const Expr *B) const {
    llvm::FoldingSetNodeID IdA;
    llvm::FoldingSetNodeID IdB;
    A->IgnoreParenImpCasts()->Profile(IdA, C, /*Canonical=*/true);
    B->IgnoreParenImpCasts()->Profile(IdB, C, /*Canonical=*/true);
    return IdA == IdB && !A->HasSideEffects(C);
  }

  bool hasElementType(const Expr *E) const {
    return C.hasSameUnqualifiedType(E->getType(), ElementTy);
  }

  bool isElement(const Expr *E) const {
    return isa<ArraySubscriptExpr>(E->IgnoreParens()) && hasElementType(E) &&
           getBaseVariable(E) == Variable;
  }

  bool isMinOrMax() const { return Operator == BO_LT || Operator == BO_GT; }

  /// Whether converting \p Operand to the element's type before the operation
  /// gives what converting the result does.
  bool isConvertible(const Expr *Operand) const {
    const Expr *Source = Operand->IgnoreParenImpCasts();
    if (!Source->getType()->isRealType())
      return false;
    if (hasElementType(Source) || ElementTy->isRealFloatingType())
      return true;
    if (ElementTy->isBooleanType())
      return Operator == BO_LAnd || Operator == BO_LOr || Operator == BO_Or;
    return isMinOrMax() ? hasElementType(Operand)
                        : Source->getType()->isIntegralOrEnumerationType();
  }

  /// The one of \p A and \p B that is not \p Element, if the other is.
  const Expr *getOther(const Expr *Element, const Expr *A,
                       const Expr *B) const {
    if (isSame(A, Element))
      return B;
    return isSame(B, Element) ? A : nullptr;
  }

  /// The operand, if `Condition ? Then : Else` is the operator's choice between
  /// it and \p Element.
  const Expr *matchChoice(const Expr *Element, const Expr *Condition,
                          const Expr *Then, const Expr *Else) const {
    const auto *Test =
        dyn_cast<BinaryOperator>(Condition->IgnoreParenImpCasts());
    if (!isMinOrMax() || !Test || !Test->isRelationalOp())
      return nullptr;
    const bool IsLess =
        Test->getOpcode() == BO_LT || Test->getOpcode() == BO_LE;
    const Expr *Winner = Test->getLHS();
    const Expr *Loser = Test->getRHS();
    if (IsLess != (Operator == BO_LT))
      std::swap(Winner, Loser);
    if (!isSame(Then, Winner) || !isSame(Else, Loser))
      return nullptr;
    return getOther(Element, Winner, Loser);
  }

  const Expr *matchCall(const Expr *Element, const CallExpr &Call) const {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!isMinOrMax() || !Callee || !Callee->getIdentifier() ||
        Call.getNumArgs() != 2 ||
        !(Callee->isInStdNamespace() || Callee->getBuiltinID() ||
          C.getSourceManager().isInSystemHeader(Callee->getLocation())))
      return nullptr;
    // The device's <math.h> has variants, whose names go on after a '$'.
    StringRef Name = Callee->getName().split('$').first;
    Name.consume_front("__builtin_");
    Name.consume_front("f");
    Name.consume_back("f");
    if (Name != (Operator == BO_LT ? "min" : "max"))
      return nullptr;
    return getOther(Element, Call.getArg(0), Call.getArg(1));
  }

  /// Whether `x Opcode y` is what the reduction does, or its inverse.
  bool isOperator(BinaryOperatorKind Opcode) const {
    if (ElementTy->isBooleanType() &&
        ((Operator == BO_LOr && Opcode == BO_Or) ||
         (Operator == BO_Or && Opcode == BO_LOr)))
      return true;
    return !isMinOrMax() &&
           (Opcode == Operator || (Operator == BO_Add && Opcode == BO_Sub));
  }

  void matchAssignedValue(ElementUpdate &Update, const Expr *Value) const {
    const Expr *Element = Update.Element;
    Value = Value->IgnoreParenImpCasts();
    if (const auto *Pseudo = dyn_cast<PseudoObjectExpr>(Value))
      Value = Pseudo->getSyntacticForm();
    if (const auto *Choice = dyn_cast<ConditionalOperator>(Value)) {
      Update.Operand =
          matchChoice(Element, Choice->getCond(), Choice->getTrueExpr(),
                      Choice->getFalseExpr());
    } else if (const auto *Call = dyn_cast<CallExpr>(Value)) {
      Update.Operand = matchCall(Element, *Call);
    } else if (const auto *Binary = dyn_cast<BinaryOperator>(Value);
               Binary && isOperator(Binary->getOpcode())) {
      Update.Subtracts = Binary->getOpcode() == BO_Sub;
      const Expr *Operand =
          getOther(Element, Binary->getLHS(), Binary->getRHS());
      if (Operand && !(Update.Subtracts && Operand == Binary->getLHS()) &&
          !(Binary->isLogicalOp() && Operand->HasSideEffects(C)))
        Update.Operand = Operand;
    }
  }

  /// \p S as an expression, alone in its braces if it has any.
  static const Expr *getExpression(const Stmt *S) {
    if (const auto *Block = dyn_cast<CompoundStmt>(S);
        Block && Block->size() == 1)
      S = Block->body_front();
    const auto *E = dyn_cast<Expr>(S);
    return E ? E->IgnoreParenImpCasts() : nullptr;
  }

  std::optional<ElementUpdate> match(const Stmt *S) const {
    const auto *If = dyn_cast<IfStmt>(S);
    if (If ? If->getElse() || If->getInit() || If->getConditionVariable() ||
                 If->isConsteval()
           : !isa<Expr>(S))
      return std::nullopt;
    const Expr *E = getExpression(If ? If->getThen() : S);

    if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(E))
      if (!If && Operator == BO_Add && Unary->isIncrementDecrementOp() &&
          isElement(Unary->getSubExpr()))
        return {{S, Unary->getSubExpr(), nullptr, Unary->isDecrementOp()}};

    const auto *Assignment = dyn_cast_or_null<BinaryOperator>(E);
    if (!Assignment || !Assignment->isAssignmentOp() ||
        !isElement(Assignment->getLHS()))
      return std::nullopt;
    ElementUpdate Update = {S, Assignment->getLHS(), nullptr, false};
    if (Assignment->isCompoundAssignmentOp()) {
      const BinaryOperatorKind Opcode =
          BinaryOperator::getOpForCompoundAssignment(Assignment->getOpcode());
      if (!If && isOperator(Opcode))
        Update.Operand = Assignment->getRHS();
      Update.Subtracts = Opcode == BO_Sub;
    } else if (If) {
      Update.Operand = matchChoice(Update.Element, If->getCond(),
                                   Assignment->getRHS(), Update.Element);
    } else {
      matchAssignedValue(Update, Assignment->getRHS());
    }
    if (!Update.Operand || !isConvertible(Update.Operand))
      return std::nullopt;
    return Update;
  }

  const ASTContext &C;
  const Expr *Item;
  const Decl *Variable;
  QualType ElementTy;
  BinaryOperatorKind Operator;
};

} // namespace

ItemUses CodeGen::findUses(const ASTContext &C, const OMPExecutableDirective &S,
                           const Expr *Item, QualType ElementTy,
                           BinaryOperatorKind Operator) {
  UseFinder Finder(C, Item, ElementTy, Operator);
  Finder.visitStatement(S.getRawStmt());
  return std::move(Finder.Result);
}
