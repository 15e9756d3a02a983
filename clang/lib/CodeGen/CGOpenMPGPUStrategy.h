//===- CGOpenMPGPUStrategy.h - How a GPU reduces a list item ----*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUSTRATEGY_H
#define LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUSTRATEGY_H

#include "CGOpenMPGPUUpdates.h"
#include "clang/AST/OpenMPClause.h"
#include "llvm/IR/Instructions.h"

namespace clang::CodeGen {
class CodeGenModule;

/// What Sema has built for one item of a clause.
struct GPUListItem {
  const Expr *Reference;
  const Expr *Private;
  const Expr *LHS;
  const Expr *RHS;
  const Expr *Operation;
  bool IsScan;

  const VarDecl &getPrivateVariable() const {
    return *cast<VarDecl>(cast<DeclRefExpr>(Private)->getDecl());
  }
};

/// The items of the clauses of type \p ClauseTy on \p S.
template <typename ClauseTy, typename DirectiveTy>
SmallVector<GPUListItem> getListItems(const DirectiveTy &S) {
  SmallVector<GPUListItem> Items;
  for (const ClauseTy *C : S.template getClausesOfKind<ClauseTy>()) {
    bool IsScan = false;
    if constexpr (std::is_same_v<ClauseTy, OMPReductionClause>)
      IsScan = C->getModifier() == OMPC_REDUCTION_inscan;
    for (auto [Reference, Private, LHS, RHS, Operation] :
         llvm::zip_equal(C->varlists(), C->privates(), C->lhs_exprs(),
                         C->rhs_exprs(), C->reduction_ops()))
      Items.push_back({Reference, Private, LHS, RHS, Operation, IsScan});
  }
  return Items;
}

struct GPUStrategy {
  enum KindTy {
    /// A copy in each thread's registers or stack: OMPGPUReduction.h.
    Own,
    /// The two of OMPGPUArrays.h.
    Bins,
    Copies,
  } Kind;
  /// For Bins.
  llvm::AtomicRMWInst::BinOp Operation = llvm::AtomicRMWInst::BAD_BINOP;
  SmallVector<ElementUpdate, 2> Updates = {};
  /// For Copies: why not one of the others.
  std::string Reason = {};
};

/// Every level of a combined construct, and a nested construct that repeats the
/// reduction, gets the same answer.
GPUStrategy chooseGPUStrategy(CodeGenModule &CGM,
                              const OMPExecutableDirective &S,
                              const GPUListItem &Item);

/// Why one thread must run the scan of \p S, or null if its team can.
const char *getSerialScanReason(const ASTContext &C,
                                const OMPExecutableDirective &S);

/// Under -Rpass=openmp-opt, say what \p Item gets. \p IsShared is whether its
/// bins are in shared memory, if they fit.
void remarkOnStrategy(CodeGenModule &CGM, const OMPExecutableDirective &S,
                      const GPUListItem &Item, const GPUStrategy &Strategy,
                      bool IsShared);

} // namespace clang::CodeGen

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUSTRATEGY_H
