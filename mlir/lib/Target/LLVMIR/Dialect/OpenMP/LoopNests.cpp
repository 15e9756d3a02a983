//===- LoopNests.cpp - Loops that teams or a GPU's threads share ----------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Describes an omp.loop_nest and its wrappers to the loop that Clang emits too.
//
//===----------------------------------------------------------------------===//

#include "OffloadTranslation.h"
#include "mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h"
#include "llvm/Frontend/OpenMP/OMPGPULoop.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/Frontend/OpenMP/OMPGridValues.h"

using namespace mlir;
using namespace mlir::omp;
using llvm::omp::gpu::LoopSchedule;

/// The iterations that a thread takes at once.
static constexpr unsigned kBatchSize = 4;

namespace {
/// One loop of a nest, in i64.
struct Dimension {
  llvm::Value *first;
  llvm::Value *step;
  llvm::Value *count;
};
} // namespace

offload::HostTeamStackFrame::HostTeamStackFrame(llvm::IRBuilderBase *builder) {
  auto ask = [&](StringRef name) {
    llvm::Module &module = *builder->GetInsertBlock()->getModule();
    return builder->CreateZExt(builder->CreateCall(module.getOrInsertFunction(
                                   name, builder->getInt32Ty())),
                               builder->getInt64Ty());
  };
  id = ask("omp_get_team_num");
  count = ask("omp_get_num_teams");
}

static llvm::Value *lookupInt64(Value value, llvm::IRBuilderBase &builder,
                                LLVM::ModuleTranslation &moduleTranslation) {
  return builder.CreateSExtOrTrunc(moduleTranslation.lookupValue(value),
                                   builder.getInt64Ty());
}

static llvm::Value *countIterations(llvm::IRBuilderBase &builder,
                                    llvm::Value *first, llvm::Value *last,
                                    llvm::Value *step, bool isInclusive) {
  llvm::Value *descends = builder.CreateIsNeg(step);
  auto choose = [&](llvm::Value *down, llvm::Value *up) {
    return descends == builder.getFalse()
               ? up
               : builder.CreateSelect(descends, down, up);
  };
  llvm::Value *low = choose(last, first);
  llvm::Value *high = choose(first, last);
  llvm::Value *span = builder.CreateSub(builder.CreateSub(high, low),
                                        builder.getInt64(!isInclusive));
  llvm::Value *count = builder.CreateAdd(
      builder.CreateUDiv(span, choose(builder.CreateNeg(step), step)),
      builder.getInt64(1));
  return builder.CreateSelect(isInclusive ? builder.CreateICmpSLE(low, high)
                                          : builder.CreateICmpSLT(low, high),
                              count, builder.getInt64(0));
}

static llvm::Value *getRunTimeChunk(llvm::IRBuilderBase &builder,
                                    llvm::OpenMPIRBuilder &ompBuilder) {
  llvm::BasicBlock &entry =
      builder.GetInsertBlock()->getParent()->getEntryBlock();
  // On a host, the entry block is still outside the parallel region.
  const bool isOutlined = llvm::omp::gpu::isGPU(ompBuilder.M);
  auto allocate = [&] {
    llvm::IRBuilderBase::InsertPointGuard guard(builder);
    if (isOutlined)
      builder.SetInsertPoint(&entry, entry.begin());
    return builder.CreateAddrSpaceCast(
        builder.CreateAlloca(builder.getInt32Ty()), builder.getPtrTy());
  };
  llvm::Value *kind = allocate();
  llvm::Value *chunk = allocate();
  builder.CreateCall(ompBuilder.getOrCreateRuntimeFunctionPtr(
                         llvm::omp::OMPRTL_omp_get_schedule),
                     {kind, chunk});
  return builder.CreateSExt(builder.CreateLoad(builder.getInt32Ty(), chunk),
                            builder.getInt64Ty());
}

/// The chunks of all schedules are dealt to the threads in turn.
static llvm::Value *getThreadChunk(WsloopOp op, llvm::IRBuilderBase &builder,
                                   LLVM::ModuleTranslation &moduleTranslation,
                                   bool isGPU) {
  if (Value chunk = op.getScheduleChunkVar())
    return lookupInt64(chunk, builder, moduleTranslation);
  const std::optional<ClauseScheduleKind> kind = op.getScheduleVal();
  if (kind == ClauseScheduleKind::Runtime)
    return getRunTimeChunk(builder, *moduleTranslation.getOpenMPBuilder());
  if (kind == ClauseScheduleKind::Static || (!kind && !isGPU))
    return nullptr;
  return builder.getInt64(1);
}

/// Whether the partial results of a reduction are kept across `op`, and its
/// body is worth having twice.
static bool isWorthBatching(WsloopOp op, LoopNestOp loop) {
  auto fast = op->getParentOfType<ModuleOp>()->getAttrOfType<BoolAttr>(
      offload::kFastLoops);
  if (!fast || !fast.getValue())
    return false;
  auto teams = op->getParentOfType<TeamsOp>();
  if (!op.getNumReductionVars() && !(teams && teams.getNumReductionVars()))
    return false;
  return !loop.getRegion()
              .walk([](ParallelOp) { return WalkResult::interrupt(); })
              .wasInterrupted();
}

static LoopSchedule getSchedule(LoopNestOp loop, llvm::IRBuilderBase &builder,
                                LLVM::ModuleTranslation &moduleTranslation) {
  Operation *wrapper = loop->getParentOp();
  if (isa<SimdOp>(wrapper))
    wrapper = wrapper->getParentOp();
  auto wsloop = dyn_cast<WsloopOp>(wrapper);
  auto distribute =
      dyn_cast<DistributeOp>(wsloop ? wsloop->getParentOp() : wrapper);

  LoopSchedule schedule;
  schedule.Distribute = static_cast<bool>(distribute);
  schedule.Workshare = static_cast<bool>(wsloop);
  llvm::Function &function = *builder.GetInsertBlock()->getParent();
  const bool isGPU = llvm::omp::gpu::isGPU(*function.getParent());
  auto takeTeam = [&](const offload::HostTeamStackFrame &team) {
    schedule.HostTeam = team.id;
    schedule.NumHostTeams = team.count;
    return WalkResult::interrupt();
  };
  if (distribute && !isGPU &&
      !moduleTranslation.stackWalk<offload::HostTeamStackFrame>(takeTeam)
           .wasInterrupted())
    takeTeam(offload::HostTeamStackFrame(&builder));
  if (distribute && distribute.getChunkSize())
    schedule.TeamChunk =
        lookupInt64(distribute.getChunkSize(), builder, moduleTranslation);
  if (!wsloop)
    return schedule;

  schedule.ThreadChunk =
      getThreadChunk(wsloop, builder, moduleTranslation, isGPU);
  if (isWorthBatching(wsloop, loop))
    schedule.Batch = kBatchSize;
  if (distribute && !distribute.getDistScheduleStatic() &&
      llvm::omp::gpu::isParallelKernel(function)) {
    schedule.GridStride = schedule.ThreadChunk == builder.getInt64(1);
    if (schedule.Batch > 1 &&
        wsloop.getScheduleVal().value_or(ClauseScheduleKind::Auto) ==
            ClauseScheduleKind::Auto)
      schedule.TileLanes = offload::getGridValues(builder).GV_Warp_Size;
  }
  return schedule;
}

LogicalResult
offload::convertLoopNest(LoopNestOp loop, llvm::IRBuilderBase &builder,
                         LLVM::ModuleTranslation &moduleTranslation) {
  auto lookup = [&](Value value) {
    return lookupInt64(value, builder, moduleTranslation);
  };
  SmallVector<Dimension> dimensions;
  llvm::Value *tripCount = builder.getInt64(1);
  for (auto [lower, upper, stride] : llvm::zip_equal(
           loop.getLowerBound(), loop.getUpperBound(), loop.getStep())) {
    llvm::Value *first = lookup(lower);
    llvm::Value *step = lookup(stride);
    llvm::Value *count = countIterations(builder, first, lookup(upper), step,
                                         loop.getInclusive());
    dimensions.push_back({first, step, count});
    tripCount = builder.CreateMul(tripCount, count);
  }

  LogicalResult status = success();
  auto emitBody = [&](llvm::Value *iteration) {
    for (size_t level = dimensions.size(); level--;) {
      const Dimension &dimension = dimensions[level];
      llvm::Value *index = iteration;
      if (level) {
        index = builder.CreateURem(iteration, dimension.count);
        iteration = builder.CreateUDiv(iteration, dimension.count);
      }
      BlockArgument counter = loop.getIVs()[level];
      llvm::Value *value = builder.CreateAdd(
          dimension.first, builder.CreateMul(index, dimension.step));
      moduleTranslation.mapValue(
          counter, builder.CreateTrunc(
                       value, moduleTranslation.convertType(counter.getType()),
                       "", /*IsNUW=*/false, /*IsNSW=*/true));
    }
    if (succeeded(status))
      status = convertRegion(loop.getRegion(), builder, moduleTranslation);
  };
  llvm::omp::gpu::emitLoop(builder, tripCount,
                           getSchedule(loop, builder, moduleTranslation),
                           emitBody);
  return status;
}
