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
                     Size / ElementSize});
  }
  if (Items.empty())
    return nullptr;

  auto DebugLocation = ApplyDebugLocation::CreateDefaultArtificial(CGF, Loc);
  const uint64_t SlotSize = gpu::emitReduction(CGF.Builder, Items, Scope,
                                               CGF.getTarget().getGridValue());
  return SlotSize ? buildSlotRecord(C, SlotSize) : nullptr;
}
