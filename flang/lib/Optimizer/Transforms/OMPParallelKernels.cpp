//===- OMPParallelKernels.cpp - Target regions that never fork ------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A target region that holds one parallel region is fastest if every thread
// runs all of it. Each then has its own copy of the variables that the threads
// of a team should share, and repeats the code around the parallel region. This
// file finds out whether the program could tell, for the planner to decide.
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/Dialect/FIROps.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "flang/Optimizer/Transforms/OMPOffload.h"
#include "mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h"
#include "llvm/Frontend/OpenMP/OMPGPUPlan.h"

using namespace mlir;
using fir::offload::getStorage;

static bool isDescriptor(Value value) {
  return isa<fir::BaseBoxType>(value.getType());
}

static bool isConstruct(Operation *op) {
  return isa<omp::OpenMPDialect>(op->getDialect()) &&
         !op->hasTrait<OpTrait::IsTerminator>();
}

/// What the descriptor in \p temporary describes, if it is no variable's.
static Value getDescribed(fir::AllocaOp temporary) {
  if (!temporary.getBindcName())
    for (Operation *user : temporary->getUsers())
      if (auto store = dyn_cast<fir::StoreOp>(user);
          store && isDescriptor(store.getValue()))
        return store.getValue();
  return {};
}

Value fir::offload::getStorage(Value address) {
  Operation *op = address.getDefiningOp();
  if (isa_and_present<hlfir::DeclareOp, hlfir::DesignateOp, fir::DeclareOp,
                      fir::ConvertOp, fir::EmboxOp, fir::ReboxOp,
                      fir::BoxAddrOp, fir::CoordinateOp, fir::ArrayCoorOp>(op))
    return getStorage(op->getOperand(0));
  if (isa_and_present<fir::LoadOp>(op) && isDescriptor(address)) {
    // A local pointer's target may be anywhere.
    Value holder = getStorage(op->getOperand(0));
    return fir::isPointerType(address.getType()) && holder.getDefiningOp()
               ? address
               : holder;
  }
  if (auto temporary = dyn_cast_or_null<fir::AllocaOp>(op))
    if (Value described = getDescribed(temporary))
      return getStorage(described);
  return address;
}

omp::MapInfoOp fir::offload::getMap(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  auto target = dyn_cast<omp::TargetOp>(value.getParentBlock()->getParentOp());
  if (!argument || !target || !argument.getOwner()->isEntryBlock() ||
      argument.getArgNumber() >= target.getMapOperands().size())
    return {};
  return target.getMapOperands()[argument.getArgNumber()]
      .getDefiningOp<omp::MapInfoOp>();
}

Operation *fir::offload::getOnlyConstruct(Operation *op) {
  Region &region = op->getRegion(0);
  SmallVector<Operation *> constructs;
  region.walk<WalkOrder::PreOrder>([&](Operation *inner) {
    if (!isConstruct(inner))
      return WalkResult::advance();
    constructs.push_back(inner);
    return WalkResult::skip();
  });
  return constructs.size() == 1 &&
                 constructs.front()->getBlock() == &region.front()
             ? constructs.front()
             : nullptr;
}

static bool isOwnCopy(Value address) {
  Value storage = getStorage(address);
  if (omp::MapInfoOp map = fir::offload::getMap(storage))
    return map.getMapCaptureType() == omp::VariableCaptureKind::ByCopy;
  return isa_and_present<fir::AllocaOp, fir::AllocMemOp>(
      storage.getDefiningOp());
}

static bool isTeamsCopy(Value address) {
  Value storage = getStorage(address);
  return isa<BlockArgument>(storage) &&
         isa<omp::TeamsOp>(storage.getParentBlock()->getParentOp());
}

namespace {
/// The variables whose contents an operation itself reads and may write.
struct Accesses {
  explicit Accesses(Operation *op) {
    if (auto load = dyn_cast<fir::LoadOp>(op)) {
      if (!isDescriptor(load))
        reads.push_back(load.getMemref());
    } else if (auto store = dyn_cast<fir::StoreOp>(op)) {
      auto temporary = store.getMemref().getDefiningOp<fir::AllocaOp>();
      if (!temporary || !getDescribed(temporary))
        writes.push_back(store.getMemref());
    } else if (auto assign = dyn_cast<hlfir::AssignOp>(op)) {
      writes.push_back(assign.getLhs());
      if (hlfir::isFortranVariableType(assign.getRhs().getType()))
        reads.push_back(assign.getRhs());
    } else if (!isa<hlfir::DeclareOp, fir::AllocaOp, fir::AllocMemOp,
                    fir::FreeMemOp, fir::IfOp, fir::DoLoopOp>(op) &&
               !op->hasTrait<OpTrait::IsTerminator>() &&
               (isConstruct(op) || !isMemoryEffectFree(op))) {
      areAllKnown = false;
      llvm::copy_if(op->getOperands(), std::back_inserter(writes),
                    [](Value operand) {
                      return hlfir::isFortranVariableType(operand.getType());
                    });
    }
  }

  SmallVector<Value> reads;
  SmallVector<Value> writes;
  bool areAllKnown = true;
};
} // namespace

/// Whether the code in \p outer, apart from \p inner, changes only the thread's
/// own variables. Unless \p mayReadShared, it must not read others either,
/// which a faster thread may have changed in \p inner by then.
static bool isPrivateAround(Operation *outer, Operation *inner,
                            bool mayReadShared) {
  auto visit = [&](Operation *op) {
    if (op == inner)
      return WalkResult::skip();
    const Accesses accesses(op);
    return accesses.areAllKnown && llvm::all_of(accesses.writes, isOwnCopy) &&
                   (mayReadShared || llvm::all_of(accesses.reads, isOwnCopy))
               ? WalkResult::advance()
               : WalkResult::interrupt();
  };
  return !outer->getRegion(0).walk<WalkOrder::PreOrder>(visit).wasInterrupted();
}

/// Whether no thread of \p parallel can wait for what another has written.
static bool isJustALoop(omp::ParallelOp parallel, omp::WsloopOp loop) {
  auto isOtherConstruct = [](Operation *op) {
    return isConstruct(op) && !isa<omp::SimdOp, omp::LoopNestOp>(op)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return loop &&
         isPrivateAround(parallel, fir::offload::getOnlyConstruct(parallel),
                         /*mayReadShared=*/true) &&
         !loop.getRegion().walk(isOtherConstruct).wasInterrupted();
}

/// Whether the threads of \p parallel may pass values to each other through a
/// variable of their team.
static bool usesTeamVariables(omp::ParallelOp parallel, omp::WsloopOp loop) {
  auto isOfTeam = [&](Value address) {
    return isOwnCopy(address) && !parallel.getRegion().isAncestor(
                                     getStorage(address).getParentRegion());
  };
  auto visit = [&](Operation *op) {
    const Accesses accesses(op);
    return llvm::any_of(accesses.writes, isOfTeam) ||
                   llvm::any_of(accesses.reads, isTeamsCopy) ||
                   (op != loop && llvm::any_of(accesses.writes, isTeamsCopy))
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return parallel.getRegion().walk(visit).wasInterrupted();
}

/// The reduction of \p teams whose copy is \p original, if there is one.
static Attribute getOuterReduction(Value original, omp::TeamsOp teams) {
  if (!isTeamsCopy(original))
    return {};
  return teams.getReductionsAttr()[cast<BlockArgument>(getStorage(original))
                                       .getArgNumber()];
}

template <typename Op>
static bool agreesWithTeams(Op op, omp::TeamsOp teams) {
  if (op)
    for (auto [index, original] : llvm::enumerate(op.getReductionVars()))
      if (Attribute outer = getOuterReduction(original, teams);
          outer && outer != op.getReductionsAttr()[index])
        return false;
  return true;
}

/// Each thread has a copy for the teams' reduction, and needs no second one.
template <typename Op>
static void leaveReductionsToTeams(Op op) {
  if (!op || op.getReductionVars().empty())
    return;
  SmallVector<Attribute> declarations(op.getReductionsAttr().getValue());
  SmallVector<bool> byRef(*op.getReductionVarsByref());
  for (unsigned index = declarations.size(); index--;) {
    Value original = op.getReductionVars()[index];
    if (!isTeamsCopy(original))
      continue;
    op.getRegion().getArgument(index).replaceAllUsesWith(original);
    op.getRegion().eraseArgument(index);
    op.getReductionVarsMutable().erase(index);
    declarations.erase(declarations.begin() + index);
    byRef.erase(byRef.begin() + index);
  }
  if (declarations.empty()) {
    op.removeReductionsAttr();
    op.removeReductionVarsByrefAttr();
  } else {
    op.setReductionsAttr(ArrayAttr::get(op.getContext(), declarations));
    op.setReductionVarsByref(byRef);
  }
}

static bool launchGivesThreads(omp::ParallelOp parallel) {
  if (!parallel.getNumThreadsVar())
    return true;
  auto load = parallel.getNumThreadsVar().getDefiningOp<fir::LoadOp>();
  omp::MapInfoOp map = load ? fir::offload::getMap(load.getMemref()) : nullptr;
  return map && map->hasAttr(omp::offload::kThreadLimit);
}

void fir::offload::tryMakeParallelKernel(omp::TargetOp target) {
  Operation *outermost = getOnlyConstruct(target);
  auto teams = dyn_cast_or_null<omp::TeamsOp>(outermost);
  auto parallel = dyn_cast_or_null<omp::ParallelOp>(
      teams ? getOnlyConstruct(teams) : outermost);
  if (!parallel)
    return;
  Operation *inner = getOnlyConstruct(parallel);
  if (auto distribute = dyn_cast_or_null<omp::DistributeOp>(inner))
    inner = distribute.getNestedWrapper();
  auto loop = dyn_cast_or_null<omp::WsloopOp>(inner);

  llvm::omp::gpu::KernelDescription kernel;
  kernel.HasSerialCode =
      !isPrivateAround(target, outermost, /*mayReadShared=*/false) ||
      (teams && !isPrivateAround(teams, parallel, /*mayReadShared=*/false));
  kernel.SharesTeamVariables =
      (!isJustALoop(parallel, loop) && usesTeamVariables(parallel, loop)) ||
      !agreesWithTeams(parallel, teams) || !agreesWithTeams(loop, teams);
  kernel.MayLeaveThreadsIdle =
      parallel.getIfExpr() || !launchGivesThreads(parallel);
  const llvm::omp::gpu::KernelPlan plan = llvm::omp::gpu::planKernel(kernel);
  if (plan.Kind != llvm::omp::gpu::KernelKind::Parallel) {
    parallel->setAttr(omp::offload::kForkReason,
                      StringAttr::get(target.getContext(), plan.Reason));
    return;
  }

  target->setAttr(omp::offload::kParallelKernel,
                  UnitAttr::get(target.getContext()));
  leaveReductionsToTeams(loop);
  leaveReductionsToTeams(parallel);
}
