//===- CGOpenMPGPUStrategy.cpp - How a GPU reduces a list item ------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CGOpenMPGPUStrategy.h"
#include "CodeGenModule.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Frontend/OpenMP/OMPGPUArrays.h"
#include "llvm/Frontend/OpenMP/OMPGPUScan.h"

using namespace clang;
using namespace CodeGen;
using llvm::AtomicRMWInst;
namespace gpu = llvm::omp::gpu;

static std::optional<uint64_t> getSize(const ASTContext &C,
                                       const GPUListItem &Item) {
  const QualType Ty = Item.Private->getType();
  if (!Ty->isConstantSizeType())
    return std::nullopt;
  return C.getTypeSizeInChars(Ty).getQuantity();
}

/// Whether an element is still itself after its bytes have moved.
static bool movesAsBytes(const GPUListItem &Item) {
  const CXXRecordDecl *Class =
      Item.Private->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return !Class || (Class->hasTrivialDestructor() &&
                    !Class->hasNonTrivialCopyConstructor() &&
                    !Class->hasNonTrivialMoveConstructor() &&
                    Class->isTriviallyCopyConstructible());
}

static AtomicRMWInst::BinOp getAtomic(const ASTContext &C, QualType Ty,
                                      BinaryOperatorKind Operator) {
  if (!Ty->isBuiltinType() || C.getTypeSize(Ty) > 64 ||
      Ty.isVolatileQualified())
    return AtomicRMWInst::BAD_BINOP;
  const bool IsBool = Ty->isBooleanType();
  auto Pick = [&](auto Floating, auto Signed, auto Unsigned) {
    if (Ty->isRealFloatingType())
      return Floating;
    return Ty->isSignedIntegerType() ? Signed : Unsigned;
  };
  switch (Operator) {
  case BO_Add:
    return IsBool ? AtomicRMWInst::BAD_BINOP
                  : Pick(AtomicRMWInst::FAdd, AtomicRMWInst::Add,
                         AtomicRMWInst::Add);
  case BO_LT:
    return Pick(AtomicRMWInst::FMin, AtomicRMWInst::Min, AtomicRMWInst::UMin);
  case BO_GT:
    return Pick(AtomicRMWInst::FMax, AtomicRMWInst::Max, AtomicRMWInst::UMax);
  case BO_And:
    return AtomicRMWInst::And;
  case BO_Or:
    return AtomicRMWInst::Or;
  case BO_Xor:
    return AtomicRMWInst::Xor;
  case BO_LAnd:
    return IsBool ? AtomicRMWInst::And : AtomicRMWInst::BAD_BINOP;
  case BO_LOr:
    return IsBool ? AtomicRMWInst::Or : AtomicRMWInst::BAD_BINOP;
  default:
    return AtomicRMWInst::BAD_BINOP;
  }
}

GPUStrategy CodeGen::chooseGPUStrategy(CodeGenModule &CGM,
                                       const OMPExecutableDirective &S,
                                       const GPUListItem &Item) {
  const ASTContext &C = CGM.getContext();
  const std::optional<uint64_t> Size = getSize(C, Item);
  const bool FitsStack = Size && *Size <= gpu::MaxReductionItemSize;
  GPUStrategy Copies = {GPUStrategy::Copies};
  // A scan's private copies last for one iteration, and stay where they are.
  if (Item.IsScan)
    return FitsStack ? GPUStrategy{GPUStrategy::Own} : Copies;
  if (!movesAsBytes(Item)) {
    Copies.Reason = "its class cannot be copied as bytes";
    return Copies;
  }
  if (Size && *Size <= gpu::MaxSmallRecordSize)
    return {GPUStrategy::Own};

  const QualType ElementTy = C.getBaseElementType(Item.Private->getType());
  const std::optional<BinaryOperatorKind> Operator =
      getReductionOperator(Item.Operation);
  const AtomicRMWInst::BinOp Atomic =
      Operator ? getAtomic(C, ElementTy, *Operator) : AtomicRMWInst::BAD_BINOP;
  if (Atomic == AtomicRMWInst::BAD_BINOP) {
    Copies.Reason = "its operator and type have no atomic instruction";
  } else {
    ItemUses Uses = findUses(C, S, Item.Reference, ElementTy, *Operator);
    if (Uses.Other.isInvalid())
      return {GPUStrategy::Bins, Atomic, std::move(Uses.Updates)};
    const unsigned Line =
        C.getSourceManager().getPresumedLineNumber(Uses.Other);
    Copies.Reason =
        ("line " + Twine(Line) + " does more with it than update an element")
            .str();
  }
  if (FitsStack)
    Copies.Kind = GPUStrategy::Own;
  return Copies;
}

const char *CodeGen::getSerialScanReason(const ASTContext &C,
                                         const OMPExecutableDirective &S) {
  uint64_t Total = 0;
  for (const GPUListItem &Item : getListItems<OMPReductionClause>(S)) {
    const std::optional<uint64_t> Size = getSize(C, Item);
    if (!Size)
      return "the length of an item is not a constant";
    if (!movesAsBytes(Item))
      return "the class of an item cannot be copied as bytes";
    Total += *Size;
  }
  return Total > gpu::MaxScanSize ? "the items are too large" : nullptr;
}

static std::string describe(const ASTContext &C,
                            const OMPExecutableDirective &S,
                            const GPUListItem &Item,
                            const GPUStrategy &Strategy, bool IsShared) {
  if (Item.IsScan) {
    const char *Reason = isa<OMPSimdDirective>(S) ? "it is on a simd construct"
                                                  : getSerialScanReason(C, S);
    return Reason ? std::string("is a scan by one thread, which is slow: ") +
                        Reason
                  : "is a scan by the whole team";
  }
  switch (Strategy.Kind) {
  case GPUStrategy::Own:
    if (Strategy.Reason.empty())
      return "uses registers";
    return "uses a copy on each thread's stack, which is slow: " +
           Strategy.Reason;
  case GPUStrategy::Bins:
    if (!IsShared)
      return "uses atomics on the original";
    if (getSize(C, Item))
      return "uses atomics in shared memory";
    return ("uses atomics in shared memory up to " +
            Twine(gpu::MaxSharedBinBytes / 2) +
            " bytes, and beyond that on the original")
        .str();
  case GPUStrategy::Copies:
    return "uses a copy for each thread in global memory, which is slow: " +
           Strategy.Reason;
  }
  llvm_unreachable("unknown strategy");
}

void CodeGen::remarkOnStrategy(CodeGenModule &CGM,
                               const OMPExecutableDirective &S,
                               const GPUListItem &Item,
                               const GPUStrategy &Strategy, bool IsShared) {
  if (!CGM.getCodeGenOpts().OptimizationRemark.patternMatches("openmp-opt"))
    return;
  const VarDecl &Variable = Item.getPrivateVariable();
  CGM.getDiags().Report(Variable.getLocation(),
                        diag::remark_fe_backend_optimization_remark)
      << AddFlagValue("openmp-opt")
      << ("Reduction of '" + Variable.getName() + "' " +
          describe(CGM.getContext(), S, Item, Strategy, IsShared) + ".")
             .str();
}
