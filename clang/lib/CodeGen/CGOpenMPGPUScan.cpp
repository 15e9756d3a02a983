//===- CGOpenMPGPUScan.cpp - Worksharing loops with a scan ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CGOpenMPGPUScan.h"
#include "CGOpenMPGPUItems.h"
#include "CGOpenMPGPULoop.h"
#include "CGOpenMPRuntime.h"
#include "CodeGenFunction.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Frontend/OpenMP/OMPGPUScan.h"

using namespace clang;
using namespace CodeGen;
namespace gpu = llvm::omp::gpu;

bool CodeGen::isGPUScanLoop(const CodeGenFunction &CGF,
                            const OMPExecutableDirective &S) {
  return CGF.CGM.getOpenMPRuntime().isGPU() &&
         isOpenMPWorksharingDirective(S.getDirectiveKind()) &&
         llvm::any_of(S.getClausesOfKind<OMPReductionClause>(),
                      [](const OMPReductionClause *C) {
                        return C->getModifier() == OMPC_REDUCTION_inscan;
                      });
}

bool CodeGen::isGPUSerialScanLoop(const CodeGenFunction &CGF,
                                  const OMPExecutableDirective &S) {
  SmallVector<gpu::ItemDescription> Items;
  for (const GPUListItem &Item : getListItems<OMPReductionClause>(S))
    Items.push_back(Item.describe(CGF.getContext()));
  return isGPUScanLoop(CGF, S) && gpu::getSerialScanReason(Items);
}

/// \p Body emits one phase of one iteration.
static void emitPhases(CodeGenFunction &CGF, const OMPLoopDirective &S,
                       llvm::Value *TripCount,
                       llvm::function_ref<void(llvm::Value *)> Body) {
  const bool IsSerial = isGPUSerialScanLoop(CGF, S);
  SmallVector<const Expr *> Buffers;
  for (const auto *C : S.getClausesOfKind<OMPReductionClause>())
    llvm::append_range(Buffers, C->copy_array_temps());

  CodeGenFunction::OMPPrivateScope Scope(CGF);
  SmallVector<gpu::ReductionItem> Items;
  const SmallVector<GPUListItem> List = getListItems<OMPReductionClause>(S);
  for (auto [Item, Buffer] : llvm::zip_equal(List, Buffers)) {
    Address Value = CGF.EmitOMPSharedLValue(Item.Reference).getAddress();
    if (!IsSerial) {
      llvm::Value *Original = Value.emitRawPointer(CGF);
      Value = CGF.CreateMemTemp(Item.Private->getType(), "omp.scan.own");
      Items.push_back({Item.describe(CGF.getContext()), Original,
                       Value.emitRawPointer(CGF), Item.emitCombiner(CGF.CGM)});
    }
    Scope.addPrivate(
        cast<VarDecl>(cast<DeclRefExpr>(Buffer)->getDecl()),
        Value.withElementType(CGF.ConvertTypeForMem(Buffer->getType())));
  }
  Scope.Privatize();

  const CodeGenFunction::ParentLoopDirectiveForScanRegion Region(CGF, S);
  auto EmitPhase = [&](bool IsInput) {
    return [&, IsInput](llvm::Value *Iteration) {
      CGF.OMPFirstScanLoop = IsInput;
      Body(Iteration);
    };
  };
  const auto Input = EmitPhase(true);
  const auto Use = EmitPhase(false);
  const gpu::ScanLoop Loop = {TripCount, hasExclusiveScan(S), Input, Use};
  if (IsSerial)
    gpu::emitSerialScan(CGF.Builder, Loop);
  else
    gpu::emitScan(CGF.Builder, Loop, Items);
}

void CodeGen::emitGPUScanLoop(CodeGenFunction &CGF, const OMPLoopDirective &S,
                              LValue IsLast) {
  emitGPUIterations(CGF, S, IsLast, emitPhases);
}
