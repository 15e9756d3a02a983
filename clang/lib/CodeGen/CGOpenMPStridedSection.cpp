//===- CGOpenMPStridedSection.cpp - Sections with gaps --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CGOpenMPStridedSection.h"
#include "CodeGenFunction.h"

using namespace clang;
using namespace CodeGen;

/// The sections that \p E ends with, from the outermost dimension on. Sema
/// makes a section of any subscript that follows one.
static SmallVector<const ArraySectionExpr *, 4> getSections(const Expr *E) {
  SmallVector<const ArraySectionExpr *, 4> Sections;
  while (const auto *Section =
             dyn_cast<ArraySectionExpr>(E->IgnoreParenImpCasts())) {
    Sections.insert(Sections.begin(), Section);
    E = Section->getBase();
  }
  return Sections;
}

static bool isConstant(const ASTContext &C, const Expr *E, uint64_t Value) {
  const std::optional<llvm::APSInt> Constant = E->getIntegerConstantExpr(C);
  return Constant && Constant->getLimitedValue() == Value;
}

static bool isOneElement(const ASTContext &C, const ArraySectionExpr &S) {
  return S.getLength() ? isConstant(C, S.getLength(), 1)
                       : S.getColonLocFirst().isInvalid();
}

static bool isWhole(const ASTContext &C, const ArraySectionExpr &S) {
  if (S.getColonLocFirst().isInvalid() ||
      (S.getLowerBound() && !isConstant(C, S.getLowerBound(), 0)))
    return false;
  const ConstantArrayType *Array = C.getAsConstantArrayType(
      ArraySectionExpr::getBaseOriginalType(S.getBase()));
  return !S.getLength() ||
         (Array && isConstant(C, S.getLength(), Array->getZExtSize()));
}

bool CodeGen::isStridedSection(const ASTContext &C, const Expr *E) {
  bool HasRows = false;
  for (const ArraySectionExpr *S : getSections(E)) {
    if ((S->getStride() && !isConstant(C, S->getStride(), 1)) ||
        (HasRows && !isWhole(C, *S)))
      return true;
    HasRows |= !isOneElement(C, *S);
  }
  return false;
}

StridedSection CodeGen::emitStridedSection(CodeGenFunction &CGF,
                                           const Expr *E) {
  CGBuilderTy &B = CGF.Builder;
  const ASTContext &C = CGF.getContext();
  auto Emit = [&](const Expr *Number, uint64_t Default) -> llvm::Value * {
    return Number ? B.CreateIntCast(
                        CGF.EmitScalarExpr(Number), CGF.Int64Ty,
                        Number->getType()->hasSignedIntegerRepresentation())
                  : B.getInt64(Default);
  };
  auto SizeOf = [&](QualType Ty) {
    return B.CreateZExt(CGF.getTypeSize(Ty), CGF.Int64Ty);
  };

  // An offset, a count and a stride in bytes for each dimension.
  SmallVector<llvm::Value *, 12> Fields;
  llvm::Value *ElementBytes = nullptr;
  bool HasRows = false;
  for (const ArraySectionExpr *S : getSections(E)) {
    const QualType Ty = ArraySectionExpr::getBaseOriginalType(S->getBase());
    if (HasRows && Ty->isPointerType())
      CGF.CGM.Error(E->getExprLoc(),
                    "an array section of several pointers cannot be updated at "
                    "once; use an 'iterator' modifier");
    HasRows |= !isOneElement(C, *S);
    ElementBytes =
        SizeOf(Ty->isPointerType() ? Ty->getPointeeType()
                                   : C.getAsArrayType(Ty)->getElementType());
    llvm::Value *Stride = Emit(S->getStride(), 1);
    llvm::Value *Count = Emit(S->getLength(), 1);
    if (!S->getLength() && S->getColonLocFirst().isValid()) {
      llvm::Value *Rest = B.CreateSub(B.CreateUDiv(SizeOf(Ty), ElementBytes),
                                      Emit(S->getLowerBound(), 0));
      Count = B.CreateUDiv(
          B.CreateAdd(Rest, B.CreateSub(Stride, B.getInt64(1))), Stride);
    }
    Fields.append({B.getInt64(0), Count, B.CreateMul(Stride, ElementBytes)});
  }
  Fields.append({B.getInt64(0), B.getInt64(1), ElementBytes});

  const RawAddress Dimensions =
      CGF.CreateTempAlloca(llvm::ArrayType::get(CGF.Int64Ty, Fields.size()),
                           CharUnits::fromQuantity(8), "dims");
  for (auto [Index, Field] : llvm::enumerate(Fields))
    B.CreateStore(Field, B.CreateConstArrayGEP(Dimensions, Index));
  return {CGF.EmitOMPSharedLValue(E->IgnoreParenImpCasts()).emitRawPointer(CGF),
          Dimensions.getPointer(), static_cast<unsigned>(Fields.size() / 3)};
}

template <typename ClauseTy>
static bool hasStridedItem(const OMPExecutableDirective &S) {
  for (const ClauseTy *C : S.getClausesOfKind<ClauseTy>())
    for (const Expr *Item : C->varlists())
      if (isStridedSection(
              S.getInnermostCapturedStmt()->getCapturedDecl()->getASTContext(),
              Item))
        return true;
  return false;
}

bool CodeGen::hasStridedSection(const OMPExecutableDirective &S) {
  return hasStridedItem<OMPToClause>(S) || hasStridedItem<OMPFromClause>(S);
}
