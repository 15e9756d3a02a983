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

#include "OMPOffload.h"
#include "flang/Optimizer/Dialect/FIROps.h"
#include "mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Frontend/OpenMP/OMPGPUPlan.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "flang-omp-offload"

using namespace mlir;
using fir::offload::Accesses;
using fir::offload::getMap;
using fir::offload::getStorage;
using fir::offload::isConstruct;

STATISTIC(numParallelKernels, "Number of target regions that never fork");

/// The one OpenMP construct in \p op, if it is in the first block, or null.
static Operation *getOnlyConstruct(Operation *op) {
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

/// Whether each thread would have a copy of \p address if all ran the region.
static bool isOwnCopy(Value address) {
  Value storage = getStorage(address);
  if (omp::MapInfoOp map = getMap(storage))
    return map.getMapCaptureType() == omp::VariableCaptureKind::ByCopy;
  return isa_and_present<fir::AllocaOp, fir::AllocMemOp>(
      storage.getDefiningOp());
}

/// Whether \p address is in the private copy of a reduction on `teams`.
static bool isTeamsCopy(Value address) {
  Value storage = getStorage(address);
  return isa<BlockArgument>(storage) &&
         isa<omp::TeamsOp>(storage.getParentBlock()->getParentOp());
}

/// Whether the threads of \p parallel should share \p address, but would each
/// have a copy of it.
static bool isTeamVariable(Value address, omp::ParallelOp parallel) {
  return isOwnCopy(address) && !parallel.getRegion().isAncestor(
                                   getStorage(address).getParentRegion());
}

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

/// Whether \p parallel is \p loop and no other construct. No barrier then
/// orders one thread's write before another's read.
static bool isJustALoop(omp::ParallelOp parallel, omp::WsloopOp loop) {
  auto isOtherConstruct = [](Operation *op) {
    return isConstruct(op) && !isa<omp::SimdOp, omp::LoopNestOp>(op)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return loop &&
         isPrivateAround(parallel, getOnlyConstruct(parallel),
                         /*mayReadShared=*/true) &&
         !loop.getRegion().walk(isOtherConstruct).wasInterrupted();
}

/// Whether the threads of \p parallel may pass values to each other through a
/// variable of their team. \p loop is its one construct, or null.
static bool sharesTeamVariables(omp::ParallelOp parallel, omp::WsloopOp loop,
                                SymbolTableCollection &symbols) {
  auto isOfTeam = [&](Value address) {
    return isTeamVariable(address, parallel);
  };
  if (isJustALoop(parallel, loop))
    return llvm::any_of(
        fir::offload::Communication(parallel, symbols).synchronized,
        [&](Value storage) {
          return isOfTeam(storage) || isTeamsCopy(storage);
        });

  auto visit = [&](Operation *op) {
    Accesses accesses(op);
    if (accesses.escaping)
      accesses.writes.push_back(accesses.escaping);
    return llvm::any_of(accesses.writes, isOfTeam) ||
                   llvm::any_of(accesses.reads, isTeamsCopy) ||
                   (op != loop && llvm::any_of(accesses.writes, isTeamsCopy))
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return parallel.getRegion().walk(visit).wasInterrupted();
}

/// Whether a region may change the descriptor at \p address, an argument. Each
/// thread builds its own from values, unless the region forks.
static bool mayAssociate(Value address) {
  return isa<fir::ReferenceType>(address.getType()) &&
         isa<fir::BaseBoxType>(fir::unwrapRefType(address.getType())) &&
         llvm::any_of(address.getUsers(), [](Operation *user) {
           return isa<hlfir::DeclareOp>(user)
                      ? llvm::any_of(user->getResults(), mayAssociate)
                      : isa<fir::StoreOp, fir::CallOp, fir::ConvertOp>(user);
         });
}

/// The reduction of \p teams whose copy is \p original, if there is one.
static Attribute getOuterReduction(Value original, omp::TeamsOp teams) {
  if (!isTeamsCopy(original))
    return {};
  return teams.getReductionsAttr()[cast<BlockArgument>(getStorage(original))
                                       .getArgNumber()];
}

/// Whether \p op and \p teams use one operator for each item that both reduce.
template <typename Op>
static bool agreesWithTeams(Op op, omp::TeamsOp teams) {
  if (op)
    for (auto [index, original] : llvm::enumerate(op.getReductionVars()))
      if (Attribute outer = getOuterReduction(original, teams);
          outer && outer != op.getReductionsAttr()[index])
        return false;
  return true;
}

/// Drop the reductions of \p op whose items `teams` reduces too. In a kernel
/// that never forks, that gives each thread a copy already.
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

/// Whether \p parallel asks for just the threads that the host launches.
static bool launchGivesThreads(omp::ParallelOp parallel) {
  if (!parallel.getNumThreadsVar())
    return true;
  auto load = parallel.getNumThreadsVar().getDefiningOp<fir::LoadOp>();
  omp::MapInfoOp map = load ? getMap(load.getMemref()) : nullptr;
  return map && map->hasAttr(omp::offload::kNumThreads);
}

static void planTarget(omp::TargetOp target, SymbolTableCollection &symbols) {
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
      sharesTeamVariables(parallel, loop, symbols) ||
      (!isJustALoop(parallel, loop) &&
       llvm::any_of(target.getRegion().getArguments(), mayAssociate)) ||
      !agreesWithTeams(parallel, teams) || !agreesWithTeams(loop, teams);
  kernel.MayLeaveThreadsIdle =
      parallel.getIfExpr() || !launchGivesThreads(parallel);
  if (planKernel(kernel) != llvm::omp::gpu::KernelKind::Parallel) {
    LLVM_DEBUG(llvm::dbgs()
               << "The region at " << target.getLoc() << " forks\n");
    return;
  }

  target->setAttr(omp::offload::kParallelKernel,
                  UnitAttr::get(target.getContext()));
  leaveReductionsToTeams(loop);
  leaveReductionsToTeams(parallel);
  ++numParallelKernels;
}

LogicalResult fir::offload::markParallelKernels(ModuleOp module) {
  SymbolTableCollection symbols;
  module.walk([&](omp::TargetOp target) { planTarget(target, symbols); });
  return success();
}
