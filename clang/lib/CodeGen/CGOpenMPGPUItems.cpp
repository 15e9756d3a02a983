//===- CGOpenMPGPUItems.cpp - List items of GPU reductions ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CGOpenMPGPUItems.h"
#include "CGOpenMPRuntime.h"
#include "CGOpenMPSums.h"
#include "CodeGenFunction.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;
using namespace CodeGen;
namespace gpu = llvm::omp::gpu;

QualType GPUListItem::getElementType(const ASTContext &C) const {
  return C.getBaseElementType(Private->getType());
}

QualType GPUListItem::getSumNumberType(const ASTContext &C) const {
  return IsScan ? QualType() : CodeGen::getSumNumberType(C, Private, Operation);
}

static gpu::NumberKind getNumberKind(QualType Ty) {
  if (!Ty->isBuiltinType() || Ty.isVolatileQualified())
    return gpu::NumberKind::Other;
  if (Ty->isBooleanType())
    return gpu::NumberKind::Boolean;
  if (Ty->isRealFloatingType())
    return gpu::NumberKind::Floating;
  if (!Ty->isIntegerType())
    return gpu::NumberKind::Other;
  return Ty->isSignedIntegerType() ? gpu::NumberKind::Signed
                                   : gpu::NumberKind::Unsigned;
}

/// Sema writes a built-in operator as `L = L op R`, and `min` and `max` as
/// `L = L op R ? L : R`. A declared reduction is a call.
static gpu::OperatorKind getOperator(const Expr *Operation, bool IsBoolean) {
  const auto *Assignment =
      dyn_cast<BinaryOperator>(Operation->IgnoreImplicit());
  if (!Assignment)
    return gpu::OperatorKind::Other;
  const Expr *Value = Assignment->getRHS()->IgnoreParenImpCasts();
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Value))
    Value = Choice->getCond()->IgnoreParenImpCasts();
  const auto *Binary = dyn_cast<BinaryOperator>(Value);
  switch (Binary ? Binary->getOpcode() : BO_Comma) {
  case BO_Add:
    return gpu::OperatorKind::Add;
  case BO_LT:
    return gpu::OperatorKind::Min;
  case BO_GT:
    return gpu::OperatorKind::Max;
  case BO_And:
    return gpu::OperatorKind::And;
  case BO_Or:
    return gpu::OperatorKind::Or;
  case BO_Xor:
    return gpu::OperatorKind::Xor;
  case BO_LAnd:
    return IsBoolean ? gpu::OperatorKind::And : gpu::OperatorKind::Other;
  case BO_LOr:
    return IsBoolean ? gpu::OperatorKind::Or : gpu::OperatorKind::Other;
  default:
    return gpu::OperatorKind::Other;
  }
}

gpu::ItemDescription GPUListItem::describe(const ASTContext &C) const {
  const QualType Ty = Private->getType();
  const QualType ElementTy = getElementType(C);
  const TypeInfoChars Element = C.getTypeInfoInChars(ElementTy);
  gpu::ItemDescription Item;
  Item.ElementSize = Element.Width.getQuantity();
  Item.Alignment = Element.Align.getAsAlign();
  if (!Ty->isConstantSizeType())
    Item.Length = std::nullopt;
  else if (const ConstantArrayType *Array = C.getAsConstantArrayType(Ty))
    Item.Length = C.getConstantArrayElementCount(Array);
  if (const QualType NumberTy = getSumNumberType(C); !NumberTy.isNull()) {
    const uint64_t NumberSize = C.getTypeSizeInChars(NumberTy).getQuantity();
    if (Item.Length)
      *Item.Length *= Item.ElementSize / NumberSize;
    Item.ElementSize = NumberSize;
    Item.Element = gpu::NumberKind::Floating;
    Item.Combiner = gpu::OperatorKind::Add;
    Item.Sum = gpu::SumForm::Numbers;
    return Item;
  }
  Item.Element = getNumberKind(ElementTy);
  Item.Combiner = getOperator(Operation, ElementTy->isBooleanType());
  const CXXRecordDecl *Class = ElementTy->getAsCXXRecordDecl();
  Item.MovesAsBytes = !Class || (Class->hasTrivialDestructor() &&
                                 !Class->hasNonTrivialCopyConstructor() &&
                                 !Class->hasNonTrivialMoveConstructor() &&
                                 Class->isTriviallyCopyConstructible());
  return Item;
}

const OMPDeclareReductionDecl *GPUListItem::getDeclared(const Expr *Operation) {
  const auto *Call = dyn_cast<CallExpr>(Operation);
  const auto *Callee =
      Call ? dyn_cast<OpaqueValueExpr>(Call->getCallee()) : nullptr;
  if (!Callee)
    return nullptr;
  return cast<OMPDeclareReductionDecl>(
      cast<DeclRefExpr>(Callee->getSourceExpr()->IgnoreImpCasts())->getDecl());
}

bool GPUListItem::initializerReadsOriginal() const {
  const OMPDeclareReductionDecl *Declared = getDeclared(Operation);
  return Declared && Declared->getInitializer() &&
         getVariable(Declared->getInitOrig())->isReferenced();
}

/// Nested constructs hide their own scans in captured statements.
static bool isOrHasExclusiveScan(const Stmt *S) {
  if (const auto *Scan = dyn_cast_or_null<OMPScanDirective>(S))
    return Scan->hasClausesOfKind<OMPExclusiveClause>();
  return S && !isa<Expr>(S) &&
         llvm::any_of(S->children(), isOrHasExclusiveScan);
}

bool CodeGen::hasExclusiveScan(const OMPExecutableDirective &S) {
  return isOrHasExclusiveScan(S.getRawStmt());
}

/// Emit a function with a pointer to an element for each of \p Operands, which
/// are Sema's variables of \p Item, and stand for those elements in \p Body.
static llvm::Function *
emitElementFunction(CodeGenModule &CGM, const GPUListItem &Item, StringRef Name,
                    ArrayRef<const Expr *> Operands,
                    llvm::function_ref<void(CodeGenFunction &)> Body) {
  ASTContext &C = CGM.getContext();
  const QualType ElementTy = Item.getElementType(C);
  const SourceLocation Loc =
      GPUListItem::getVariable(Item.Private)->getLocation();
  FunctionArgList Parameters;
  for (size_t Left = Operands.size(); Left; --Left)
    Parameters.push_back(ImplicitParamDecl::Create(C, /*DC=*/nullptr, Loc,
                                                   /*Id=*/nullptr, C.VoidPtrTy,
                                                   ImplicitParamKind::Other));
  const CGFunctionInfo &Info =
      CGM.getTypes().arrangeBuiltinFunctionDeclaration(C.VoidTy, Parameters);
  auto *Fn = llvm::Function::Create(CGM.getTypes().GetFunctionType(Info),
                                    llvm::GlobalValue::InternalLinkage, Name,
                                    &CGM.getModule());
  CGM.SetInternalFunctionAttributes(GlobalDecl(), Fn, Info);
  // A call would force the partial results out of their registers.
  if (!Fn->hasFnAttribute(llvm::Attribute::NoInline))
    Fn->addFnAttr(llvm::Attribute::AlwaysInline);

  CodeGenFunction CGF(CGM);
  CGF.StartFunction(GlobalDecl(), C.VoidTy, Fn, Info, Parameters, Loc, Loc);
  {
    CodeGenFunction::OMPPrivateScope Scope(CGF);
    for (auto [Operand, Pointer] : llvm::zip_equal(Operands, Fn->args()))
      Scope.addPrivate(GPUListItem::getVariable(Operand),
                       Address(&Pointer, CGF.ConvertTypeForMem(ElementTy),
                               C.getTypeAlignInChars(ElementTy)));
    Scope.Privatize();
    Body(CGF);
  }
  CGF.FinishFunction();
  return Fn;
}

llvm::Function *GPUListItem::emitInitializer(CodeGenModule &CGM) const {
  auto Body = [&](CodeGenFunction &CGF) {
    const Address Element = CGF.GetAddrOfLocalVar(getVariable(RHS));
    // Sema gives the private variable the initializer of one element.
    auto Default = [&](CodeGenFunction &CGF) {
      const Expr *Init = getVariable(Private)->getInit();
      if (Init && CGF.isTrivialInitializer(Init))
        CGF.EmitNullInitialization(Element, RHS->getType());
      else if (Init)
        CGF.EmitAnyExprToMem(Init, Element, Qualifiers(),
                             /*IsInitializer=*/true);
      return true;
    };
    ReductionCodeGen Generator(LHS, LHS, RHS, Operation);
    Generator.emitSharedOrigLValue(CGF, 0);
    Generator.emitInitialization(
        CGF, 0, Element, Generator.getSharedLValue(0).getAddress(), Default);
  };
  return emitElementFunction(CGM, *this, "__omp_initialize", {RHS, LHS}, Body);
}

llvm::Function *GPUListItem::emitCombiner(CodeGenModule &CGM) const {
  auto Body = [&](CodeGenFunction &CGF) {
    // Given the type of one element, this emits no loop.
    CGM.getOpenMPRuntime().emitSingleReductionCombiner(
        CGF, Operation, LHS, cast<DeclRefExpr>(LHS), cast<DeclRefExpr>(RHS));
  };
  return emitElementFunction(CGM, *this, "__omp_combine", {LHS, RHS}, Body);
}

llvm::Function *GPUListItem::emitDestructor(CodeGenModule &CGM) const {
  const QualType Ty = getElementType(CGM.getContext());
  if (!Ty.isDestructedType())
    return nullptr;
  auto Body = [&](CodeGenFunction &CGF) {
    CGF.emitDestroy(CGF.GetAddrOfLocalVar(getVariable(RHS)), Ty,
                    CGF.getDestroyer(Ty.isDestructedType()),
                    /*useEHCleanupForArray=*/false);
  };
  return emitElementFunction(CGM, *this, "__omp_destroy", RHS, Body);
}
