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

using namespace mlir;
using namespace mlir::omp;
namespace lowering = llvm::omp::gpu;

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

static lowering::ScheduleClause getSchedule(WsloopOp op) {
  const std::optional<ClauseScheduleKind> kind = op.getScheduleVal();
  if (!kind)
    return lowering::ScheduleClause::Absent;
  switch (*kind) {
  case ClauseScheduleKind::Static:
    return lowering::ScheduleClause::Static;
  case ClauseScheduleKind::Dynamic:
    return lowering::ScheduleClause::Dynamic;
  case ClauseScheduleKind::Guided:
    return lowering::ScheduleClause::Guided;
  case ClauseScheduleKind::Auto:
    return lowering::ScheduleClause::Auto;
  case ClauseScheduleKind::Runtime:
    return lowering::ScheduleClause::Runtime;
  }
  llvm_unreachable("unknown schedule");
}

/// Whether `outermost` is the only construct in its parallel region.
static bool isAllOfRegion(Operation *outermost) {
  auto parallel = dyn_cast<ParallelOp>(outermost->getParentOp());
  return parallel &&
         llvm::all_of(parallel.getRegion().getOps(), [&](Operation &other) {
           return &other == outermost || isa<TerminatorOp>(other) ||
                  !isa<OpenMPDialect>(other.getDialect());
         });
}

/// Whether `parallel`, all of which is `op`, is all of a kernel, and neither
/// has a reduction.
static bool isAllOfKernel(WsloopOp op, ParallelOp parallel) {
  auto target = op->getParentOfType<TargetOp>();
  return target && target->hasAttr(offload::kParallelKernel) &&
         isa<TargetOp, TeamsOp>(parallel->getParentOp()) &&
         !parallel.getNumReductionVars() && !op.getNumReductionVars();
}

static void describe(LoopNestOp loop, llvm::IRBuilderBase &builder,
                     LLVM::ModuleTranslation &moduleTranslation,
                     lowering::LoopDescription &description,
                     lowering::LoopValues &values) {
  Operation *wrapper = loop->getParentOp();
  if (isa<SimdOp>(wrapper))
    wrapper = wrapper->getParentOp();
  auto wsloop = dyn_cast<WsloopOp>(wrapper);
  auto distribute =
      dyn_cast<DistributeOp>(wsloop ? wsloop->getParentOp() : wrapper);
  auto lookup = [&](Value value) {
    return value ? lookupInt64(value, builder, moduleTranslation) : nullptr;
  };

  description.Distribute = static_cast<bool>(distribute);
  description.Workshare = static_cast<bool>(wsloop);
  auto takeTeam = [&](const offload::HostTeamStackFrame &team) {
    values.HostTeam = team.id;
    values.NumHostTeams = team.count;
    return WalkResult::interrupt();
  };
  if (distribute) {
    if (!lowering::isGPU(*moduleTranslation.getLLVMModule()) &&
        !moduleTranslation.stackWalk<offload::HostTeamStackFrame>(takeTeam)
             .wasInterrupted())
      takeTeam(offload::HostTeamStackFrame(&builder));
    description.HasDistSchedule = distribute.getDistScheduleStatic();
    values.TeamChunk = lookup(distribute.getChunkSize());
  }
  if (!wsloop)
    return;

  description.Schedule = getSchedule(wsloop);
  values.ThreadChunk = lookup(wsloop.getScheduleChunkVar());
  auto teams = loop->getParentOfType<TeamsOp>();
  description.Reduces =
      wsloop.getNumReductionVars() || (teams && teams.getNumReductionVars());
  description.HasPlainBody =
      !loop.getRegion()
           .walk([](Operation *op) {
             return isa<OpenMPDialect>(op->getDialect()) && !isa<YieldOp>(op)
                        ? WalkResult::interrupt()
                        : WalkResult::advance();
           })
           .wasInterrupted();
  auto fast = loop->getParentOfType<ModuleOp>()->getAttrOfType<BoolAttr>(
      offload::kFastLoops);
  description.OptimizeForSpeed = fast && fast.getValue();
  description.IsAllOfRegion = isAllOfRegion(distribute ? distribute : wrapper);
  description.IsAllOfKernel =
      description.IsAllOfRegion &&
      isAllOfKernel(wsloop, wsloop->getParentOfType<ParallelOp>());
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
  lowering::LoopDescription description;
  lowering::LoopValues values = {tripCount};
  describe(loop, builder, moduleTranslation, description, values);
  lowering::emitLoop(builder, description, values, emitBody);
  return status;
}
