//===- CGOpenMPGPULoop.cpp - Reduction loops on GPUs ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CGOpenMPGPULoop.h"
#include "CGOpenMPGPUScan.h"
#include "CGOpenMPRuntime.h"
#include "CodeGenFunction.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/Frontend/OpenMP/OMPGPULoop.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"

using namespace clang;
using namespace CodeGen;
using namespace llvm::omp;

/// The iterations that a thread takes at once.
static constexpr unsigned BatchSize = 4;

static bool mayHaveParallelism(const Stmt *S) {
  return S && (isa<CallExpr, CXXConstructExpr, OMPExecutableDirective>(S) ||
               llvm::any_of(S->children(), mayHaveParallelism));
}

bool CodeGen::isGPUParallelTeamsLoop(const OMPExecutableDirective &S) {
  return isa<OMPTeamsGenericLoopDirective>(S) &&
         !mayHaveParallelism(S.getInnermostCapturedStmt()->getCapturedStmt());
}

bool CodeGen::isGPUReductionLoop(const CodeGenFunction &CGF,
                                 const OMPExecutableDirective &S) {
  if (!CGF.CGM.getOpenMPRuntime().isGPU() ||
      !S.hasClausesOfKind<OMPReductionClause>() ||
      S.hasClausesOfKind<OMPOrderedClause>())
    return false;
  if (const auto *Loop = dyn_cast<OMPTargetTeamsGenericLoopDirective>(&S))
    return Loop->canBeParallelFor();
  if (isa<OMPTeamsGenericLoopDirective>(S))
    return isGPUParallelTeamsLoop(S);
  return isOpenMPWorksharingDirective(S.getDirectiveKind());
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
  return isGPUReductionLoop(CGF, S) && !mayLeaveThreadsIdle(S) &&
         !hasCancel(S) && gpu::makeParallelKernel(*CGF.CurFn);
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

void CodeGen::emitGPUReductionLoopBounds(
    CodeGenFunction &CGF, const OMPExecutableDirective &S,
    SmallVectorImpl<llvm::Value *> &Arguments) {
  llvm::Value *Zero = CGF.CGM.getSize(CharUnits::Zero());
  const Expr *Chunk = getTeamChunk(S);
  Arguments.push_back(Zero);
  Arguments.push_back(
      Chunk ? CGF.Builder.CreateTrunc(emitAsInt64(CGF, Chunk), CGF.SizeTy)
            : Zero);
}

static llvm::Value *emitRunTimeChunk(CodeGenFunction &CGF) {
  ASTContext &C = CGF.getContext();
  const RawAddress Kind = CGF.CreateMemTemp(C.IntTy, "omp.schedule.kind");
  const RawAddress Chunk = CGF.CreateMemTemp(C.IntTy, "omp.schedule.chunk");
  CGF.EmitRuntimeCall(
      CGF.CGM.getOpenMPRuntime().getOMPBuilder().getOrCreateRuntimeFunction(
          CGF.CGM.getModule(), OMPRTL_omp_get_schedule),
      {Kind.getPointer(), Chunk.getPointer()});
  return CGF.Builder.CreateSExt(CGF.Builder.CreateLoad(Chunk), CGF.Int64Ty);
}

/// The chunks of `dynamic` and `guided` schedules are dealt in turn too. That
/// is an outcome that they allow, and it keeps the result the same on every
/// run.
static llvm::Value *emitThreadChunk(CodeGenFunction &CGF,
                                    const OMPLoopDirective &S) {
  const auto *Clause = S.getSingleClause<OMPScheduleClause>();
  if (!Clause)
    return CGF.Builder.getInt64(1);
  if (const Expr *Chunk = Clause->getChunkSize())
    return emitAsInt64(CGF, Chunk);
  if (Clause->getScheduleKind() == OMPC_SCHEDULE_static)
    return nullptr;
  if (Clause->getScheduleKind() == OMPC_SCHEDULE_runtime)
    return emitRunTimeChunk(CGF);
  return CGF.Builder.getInt64(1);
}

/// A label cannot be emitted twice, and a region to outline is not worth it.
static bool canEmitTwice(const Stmt *S) {
  return !S || (!isa<LabelStmt, AsmStmt, OMPExecutableDirective>(S) &&
                llvm::all_of(S->children(), canEmitTwice));
}

static bool namesThreadOfIteration(const OMPLoopDirective &S) {
  const auto *Clause = S.getSingleClause<OMPScheduleClause>();
  return Clause && Clause->getScheduleKind() != OMPC_SCHEDULE_auto;
}

static gpu::LoopSchedule emitSchedule(CodeGenFunction &CGF,
                                      const OMPLoopDirective &S) {
  gpu::LoopSchedule Schedule;
  const CodeGenOptions &Options = CGF.CGM.getCodeGenOpts();
  if (Options.OptimizationLevel && !Options.OptimizeSize &&
      canEmitTwice(S.getInnermostCapturedStmt()->getCapturedStmt()))
    Schedule.Batch = BatchSize;
  Schedule.ThreadChunk = emitThreadChunk(CGF, S);
  Schedule.Distribute = isOpenMPLoopBoundSharingDirective(S.getDirectiveKind());
  if (!Schedule.Distribute)
    return Schedule;

  const bool IsWholeKernel = gpu::isParallelKernel(*CGF.CurFn);
  if (const Expr *Chunk = getTeamChunk(S)) {
    Schedule.TeamChunk =
        emitAsInt64(CGF, IsWholeKernel ? Chunk : S.getPrevUpperBoundVariable());
  } else if (S.hasClausesOfKind<OMPDistScheduleClause>()) {
    return Schedule;
  } else if (IsWholeKernel) {
    Schedule.GridStride = Schedule.ThreadChunk == CGF.Builder.getInt64(1);
    if (Schedule.Batch > 1 && !namesThreadOfIteration(S))
      Schedule.TileLanes = CGF.getTarget().getGridValue().GV_Warp_Size;
  } else {
    // Programs rely on a team getting the same iterations of every loop in a
    // teams region, so keep to the default of loops without a reduction.
    OpenMPDistScheduleClauseKind Kind = OMPC_DIST_SCHEDULE_unknown;
    llvm::Value *Default = nullptr;
    CGF.CGM.getOpenMPRuntime().getDefaultDistScheduleAndChunk(CGF, S, Kind,
                                                              Default);
    if (Default)
      Schedule.TeamChunk = CGF.Builder.CreateZExt(Default, CGF.Int64Ty);
  }
  return Schedule;
}

void CodeGen::emitGPUReductionLoop(CodeGenFunction &CGF,
                                   const OMPLoopDirective &S, LValue IsLast) {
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
  if (isGPUScanLoop(CGF, S))
    emitGPUScanLoop(CGF, S, TripCount, Body);
  else
    gpu::emitLoop(B, TripCount, emitSchedule(CGF, S), Body);
}
