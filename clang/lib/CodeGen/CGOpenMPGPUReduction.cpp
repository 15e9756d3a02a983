//===- CGOpenMPGPUReduction.cpp - Reduction clauses on GPUs ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Describes the items of reduction clauses to the lowering in
// llvm/Frontend/OpenMP/OMPGPUReduction.h, with a combiner function for each.
//
//===----------------------------------------------------------------------===//

#include "CGOpenMPGPUReduction.h"
#include "CGDebugInfo.h"
#include "CGOpenMPRuntime.h"
#include "CodeGenFunction.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;
using namespace CodeGen;
namespace gpu = llvm::omp::gpu;

static const VarDecl *getVariable(const Expr *Reference) {
  return cast<VarDecl>(cast<DeclRefExpr>(Reference)->getDecl());
}

/// Emit `void (T *Out, T *In)`, which evaluates \p Operation on one element.
static llvm::Function *emitCombiner(CodeGenModule &CGM, SourceLocation Loc,
                                    QualType ElementTy, const Expr *LHS,
                                    const Expr *RHS, const Expr *Operation) {
  ASTContext &C = CGM.getContext();
  ImplicitParamDecl Out(C, /*DC=*/nullptr, Loc, /*Id=*/nullptr, C.VoidPtrTy,
                        ImplicitParamKind::Other);
  ImplicitParamDecl In(C, /*DC=*/nullptr, Loc, /*Id=*/nullptr, C.VoidPtrTy,
                       ImplicitParamKind::Other);
  FunctionArgList Parameters;
  Parameters.append({&Out, &In});
  const CGFunctionInfo &Info =
      CGM.getTypes().arrangeBuiltinFunctionDeclaration(C.VoidTy, Parameters);
  auto *Fn = llvm::Function::Create(CGM.getTypes().GetFunctionType(Info),
                                    llvm::GlobalValue::InternalLinkage,
                                    "__omp_combine", &CGM.getModule());
  CGM.SetInternalFunctionAttributes(GlobalDecl(), Fn, Info);
  // A call would force the partial results out of their registers.
  if (!Fn->hasFnAttribute(llvm::Attribute::NoInline))
    Fn->addFnAttr(llvm::Attribute::AlwaysInline);

  CodeGenFunction CGF(CGM);
  CGF.StartFunction(GlobalDecl(), C.VoidTy, Fn, Info, Parameters, Loc, Loc);
  {
    CodeGenFunction::OMPPrivateScope Scope(CGF);
    for (auto [Operand, Pointer] :
         llvm::zip_equal(std::array{LHS, RHS}, Fn->args()))
      Scope.addPrivate(getVariable(Operand),
                       Address(&Pointer, CGF.ConvertTypeForMem(ElementTy),
                               C.getTypeAlignInChars(ElementTy)));
    Scope.Privatize();
    // Given the type of one element, this emits no loop.
    CGM.getOpenMPRuntime().emitSingleReductionCombiner(
        CGF, Operation, LHS, cast<DeclRefExpr>(LHS), cast<DeclRefExpr>(RHS));
  }
  CGF.FinishFunction();
  return Fn;
}

/// Sema writes a built-in operator as `L = L op R`, and `min` and `max` as
/// `L = L op R ? L : R`. A declared reduction is a call.
static gpu::IntegerOperation classify(QualType Ty, const Expr *Operation) {
  using gpu::IntegerOperation;
  const auto *Assignment =
      dyn_cast<BinaryOperator>(Operation->IgnoreImplicit());
  if (!Assignment || !Ty->isBuiltinType() || !Ty->isIntegerType())
    return IntegerOperation::None;
  const Expr *Value = Assignment->getRHS()->IgnoreParenImpCasts();
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Value))
    Value = Choice->getCond()->IgnoreParenImpCasts();
  const auto *Operator = dyn_cast<BinaryOperator>(Value);
  if (!Operator)
    return IntegerOperation::None;
  const bool IsSigned = Ty->isSignedIntegerType();
  switch (Operator->getOpcode()) {
  case BO_Add:
    return IntegerOperation::Add;
  case BO_LT:
    return IsSigned ? IntegerOperation::SMin : IntegerOperation::UMin;
  case BO_GT:
    return IsSigned ? IntegerOperation::SMax : IntegerOperation::UMax;
  case BO_And:
    return IntegerOperation::And;
  case BO_Or:
    return IntegerOperation::Or;
  case BO_Xor:
    return IntegerOperation::Xor;
  default:
    return IntegerOperation::None;
  }
}

static bool checkItem(CodeGenModule &CGM, const Expr *Private) {
  ASTContext &C = CGM.getContext();
  const QualType Ty = Private->getType();
  const SourceLocation Loc = getVariable(Private)->getLocation();
  if (!Ty->isConstantSizeType()) {
    CGM.Error(Loc, "a reduction on a GPU needs an array length that is known "
                   "at compile time");
    return false;
  }
  const uint64_t Size =
      C.getTypeSizeInChars(C.getBaseElementType(Ty)).getQuantity();
  if (Size > gpu::MaxReductionElementSize) {
    CGM.Error(Loc, ("a reduction on a GPU takes elements of up to " +
                    Twine(gpu::MaxReductionElementSize) + " bytes, not " +
                    Twine(Size))
                       .str());
    return false;
  }
  return true;
}

static const RecordDecl *buildSlotRecord(ASTContext &C, uint64_t Size) {
  RecordDecl *Record = C.buildImplicitRecord("_openmp_reduction_slot");
  Record->startDefinition();
  const QualType Bytes =
      C.getConstantArrayType(C.CharTy, llvm::APInt(64, Size), nullptr,
                             ArraySizeModifier::Normal, /*IndexTypeQuals=*/0);
  auto *Field =
      FieldDecl::Create(C, Record, SourceLocation(), SourceLocation(),
                        /*Id=*/nullptr, Bytes, /*TInfo=*/nullptr,
                        /*BW=*/nullptr, /*Mutable=*/false, ICIS_NoInit);
  Field->setAccess(AS_public);
  Record->addDecl(Field);
  Record->completeDefinition();
  return Record;
}

const RecordDecl *CodeGen::emitGPUReduction(
    CodeGenFunction &CGF, SourceLocation Loc, ArrayRef<const Expr *> Privates,
    ArrayRef<const Expr *> LHSExprs, ArrayRef<const Expr *> RHSExprs,
    ArrayRef<const Expr *> ReductionOps, gpu::ReductionScope Scope) {
  ASTContext &C = CGF.getContext();
  auto GetAddress = [&](const Expr *Reference) {
    return CGF.GetAddrOfLocalVar(getVariable(Reference)).emitRawPointer(CGF);
  };

  SmallVector<gpu::ReductionItem> Items;
  for (auto [Private, LHS, RHS, Operation] :
       llvm::zip_equal(Privates, LHSExprs, RHSExprs, ReductionOps)) {
    if (!checkItem(CGF.CGM, Private))
      continue;
    const uint64_t Size =
        C.getTypeSizeInChars(Private->getType()).getQuantity();
    if (!Size)
      continue;
    const QualType ElementTy = C.getBaseElementType(Private->getType());
    const TypeInfoChars Element = C.getTypeInfoInChars(ElementTy);
    const uint64_t ElementSize = Element.Width.getQuantity();
    Items.push_back({GetAddress(LHS), GetAddress(RHS),
                     emitCombiner(CGF.CGM, Loc, ElementTy, LHS, RHS, Operation),
                     ElementSize, Element.Align.getAsAlign(),
                     Size / ElementSize, classify(ElementTy, Operation)});
  }
  if (Items.empty())
    return nullptr;

  auto DebugLocation = ApplyDebugLocation::CreateDefaultArtificial(CGF, Loc);
  const uint64_t SlotSize = gpu::emitReduction(CGF.Builder, Items, Scope,
                                               CGF.getTarget().getGridValue());
  return SlotSize ? buildSlotRecord(C, SlotSize) : nullptr;
}

/// The variable of the list item `v`, `v[i]` or `v[i:n]`, if it has one.
static const Decl *getBaseVariable(const Expr *Item) {
  Item = Item->IgnoreParenImpCasts();
  if (const auto *Section = dyn_cast<ArraySectionExpr>(Item))
    return getBaseVariable(Section->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Item))
    return getBaseVariable(Element->getBase());
  const auto *Reference = dyn_cast<DeclRefExpr>(Item);
  return Reference ? Reference->getDecl()->getCanonicalDecl() : nullptr;
}

bool CodeGen::isGPUReductionResult(CodeGenModule &CGM,
                                   const OMPExecutableDirective &S,
                                   const ValueDecl *Variable) {
  if (llvm::none_of(
          CGM.getLangOpts().OMPTargetTriples,
          [](const llvm::Triple &T) { return T.isNVPTX() || T.isAMDGCN(); }))
    return false;
  const OMPExecutableDirective *Construct = &S;
  if (S.getDirectiveKind() == llvm::omp::OMPD_target)
    Construct = dyn_cast_or_null<OMPExecutableDirective>(
        CGOpenMPRuntime::getSingleCompoundChild(
            CGM.getContext(), S.getInnermostCapturedStmt()->getCapturedStmt()));
  if (!Construct)
    return false;
  for (const auto *Clause : Construct->getClausesOfKind<OMPReductionClause>())
    for (const Expr *Item : Clause->varlists())
      if (getBaseVariable(Item) == Variable->getCanonicalDecl())
        return true;
  return false;
}
