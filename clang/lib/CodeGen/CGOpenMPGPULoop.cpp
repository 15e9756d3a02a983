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
#include "llvm/Frontend/OpenMP/OMPControlFlow.h"
#include "llvm/Frontend/OpenMP/OMPGPULoop.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"

using namespace clang;
using namespace CodeGen;
using namespace llvm::omp;

static CGOpenMPRuntimeGPU *getRuntime(const CodeGenFunction &CGF) {
  CGOpenMPRuntime &Runtime = CGF.CGM.getOpenMPRuntime();
  return Runtime.isGPU() ? static_cast<CGOpenMPRuntimeGPU *>(&Runtime)
                         : nullptr;
}

static bool isSPMDKernel(const CodeGenFunction &CGF) {
  return getRuntime(CGF)->isSPMDKernel();
}

static bool isOptimized(const CodeGenFunction &CGF) {
  return CGF.CGM.getCodeGenOpts().OptimizationLevel;
}

template <typename... Directives>
static bool hasCancelAs(const OMPExecutableDirective &S) {
  return ((isa<Directives>(S) && cast<Directives>(S).hasCancel()) || ...);
}

static bool hasCancel(const OMPExecutableDirective &S) {
  return hasCancelAs<
      OMPForDirective, OMPParallelForDirective, OMPTargetParallelForDirective,
      OMPDistributeParallelForDirective, OMPTeamsDistributeParallelForDirective,
      OMPTargetTeamsDistributeParallelForDirective>(S);
}

bool CodeGen::isGPUInlineLoop(const CodeGenFunction &CGF,
                              const OMPExecutableDirective &S) {
  if (!getRuntime(CGF) || S.hasClausesOfKind<OMPOrderedClause>())
    return false;
  const bool Gains = S.hasClausesOfKind<OMPReductionClause>() ||
                     (isOptimized(CGF) && !hasCancel(S));
  if (isOpenMPTeamsDirective(S.getDirectiveKind()))
    return (Gains || gpu::isParallelKernel(*CGF.CurFn)) &&
           isGPUTeamsParallelLoop(S);
  return Gains && isOpenMPWorksharingDirective(S.getDirectiveKind());
}

bool CodeGen::hasGPUKernelLoop(const CodeGenFunction &CGF) {
  return getRuntime(CGF) && getRuntime(CGF)->KernelLoop;
}

bool CodeGen::isGPUKernelLoop(const CodeGenFunction &CGF,
                              const OMPExecutableDirective &S) {
  return getRuntime(CGF) && getRuntime(CGF)->KernelLoop == &S;
}

/// Whether threads share the iterations of \p S, apart from teams.
static bool isWorksharing(const OMPExecutableDirective &S) {
  return isOpenMPTeamsDirective(S.getDirectiveKind())
             ? isGPUTeamsParallelLoop(S)
             : isOpenMPWorksharingDirective(S.getDirectiveKind());
}

bool CodeGen::isGPUInlineDistribute(const CodeGenFunction &CGF,
                                    const OMPExecutableDirective &S) {
  return isGPUKernelLoop(CGF, S) || (getRuntime(CGF) && isOptimized(CGF) &&
                                     !isSPMDKernel(CGF) && !isWorksharing(S));
}

bool CodeGen::forcesVectorization(const CodeGenFunction &CGF) {
  // A GPU's thread is one lane, and the host's copy of its code is a fallback.
  // The functions that are outlined from a target region have its name first.
  return !isOptimized(CGF) || !isOMPForGPU(CGF.getContext()) ||
         !(getRuntime(CGF) ||
           CGF.CurFn->getName().starts_with("__omp_offloading_"));
}

/// Call \p Function, which takes a location and a thread, if \p Condition
/// holds.
static void callOnHostIf(CodeGenFunction &CGF, llvm::Value *Condition,
                         RuntimeFunction Function) {
  llvm::OpenMPIRBuilder &Builder = CGF.CGM.getOpenMPRuntime().getOMPBuilder();
  uint32_t Size = 0;
  llvm::Constant *Text = Builder.getOrCreateDefaultSrcLocStr(Size);
  llvm::Value *Location = Builder.getOrCreateIdent(Text, Size);
  auto Call = [&](RuntimeFunction Callee, ArrayRef<llvm::Value *> Arguments) {
    return CGF.EmitRuntimeCall(Builder.getOrCreateRuntimeFunctionPtr(Callee),
                               Arguments);
  };
  gpu::emitIf(CGF.Builder, Condition, "omp.loop.alone", [&] {
    Call(Function, {Location, Call(OMPRTL___kmpc_global_thread_num, Location)});
  });
}

GPUOrphanedLoopRAII::GPUOrphanedLoopRAII(CodeGenFunction &CGF,
                                         const OMPLoopDirective &S)
    : CGF(CGF) {
  if (!isOMPForGPU(CGF.getContext()) || S.getMappedDirective() != OMPD_loop ||
      CGF.CapturedStmtInfo || !CGF.HaveInsertPoint())
    return;
  if (getRuntime(CGF)) {
    OuterState =
        gpu::emitPrimitive(CGF.Builder, gpu::Primitive::EnterOrphanedLoop);
    return;
  }
  // In the host's fallback, a team's idle workers would count as taking part.
  OuterState = CGF.Builder.CreateIsNull(CGF.EmitRuntimeCall(
      CGF.CGM.getOpenMPRuntime().getOMPBuilder().getOrCreateRuntimeFunctionPtr(
          OMPRTL_omp_get_level)));
  callOnHostIf(CGF, OuterState, OMPRTL___kmpc_serialized_parallel);
}

GPUOrphanedLoopRAII::~GPUOrphanedLoopRAII() {
  if (!OuterState || !CGF.HaveInsertPoint())
    return;
  if (getRuntime(CGF))
    gpu::emitPrimitive(CGF.Builder, gpu::Primitive::LeaveOrphanedLoop,
                       OuterState);
  else
    callOnHostIf(CGF, OuterState, OMPRTL___kmpc_end_serialized_parallel);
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

/// Tell the runtime if the kernel's threads run iterations of `loop` that may
/// meet another `loop`. See GPUOrphanedLoopRAII.
static void markLoopKernel(CodeGenFunction &CGF,
                           const OMPExecutableDirective &S) {
  if ((S.getMappedDirective() != OMPD_loop &&
       !isOpenMPGenericLoopDirective(S.getDirectiveKind())) ||
      !mayUseGPUThreads(S.getRawStmt()))
    return;
  llvm::OpenMPIRBuilder &Builder = CGF.CGM.getOpenMPRuntime().getOMPBuilder();
  constexpr unsigned WorkLoopFlag = 0x200; // KMP_IDENT_WORK_LOOP
  uint32_t Size = 0;
  llvm::Constant *Location = Builder.getOrCreateDefaultSrcLocStr(Size);
  gpu::getEnvironment(*gpu::findKernelInit(*CGF.CurFn))
      .setIdent(
          Builder.getOrCreateIdent(Location, Size, IdentFlag(WorkLoopFlag)));
}

void CodeGen::makeGPUParallelKernel(CodeGenFunction &CGF,
                                    const OMPLoopDirective &Loop) {
  gpu::makeParallelKernel(*CGF.CurFn);
  markLoopKernel(CGF, Loop);
}

bool CodeGen::tryMakeGPUParallelKernel(CodeGenFunction &CGF,
                                       const OMPExecutableDirective &S) {
  if (!getRuntime(CGF) || !isGPUTeamsParallelLoop(S))
    return false;
  gpu::KernelDescription Kernel;
  Kernel.HasSerialCode = !isSPMDKernel(CGF);
  Kernel.MayLeaveThreadsIdle = mayLeaveThreadsIdle(S);
  Kernel.RuntimeRunsLoop = hasCancel(S);
  if (gpu::findKernelInit(*CGF.CurFn))
    markLoopKernel(CGF, S);
  return gpu::planKernel(Kernel) == gpu::KernelKind::Parallel &&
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
  const OpenMPDirectiveKind Kind = S.getDirectiveKind();
  const bool IsKernelLoop = isGPUKernelLoop(CGF, S);
  Loop.Distribute = IsKernelLoop || isOpenMPDistributeDirective(Kind) ||
                    isOpenMPTeamsDirective(Kind);
  Loop.Workshare = IsKernelLoop || isWorksharing(S);
  Loop.IsAllOfRegion = Loop.Distribute || isOpenMPParallelDirective(Kind);
  Loop.MayLeaveThreadsIdle = mayLeaveThreadsIdle(S);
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
    Values.TeamChunk = emitAsInt64(CGF, Loop.IsAllOfKernel || !Loop.Workshare
                                            ? Chunk
                                            : S.getPrevUpperBoundVariable());
  gpu::emitLoop(CGF.Builder, Loop, Values, Body);
}

void CodeGen::emitGPUIterations(CodeGenFunction &CGF, const OMPLoopDirective &S,
                                LValue IsLast, GPULoopEmitter Emit) {
  CGBuilderTy &B = CGF.Builder;
  const LValue Counter = CGF.EmitLValue(S.getIterationVariable());
  llvm::Type *CounterTy = CGF.ConvertType(Counter.getType());
  const bool IsSigned = Counter.getType()->hasSignedIntegerRepresentation();

  // The optimizer cannot tell from the precondition that this is not negative.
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

llvm::Value *CodeGen::emitGPUKernelLoop(CodeGenFunction &CGF,
                                        const OMPLoopDirective &S) {
  const QualType Ty = CGF.getContext().IntTy;
  const LValue IsLast =
      CGF.MakeAddrLValue(CGF.CreateMemTemp(Ty, ".omp.is_last"), Ty);
  CGF.EmitStoreOfScalar(llvm::Constant::getNullValue(CGF.IntTy), IsLast);
  emitGPUInlineLoop(CGF, S, IsLast);
  return CGF.Builder.CreateIsNotNull(
      CGF.EmitLoadOfScalar(IsLast, S.getBeginLoc()));
}
