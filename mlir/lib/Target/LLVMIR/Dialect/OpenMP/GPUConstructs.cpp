//===- GPUConstructs.cpp - OpenMP constructs on a GPU ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Teams, loops and the one parallel region of a parallel kernel are emitted in
// place. Any other parallel region goes into a function of its own from the
// start, so the code in it finds its own entry block and kind of function.
//
//===----------------------------------------------------------------------===//

#include "OffloadTranslation.h"
#include "mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Frontend/OpenMP/OMPControlFlow.h"
#include "llvm/Frontend/OpenMP/OMPGPUFork.h"
#include "llvm/Frontend/OpenMP/OMPGPULoop.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"

using namespace mlir;
using namespace mlir::omp;
namespace lowering = llvm::omp::gpu;

static LogicalResult refuse(Operation *op, const Twine &what) {
  return emitError(op->getLoc()) << "not yet implemented on a GPU: " << what;
}

namespace {
class Translator {
public:
  Translator(llvm::IRBuilderBase &builder,
             LLVM::ModuleTranslation &moduleTranslation)
      : builder(builder), moduleTranslation(moduleTranslation),
        ompBuilder(*moduleTranslation.getOpenMPBuilder()) {}

  /// The launch has taken care of the other clauses.
  LogicalResult convert(TeamsOp op) {
    if (!op.getAllocateVars().empty())
      return refuse(op, "the allocate clause");
    return convertWithReductions(op);
  }

  LogicalResult convert(ParallelOp op) {
    if (!op.getAllocateVars().empty() || !op.getPrivateVars().empty())
      return refuse(op, "the allocate clause, or delayed privatization");
    if (isWholeKernel(op))
      return convertWithReductions(op);

    SetVector<Value> captured;
    getUsedValuesDefinedAbove(op.getRegion(), captured);
    captured.insert(op.getReductionVars().begin(), op.getReductionVars().end());
    captured.remove_if([&](Value value) {
      return isa<llvm::ConstantData>(moduleTranslation.lookupValue(value));
    });
    const SmallVector<llvm::Value *> outside =
        moduleTranslation.lookupValues(captured.getArrayRef());
    LogicalResult status = success();
    lowering::emitFork(ompBuilder, builder, outside,
                       moduleTranslation.lookupValue(op.getIfExpr()),
                       moduleTranslation.lookupValue(op.getNumThreadsVar()),
                       [&] { status = convertWithReductions(op); });
    return status;
  }

  LogicalResult convert(WsloopOp op) {
    if (op.getOrderedVal())
      return refuse(op, "the ordered clause");
    const LogicalResult status = offload::withGPUReductions(
        op, builder, moduleTranslation, [&] { return convertLoop(op); });
    if (!op.getNowait())
      waitAfter(op);
    return status;
  }

  /// A thread is one lane.
  LogicalResult convert(SimdOp op) { return convertLoop(op); }

  LogicalResult convert(SectionsOp op) {
    if (!op.getAllocateVars().empty())
      return refuse(op, "the allocate clause");
    const LogicalResult status = offload::withGPUReductions(
        op, builder, moduleTranslation, [&] { return dealSections(op); });
    if (!op.getNowait())
      waitAfter(op);
    return status;
  }

  /// The lanes of a warp take turns, since one that spins for the lock may keep
  /// another from ever releasing it.
  LogicalResult convert(CriticalOp op) {
    llvm::Value *lanes = builder.getInt32(
        lowering::getWaveSize(*builder.GetInsertBlock()->getParent()));
    llvm::Value *lane = builder.CreateURem(
        lowering::emitPrimitive(builder, lowering::Primitive::ThreadId), lanes);
    llvm::Value *active =
        call(llvm::omp::OMPRTL___kmpc_warp_active_thread_mask, {});
    const std::array<llvm::Value *, 3> lock = {
        llvm::ConstantPointerNull::get(builder.getPtrTy()), builder.getInt32(0),
        ompBuilder.getOrCreateInternalVariable(
            ompBuilder.KmpCriticalNameTy,
            ompBuilder.createPlatformSpecificName(
                {("gomp_critical_user_" + op.getName().value_or("")).str(),
                 "var"}))};
    LogicalResult status = success();
    auto emitTurn = [&](llvm::Value *turn) {
      lowering::emitIf(builder, builder.CreateICmpEQ(lane, turn),
                       "omp.critical", [&] {
                         call(llvm::omp::OMPRTL___kmpc_critical, lock);
                         status = convertBody(op);
                         call(llvm::omp::OMPRTL___kmpc_end_critical, lock);
                       });
      call(llvm::omp::OMPRTL___kmpc_syncwarp, active);
    };
    lowering::emitFor(builder, builder.getInt32(0), lanes, builder.getInt32(1),
                      "omp.critical.turn", emitTurn,
                      lowering::Unrolling::Never);
    return status;
  }

  LogicalResult convert(SingleOp op) {
    if (!op.getAllocateVars().empty() || !op.getCopyprivateVars().empty())
      return refuse(op, "the allocate and copyprivate clauses");
    LogicalResult status = success();
    llvm::Value *thread =
        lowering::emitPrimitive(builder, lowering::Primitive::RegionThreadId);
    lowering::emitIf(builder, builder.CreateIsNull(thread), "omp.single",
                     [&] { status = convertBody(op); });
    if (!op.getNowait())
      waitAfter(op);
    return status;
  }

  /// A task runs at once, in the thread that meets it.
  LogicalResult convert(TaskOp op) {
    if (!op.getAllocateVars().empty() || op.getInReductions())
      return refuse(op, "the allocate and in_reduction clauses");
    return convertBody(op);
  }

private:
  llvm::Value *call(llvm::omp::RuntimeFunction function,
                    ArrayRef<llvm::Value *> arguments) {
    return builder.CreateCall(
        ompBuilder.getOrCreateRuntimeFunctionPtr(function), arguments);
  }

  LogicalResult convertBody(Operation *op) {
    return offload::convertRegion(op->getRegion(0), builder, moduleTranslation);
  }

  LogicalResult convertWithReductions(Operation *op) {
    return offload::withGPUReductions(op, builder, moduleTranslation,
                                      [&] { return convertBody(op); });
  }

  LogicalResult convertLoop(LoopWrapperInterface op) {
    return offload::convertLoopNest(cast<LoopNestOp>(op.getWrappedLoop()),
                                    builder, moduleTranslation);
  }

  bool isWholeKernel(ParallelOp op) const {
    return isa<TargetOp, TeamsOp>(op->getParentOp()) &&
           lowering::isParallelKernel(*builder.GetInsertBlock()->getParent());
  }

  /// The barrier at the end of `op`, unless the parallel region ends there too.
  void waitAfter(Operation *op) {
    if (isa<DistributeOp>(op->getParentOp()))
      return;
    auto parallel = dyn_cast<ParallelOp>(op->getParentOp());
    if (!parallel || parallel.getNumReductionVars() ||
        !isa<TerminatorOp>(op->getNextNode()))
      lowering::emitPrimitive(builder, lowering::Primitive::RegionBarrier);
  }

  LogicalResult dealSections(SectionsOp op) {
    const auto sections = llvm::to_vector(op.getRegion().getOps<SectionOp>());
    LogicalResult status = success();
    auto emitSection = [&](SectionOp section) {
      for (auto [outer, inner] :
           llvm::zip_equal(op.getRegion().getArguments(),
                           section.getRegion().getArguments()))
        moduleTranslation.mapValue(inner, moduleTranslation.lookupValue(outer));
      if (succeeded(status))
        status = convertBody(section);
    };
    auto emitChoice = [&](llvm::Value *chosen) {
      for (size_t index = 0; index != sections.size(); ++index)
        lowering::emitIf(builder,
                         builder.CreateICmpEQ(chosen, builder.getInt64(index)),
                         "omp.section", [&] { emitSection(sections[index]); });
    };
    lowering::emitLoop(builder, lowering::LoopDescription(),
                       {builder.getInt64(sections.size())}, emitChoice);
    return status;
  }

  llvm::IRBuilderBase &builder;
  LLVM::ModuleTranslation &moduleTranslation;
  llvm::OpenMPIRBuilder &ompBuilder;
};
} // namespace

/// Whether `op` is in a function that cannot leave its loops to the runtime.
static bool needsInlineLoops(Operation *op) {
  auto needsThem = [](Operation *inner) {
    auto reducing = dyn_cast<ReductionClauseInterface>(inner);
    return isa<DistributeOp>(inner) ||
                   (reducing && !reducing.getAllReductionVars().empty())
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return op->getParentOfType<ModuleOp>()->hasAttr(offload::kFastLoops) ||
         op->getParentOfType<LLVM::LLVMFuncOp>()
             ->walk(needsThem)
             .wasInterrupted();
}

std::optional<LogicalResult>
offload::convertGPUConstruct(Operation *op, llvm::IRBuilderBase &builder,
                             LLVM::ModuleTranslation &moduleTranslation) {
  if (!lowering::isGPU(*moduleTranslation.getLLVMModule()) ||
      !op->getParentOfType<LLVM::LLVMFuncOp>() || !needsInlineLoops(op))
    return std::nullopt;
  return llvm::TypeSwitch<Operation *, std::optional<LogicalResult>>(op)
      .Case<TeamsOp, ParallelOp, WsloopOp, SimdOp, SectionsOp, CriticalOp,
            SingleOp, TaskOp>([&](auto construct) {
        return Translator(builder, moduleTranslation).convert(construct);
      })
      .Case<OrderedOp, OrderedRegionOp, ThreadprivateOp>([](Operation *other) {
        return refuse(other, other->getName().stripDialect());
      })
      .Default([](Operation *) { return std::nullopt; });
}
