//===- OpenMPDispatch.cpp - The call of a dispatch construct --------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMPDispatch.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaOpenMP.h"

using namespace clang;

static SmallVector<const OMPDeclareVariantAttr *>
getVariants(const CallExpr &Call) {
  SmallVector<const OMPDeclareVariantAttr *> Variants;
  for (const FunctionDecl *Base : Call.getDirectCallee()->redecls())
    llvm::append_range(Variants, Base->specific_attrs<OMPDeclareVariantAttr>());
  return Variants;
}

static bool isDevicePointer(const Expr *Argument,
                            ArrayRef<OMPClause *> Clauses) {
  const auto *Reference =
      dyn_cast<DeclRefExpr>(Argument->IgnoreParenImpCasts());
  for (const auto *C :
       OMPExecutableDirective::getClausesOfKind<OMPIsDevicePtrClause>(Clauses))
    for (const ValueDecl *Item : C->all_decls())
      if (Reference && declaresSameEntity(Item, Reference->getDecl()))
        return true;
  return false;
}

/// Builds a call of the runtime that gives the device address for \p Pointer.
static Expr *translate(Sema &S, Expr *Pointer) {
  ASTContext &C = S.Context;
  const SourceLocation Loc = Pointer->getExprLoc();
  constexpr llvm::StringLiteral Name = "__tgt_device_pointer";
  const QualType Ty =
      C.getFunctionType(Pointer->getType(), Pointer->getType(), {});
  FunctionDecl *Function = FunctionDecl::Create(
      C, C.getTranslationUnitDecl(), Loc, Loc, &C.Idents.get(Name), Ty,
      C.getTrivialTypeSourceInfo(Ty, Loc), SC_Extern);
  Function->setParams(ParmVarDecl::Create(
      C, Function, Loc, Loc, /*Id=*/nullptr, Pointer->getType(),
      /*TInfo=*/nullptr, SC_None, /*DefArg=*/nullptr));
  Function->addAttr(
      AsmLabelAttr::CreateImplicit(C, Name, /*IsLiteralLabel=*/false));
  Function->setImplicit();
  Expr *Callee = S.BuildDeclRefExpr(
      Function, Ty, C.getLangOpts().CPlusPlus ? VK_LValue : VK_PRValue, Loc);
  return S.BuildCallExpr(/*S=*/nullptr, Callee, Loc, Pointer, Loc).get();
}

static void adjustArguments(Sema &S, const CallExpr &Base, CallExpr &Variant,
                            ArrayRef<OMPClause *> Clauses) {
  if (S.getLangOpts().OMPTargetTriples.empty() ||
      S.getLangOpts().OpenMPIsTargetDevice)
    return;
  llvm::SmallDenseSet<unsigned> Positions;
  for (const OMPDeclareVariantAttr *A : getVariants(Base))
    if (declaresSameEntity(A->getVariantFuncRef()->getReferencedDeclOfCallee(),
                           Variant.getDirectCallee()))
      for (const Expr *Item : A->adjustArgsNeedDevicePtr())
        Positions.insert(
            cast<ParmVarDecl>(
                cast<DeclRefExpr>(Item->IgnoreParenImpCasts())->getDecl())
                ->getFunctionScopeIndex());
  for (const unsigned I : Positions)
    if (Expr *Argument = Variant.getArg(I);
        Argument->isPRValue() && Argument->getType()->isPointerType() &&
        !isDevicePointer(Argument, Clauses))
      Variant.setArg(I, translate(S, Argument));
}

bool clang::applyOMPDispatchClauses(Sema &S, Expr *Call,
                                    ArrayRef<OMPClause *> Clauses) {
  auto *Resolved = dyn_cast<PseudoObjectExpr>(Call);
  auto *Base = cast<CallExpr>(Resolved ? Resolved->getSyntacticForm() : Call);
  if (llvm::any_of(getVariants(*Base), [](const OMPDeclareVariantAttr *A) {
        return A->appendArgs_size();
      })) {
    S.Diag(Base->getExprLoc(),
           S.Diags.getCustomDiagID(
               DiagnosticsEngine::Error,
               "'dispatch' of a function with 'append_args' is not supported"));
    return false;
  }
  if (!Resolved)
    return true;

  // The source form stays as it is, for printing and for templates.
  Expr *&Result = *const_cast<Expr **>(Resolved->semantics_begin());
  if (auto *Variant = dyn_cast<CallExpr>(Result))
    adjustArguments(S, *Base, *Variant, Clauses);
  auto ChooseIf = [&](Expr *Condition, Expr *Other) {
    const SourceLocation Loc = Base->getExprLoc();
    Result = new (S.Context) ConditionalOperator(
        Condition, Loc, Other, Loc, Result, Result->getType(),
        Result->getValueKind(), Result->getObjectKind());
  };
  if (const auto *C =
          OMPExecutableDirective::getSingleClause<OMPNocontextClause>(
              Clauses)) {
    // The construct's context has ended by now.
    SmallVector<Expr *> Arguments(Base->arguments());
    ChooseIf(C->getCondition(),
             S.OpenMP()
                 .ActOnOpenMPCall(Base, /*Scope=*/nullptr, Base->getExprLoc(),
                                  Arguments, Base->getRParenLoc(),
                                  /*ExecConfig=*/nullptr)
                 .get());
  }
  if (const auto *C =
          OMPExecutableDirective::getSingleClause<OMPNovariantsClause>(Clauses))
    ChooseIf(C->getCondition(), Base);
  return true;
}
