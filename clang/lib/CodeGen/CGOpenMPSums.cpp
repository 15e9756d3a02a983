//===- CGOpenMPSums.cpp - Which items are reproducible sums ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CGOpenMPSums.h"
#include "CodeGenModule.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Frontend/OpenMP/OMPOptions.h"

using namespace clang;
using namespace CodeGen;

namespace {
/// A binary operator, built in or overloaded.
struct Binary {
  explicit Binary(const Expr *E) {
    E = E->IgnoreUnlessSpelledInSource();
    if (const auto *BuiltIn = dyn_cast<BinaryOperator>(E)) {
      Kind = BinaryOperator::getOverloadedOperator(BuiltIn->getOpcode());
      Operands = {BuiltIn->getLHS(), BuiltIn->getRHS()};
    } else if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
               Call && Call->getNumArgs() == 2) {
      Kind = Call->getOperator();
      Operands = {Call->getArg(0), Call->getArg(1)};
    }
  }

  /// The variable that an operand names, if it does.
  const Decl *getVariable(size_t Index) const {
    const auto *Name =
        dyn_cast<DeclRefExpr>(Operands[Index]->IgnoreParenImpCasts());
    return Name ? Name->getDecl() : nullptr;
  }

  bool joinsTwoVariables(OverloadedOperatorKind Operator) const {
    return Kind == Operator && getVariable(0) && getVariable(1) &&
           getVariable(0) != getVariable(1);
  }

  OverloadedOperatorKind Kind = OO_None;
  std::array<const Expr *, 2> Operands = {};
};
} // namespace

/// Whether \p Combiner is `a += b`, `a = a + b` or `a = b + a`.
static bool isAddition(const Expr *Combiner) {
  if (const auto *Declared = GPUListItem::getDeclared(Combiner))
    Combiner = Declared->getCombiner();
  const Binary Outer(Combiner);
  return Outer.joinsTwoVariables(OO_PlusEqual) ||
         (Outer.Kind == OO_Equal &&
          Binary(Outer.Operands[1]).joinsTwoVariables(OO_Plus));
}

/// The type of the parts of \p Ty, if that is complex, and else \p Ty itself.
static QualType getRealType(QualType Ty) {
  if (const auto *Complex = Ty->getAs<ComplexType>())
    return Complex->getElementType();
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Ty->getAsCXXRecordDecl());
  if (Class && Class->isInStdNamespace() && Class->getName() == "complex")
    return Class->getTemplateArgs()[0].getAsType();
  return Ty;
}

static bool holdsFloatingPoint(const ASTContext &C, QualType Ty) {
  Ty = C.getBaseElementType(Ty);
  const RecordDecl *Record = Ty->getAsRecordDecl();
  if (!Record)
    return Ty->hasFloatingRepresentation();
  auto Holds = [&](QualType Part) { return holdsFloatingPoint(C, Part); };
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  return llvm::any_of(
             Record->fields(),
             [&](const FieldDecl *F) { return Holds(F->getType()); }) ||
         (Class && llvm::any_of(Class->bases(), [&](const auto &Base) {
            return Holds(Base.getType());
          }));
}

QualType CodeGen::getSumNumberType(const ASTContext &C, const Expr *Private,
                                   const Expr *Operation) {
  if (!llvm::omp::wantsReproducibleSums())
    return {};
  const QualType Ty = getRealType(C.getBaseElementType(Private->getType()));
  return Ty->isRealFloatingType() && C.getTypeSize(Ty) <= 64 &&
                 isAddition(Operation)
             ? Ty
             : QualType();
}

void CodeGen::removeSums(const ASTContext &C,
                         SmallVectorImpl<const Expr *> &Privates,
                         SmallVectorImpl<const Expr *> &Operations,
                         ArrayRef<SmallVectorImpl<const Expr *> *> Others) {
  for (size_t Index = Privates.size(); Index--;) {
    if (getSumNumberType(C, Privates[Index], Operations[Index]).isNull())
      continue;
    for (auto *List : {&Privates, &Operations})
      List->erase(List->begin() + Index);
    for (auto *List : Others)
      List->erase(List->begin() + Index);
  }
}

/// Why no item of \p Clause can be reproducible, if that is so.
static StringRef findObstacle(const OMPExecutableDirective &S,
                              const OMPClause &Clause) {
  const auto *Plain = dyn_cast<OMPReductionClause>(&Clause);
  if (Plain && Plain->getModifier() == OMPC_REDUCTION_inscan)
    return "a scan uses its partial sums";
  if (!Plain || Plain->getModifier() == OMPC_REDUCTION_task ||
      isOpenMPTaskLoopDirective(S.getDirectiveKind()))
    return "tasks take part in it; use a worksharing loop";
  return "";
}

template <typename ClauseTy>
static void checkClauses(CodeGenModule &CGM, const OMPExecutableDirective &S) {
  const ASTContext &C = CGM.getContext();
  for (const ClauseTy *Clause : S.getClausesOfKind<ClauseTy>()) {
    const bool IsNamedPlus = llvm::is_contained(
        {OO_Plus, OO_Minus},
        Clause->getNameInfo().getName().getCXXOverloadedOperator());
    for (auto [Private, Operation] :
         llvm::zip_equal(Clause->privates(), Clause->reduction_ops())) {
      StringRef Obstacle;
      if (!getSumNumberType(C, Private, Operation).isNull())
        Obstacle = findObstacle(S, *Clause);
      else if (IsNamedPlus && holdsFloatingPoint(C, Private->getType()))
        Obstacle = "that takes a plain addition of real or complex numbers of "
                   "up to 64 bits; reduce an array of those";
      const VarDecl *Variable = GPUListItem::getVariable(Private);
      if (!Obstacle.empty())
        CGM.Error(Variable->getLocation(),
                  ("the sum '" + Variable->getName() +
                   "' cannot be reproducible: " + Obstacle)
                      .str());
    }
  }
}

void CodeGen::checkSums(CodeGenModule &CGM, const OMPExecutableDirective &S) {
  if (!llvm::omp::wantsReproducibleSums())
    return;
  checkClauses<OMPReductionClause>(CGM, S);
  checkClauses<OMPInReductionClause>(CGM, S);
}
