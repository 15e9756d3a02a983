//===- CGOpenMPGPULoop.cpp - Reduction loops on GPUs ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CGOpenMPGPULoop.h"
#include "CGOpenMPRuntimeGPU.h"
#include "CodeGenFunction.h"
#include "clang/AST/OpenMPThreads.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Frontend/OpenMP/OMPGPUConstruct.h"
#include "llvm/Frontend/OpenMP/OMPGPULoop.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"

using namespace clang;
using namespace CodeGen;
using namespace llvm::omp;

bool CodeGen::isGPUInlineLoop(const CodeGenFunction &CGF,
                              const OMPExecutableDirective &S) {
  if (!CGF.CGM.getOpenMPRuntime().isGPU() ||
      S.hasClausesOfKind<OMPOrderedClause>())
    return false;
  const bool Reduces = S.hasClausesOfKind<OMPReductionClause>();
  if (isOpenMPTeamsDirective(S.getDirectiveKind()))
    return (Reduces || gpu::isParallelKernel(*CGF.CurFn)) &&
           isGPUTeamsParallelLoop(S);
  return Reduces && isOpenMPWorksharingDirective(S.getDirectiveKind());
}

static bool isSPMDKernel(const CodeGenFunction &CGF) {
  return static_cast<CGOpenMPRuntimeGPU &>(CGF.CGM.getOpenMPRuntime())
      .isSPMDKernel();
}

static gpu::ScheduleClause getSchedule(const OMPExecutableDirective &S) {
  const auto *Clause = S.getSingleClause<OMPScheduleClause>();
  switch (Clause ? Clause->getScheduleKind() : OMPC_SCHEDULE_unknown) {
  case OMPC_SCHEDULE_static:
    return gpu::ScheduleClause::Static;
  case OMPC_SCHEDULE_dynamic:
    return gpu::ScheduleClause::Dynamic;
  case OMPC_SCHEDULE_guided:
    return gpu::ScheduleClause::Guided;
  case OMPC_SCHEDULE_auto:
    return gpu::ScheduleClause::Auto;
  case OMPC_SCHEDULE_runtime:
    return gpu::ScheduleClause::Runtime;
  case OMPC_SCHEDULE_unknown:
    return gpu::ScheduleClause::Absent;
  }
  llvm_unreachable("unknown schedule");
}

/// Whether the parallel region of \p S may have fewer threads than the block.
static bool mayLeaveThreadsIdle(const OMPExecutableDirective &S) {
  // On a combined target construct, the host has sized the block by
  // `num_threads`, and an `if` without a modifier was true.
  const bool IsTarget = isOpenMPTargetExecutionDirective(S.getDirectiveKind());
  if (!IsTarget && S.hasClausesOfKind<OMPNumThreadsClause>())
    return true;
  return llvm::any_of(
      S.getClausesOfKind<OMPIfClause>(), [&](const OMPIfClause *C) {
        return C->getNameModifier() == OMPD_parallel ||
               (C->getNameModifier() == OMPD_unknown && !IsTarget);
      });
}

static bool hasCancel(const OMPExecutableDirective &S) {
  if (const auto *D = dyn_cast<OMPTeamsDistributeParallelForDirective>(&S))
    return D->hasCancel();
  const auto *D = dyn_cast<OMPTargetTeamsDistributeParallelForDirective>(&S);
  return D && D->hasCancel();
}

bool CodeGen::tryMakeGPUParallelKernel(CodeGenFunction &CGF,
                                       const OMPExecutableDirective &S) {
  if (!CGF.CGM.getOpenMPRuntime().isGPU() || !isGPUTeamsParallelLoop(S))
    return false;
  // Only the runtime's loops balance their load.
  const bool WantsBalance = !S.hasClausesOfKind<OMPReductionClause>() &&
                            llvm::is_contained({gpu::ScheduleClause::Dynamic,
                                                gpu::ScheduleClause::Guided,
                                                gpu::ScheduleClause::Runtime},
                                               getSchedule(S));
  gpu::KernelDescription Kernel;
  Kernel.HasSerialCode = !isSPMDKernel(CGF);
  Kernel.MayLeaveThreadsIdle = mayLeaveThreadsIdle(S);
  Kernel.RuntimeRunsLoop = hasCancel(S) || WantsBalance;
  const gpu::KernelPlan Plan = gpu::planKernel(Kernel);
  gpu::emitNote(CGF.Builder, Plan);
  return Plan.Kind == gpu::KernelKind::Parallel &&
         gpu::makeParallelKernel(*CGF.CurFn);
}

static llvm::Value *emitAsInt64(CodeGenFunction &CGF, const Expr *E) {
  return CGF.Builder.CreateIntCast(
      CGF.EmitScalarExpr(E), CGF.Int64Ty,
      E->getType()->hasSignedIntegerRepresentation());
}

static const Expr *getTeamChunk(const OMPExecutableDirective &S) {
  const auto *Clause = S.getSingleClause<OMPDistScheduleClause>();
  return Clause ? Clause->getChunkSize() : nullptr;
}

void CodeGen::emitGPUInlineLoopBounds(
    CodeGenFunction &CGF, const OMPExecutableDirective &S,
    SmallVectorImpl<llvm::Value *> &Arguments) {
  llvm::Value *Zero = CGF.CGM.getSize(CharUnits::Zero());
  const Expr *Chunk = getTeamChunk(S);
  Arguments.push_back(Zero);
  Arguments.push_back(
      Chunk ? CGF.Builder.CreateTrunc(emitAsInt64(CGF, Chunk), CGF.SizeTy)
            : Zero);
}

/// A label cannot be emitted twice, and a region to outline is not worth it.
static bool canEmitTwice(const Stmt *S) {
  return !S || (!isa<LabelStmt, AsmStmt, OMPExecutableDirective>(S) &&
                llvm::all_of(S->children(), canEmitTwice));
}

static void emitPlannedLoop(CodeGenFunction &CGF, const OMPLoopDirective &S,
                            llvm::Value *TripCount,
                            llvm::function_ref<void(llvm::Value *)> Body) {
  const CodeGenOptions &Options = CGF.CGM.getCodeGenOpts();
  gpu::LoopDescription Loop;
  Loop.Distribute = isOpenMPLoopBoundSharingDirective(S.getDirectiveKind());
  Loop.Schedule = getSchedule(S);
  Loop.HasDistSchedule = S.hasClausesOfKind<OMPDistScheduleClause>();
  Loop.Reduces = S.hasClausesOfKind<OMPReductionClause>();
  Loop.HasPlainBody = canEmitTwice(S.getRawStmt());
  Loop.OptimizeForSpeed = Options.OptimizationLevel && !Options.OptimizeSize;
  Loop.Kernel =
      isSPMDKernel(CGF) ? gpu::KernelKind::SPMD : gpu::KernelKind::Generic;
  Loop.IsAllOfKernel = Loop.Distribute && gpu::isParallelKernel(*CGF.CurFn);

  gpu::LoopValues Values;
  Values.TripCount = TripCount;
  const auto *Schedule = S.getSingleClause<OMPScheduleClause>();
  if (Schedule && Schedule->getChunkSize())
    Values.ThreadChunk = emitAsInt64(CGF, Schedule->getChunkSize());
  if (const Expr *Chunk = getTeamChunk(S))
    Values.TeamChunk = emitAsInt64(
        CGF, Loop.IsAllOfKernel ? Chunk : S.getPrevUpperBoundVariable());
  gpu::emitLoop(CGF.Builder, Loop, Values, Body);
}

void CodeGen::emitGPUIterations(CodeGenFunction &CGF, const OMPLoopDirective &S,
                                LValue IsLast, GPULoopEmitter Emit) {
  CGBuilderTy &B = CGF.Builder;
  const LValue Counter = CGF.EmitLValue(S.getIterationVariable());
  llvm::Type *CounterTy = CGF.ConvertType(Counter.getType());
  const bool IsSigned = Counter.getType()->hasSignedIntegerRepresentation();

  // A non-rectangular nest may pass its precondition and still be empty.
  llvm::Value *Last = emitAsInt64(CGF, S.getLastIteration());
  llvm::Value *TripCount = B.CreateBinaryIntrinsic(
      llvm::Intrinsic::smax, B.CreateAdd(Last, B.getInt64(1)), B.getInt64(0));

  auto Body = [&](llvm::Value *Index) {
    const CodeGenFunction::OMPLocalDeclMapRAII Declarations(CGF);
    CGF.EmitStoreOfScalar(B.CreateTrunc(Index, CounterTy, "", /*IsNUW=*/true,
                                        /*IsNSW=*/IsSigned),
                          Counter);
    CGF.EmitStoreOfScalar(B.CreateZExt(B.CreateICmpEQ(Index, Last),
                                       CGF.ConvertType(IsLast.getType())),
                          IsLast);
    CGF.EmitOMPLoopBody(S, CodeGenFunction::JumpDest());
    CGF.EnsureInsertPoint();
    CGF.EmitStopPoint(&S);
  };
  Emit(CGF, S, TripCount, Body);
}

void CodeGen::emitGPUInlineLoop(CodeGenFunction &CGF, const OMPLoopDirective &S,
                                LValue IsLast) {
  emitGPUIterations(CGF, S, IsLast, emitPlannedLoop);
}
