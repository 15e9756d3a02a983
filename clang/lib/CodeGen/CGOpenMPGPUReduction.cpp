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
#include "CGOpenMPGPUStrategy.h"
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

llvm::Function *CodeGen::emitGPUCombiner(CodeGenModule &CGM,
                                         const GPUListItem &Item) {
  ASTContext &C = CGM.getContext();
  const QualType ElementTy = C.getBaseElementType(Item.Private->getType());
  const SourceLocation Loc = Item.getPrivateVariable().getLocation();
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
         llvm::zip_equal(std::array{Item.LHS, Item.RHS}, Fn->args()))
      Scope.addPrivate(getVariable(Operand),
                       Address(&Pointer, CGF.ConvertTypeForMem(ElementTy),
                               C.getTypeAlignInChars(ElementTy)));
    Scope.Privatize();
    // Given the type of one element, this emits no loop.
    CGM.getOpenMPRuntime().emitSingleReductionCombiner(
        CGF, Item.Operation, Item.LHS, cast<DeclRefExpr>(Item.LHS),
        cast<DeclRefExpr>(Item.RHS));
  }
  CGF.FinishFunction();
  return Fn;
}

static gpu::IntegerOperation classify(QualType Ty, const Expr *Operation) {
  using gpu::IntegerOperation;
  const std::optional<BinaryOperatorKind> Operator =
      getReductionOperator(Operation);
  if (!Operator || !Ty->isBuiltinType() || !Ty->isIntegerType())
    return IntegerOperation::None;
  const bool IsSigned = Ty->isSignedIntegerType();
  switch (*Operator) {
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

gpu::ReductionItem CodeGen::describeGPUItem(CodeGenModule &CGM,
                                            const GPUListItem &Item,
                                            llvm::Value *Original,
                                            llvm::Value *Private) {
  const ASTContext &C = CGM.getContext();
  const QualType Ty = Item.Private->getType();
  const QualType ElementTy = C.getBaseElementType(Ty);
  const TypeInfoChars Element = C.getTypeInfoInChars(ElementTy);
  const uint64_t ElementSize = Element.Width.getQuantity();
  const uint64_t Size = C.getTypeSizeInChars(Ty).getQuantity();
  return {Original,
          Private,
          emitGPUCombiner(CGM, Item),
          ElementSize,
          Element.Align.getAsAlign(),
          Size ? Size / ElementSize : 0,
          classify(ElementTy, Item.Operation)};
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
    if (!C.getTypeSizeInChars(Private->getType()).isZero())
      Items.push_back(describeGPUItem(
          CGF.CGM, {nullptr, Private, LHS, RHS, Operation, /*IsScan=*/false},
          GetAddress(LHS), GetAddress(RHS)));
  }
  // The host runtime knows a reduction's kernel by its slots, and sizes its
  // grid to suit.
  if (Items.empty())
    return Scope == gpu::ReductionScope::Region ? nullptr
                                                : buildSlotRecord(C, 1);

  auto DebugLocation = ApplyDebugLocation::CreateDefaultArtificial(CGF, Loc);
  const uint64_t SlotSize = gpu::emitReduction(CGF.Builder, Items, Scope,
                                               CGF.getTarget().getGridValue());
  return SlotSize ? buildSlotRecord(C, SlotSize) : nullptr;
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
  // Results may stay in the host's memory, which is no place for atomics.
  return llvm::any_of(getListItems<OMPReductionClause>(*Construct),
                      [&](const GPUListItem &Item) {
                        return getBaseVariable(Item.Reference) ==
                                   Variable->getCanonicalDecl() &&
                               Item.Private->getType()->isConstantSizeType();
                      });
}
