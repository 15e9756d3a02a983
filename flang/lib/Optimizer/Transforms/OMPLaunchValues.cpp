//===- OMPLaunchValues.cpp - The grid of a target region ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowering evaluates `num_teams`, `thread_limit`, `num_threads` and loop bounds
// inside the target region, but the host needs them for the launch. So their
// computations are repeated before the region, and the results passed into it.
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "flang/Optimizer/Transforms/OMPOffload.h"
#include "mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"

using namespace mlir;
namespace attrs = mlir::omp::offload;

/// Whether the region does nothing with \p address but read from it.
static bool isOnlyRead(Value address) {
  return llvm::all_of(address.getUsers(), [](Operation *user) {
    return isa<hlfir::DeclareOp>(user)
               ? llvm::all_of(user->getResults(), isOnlyRead)
               : isa<fir::LoadOp>(user);
  });
}

/// Whether \p op cannot fault, even if the host's variables are out of date.
static bool isHarmless(Operation *op) {
  if (auto designate = dyn_cast<hlfir::DesignateOp>(op))
    return designate.getIndices().empty();
  if (isa<arith::DivSIOp, arith::RemSIOp>(op))
    return fir::getIntIfConstant(op->getOperand(1)).value_or(0) > 0;
  return !op->getNumRegions() &&
         (isa<hlfir::DeclareOp, fir::LoadOp>(op) || isMemoryEffectFree(op));
}

namespace {
/// What a value in a target region is computed from.
struct Computation {
  explicit Computation(ValueRange results) {
    for (Value result : results)
      add(result);
  }

  /// Whether the host can run this as well as the region, with no effect.
  bool canRepeat() const {
    return llvm::all_of(arguments, fir::offload::getMap) &&
           llvm::all_of(operations, isHarmless);
  }

  /// Whether the host then surely gets the same result.
  bool isInvariant() const {
    return canRepeat() && llvm::all_of(arguments, [](Value argument) {
             return fir::offload::getMap(argument).getMapCaptureType() ==
                        omp::VariableCaptureKind::ByCopy &&
                    isOnlyRead(argument);
           });
  }

  /// Operands come before their users.
  SetVector<Operation *> operations;
  SetVector<Value> arguments;

private:
  void add(Value value) {
    Operation *op = value.getDefiningOp();
    if (!op) {
      arguments.insert(value);
    } else if (!operations.contains(op)) {
      SetVector<Value> inputs(op->operand_begin(), op->operand_end());
      getUsedValuesDefinedAbove(op->getRegions(), inputs);
      for (Value input : inputs)
        add(input);
      operations.insert(op);
    }
  }
};

class Launch {
public:
  explicit Launch(omp::TargetOp target)
      : target(target), loc(target.getLoc()),
        builder(target, fir::getKindMapping(target.getOperation())) {
    builder.setInsertionPoint(target);
  }

  void evaluate() {
    if (target.getThreadLimit())
      limitThreads(target.getThreadLimit());
    Operation *level = target;
    auto nested = target.getRegion().getOps<omp::TeamsOp>();
    if (!nested.empty()) {
      level = *nested.begin();
      evaluateClauses(*nested.begin());
    }

    Operation *inner = fir::offload::getOnlyConstruct(level);
    if (auto parallel = dyn_cast_or_null<omp::ParallelOp>(inner)) {
      if (Value threads = parallel.getNumThreadsVar();
          threads && Computation(threads).isInvariant())
        parallel.getNumThreadsVarMutable().assign(passThreadLimit(threads));
      inner = fir::offload::getOnlyConstruct(parallel);
    }
    target->setAttr(attrs::kMaxThreads, builder.getI32IntegerAttr(maxThreads));

    auto module = target->getParentOfType<omp::OffloadModuleInterface>();
    if (auto distribute = dyn_cast_or_null<omp::DistributeOp>(inner);
        distribute && !module.getIsTargetDevice())
      estimateTripCount(cast<omp::LoopNestOp>(distribute.getWrappedLoop()));
  }

private:
  IRMapping repeatOnHost(const Computation &computation) {
    IRMapping mapping;
    for (Value argument : computation.arguments) {
      Value variable = fir::offload::getMap(argument).getVarPtr();
      if (isa<fir::BaseBoxType>(argument.getType()))
        variable = builder.create<fir::LoadOp>(loc, variable);
      mapping.map(argument,
                  builder.createConvert(loc, argument.getType(), variable));
    }
    for (Operation *op : computation.operations)
      builder.clone(*op, mapping);
    return mapping;
  }

  /// Compute \p value on the host, and note its computation for eraseMoved.
  Value moveToHost(Value value) {
    const Computation computation(value);
    moved.insert(computation.operations.begin(), computation.operations.end());
    return repeatOnHost(computation).lookup(value);
  }

  void eraseMoved() {
    for (Operation *op : llvm::reverse(moved))
      if (llvm::all_of(
              op->getUsers(),
              llvm::IsaPred<hlfir::EndAssociateOp, hlfir::DestroyOp>)) {
        while (!op->use_empty())
          op->user_begin()->erase();
        op->erase();
      }
  }

  /// Map the host's \p value in the given \p role. \returns its block argument.
  Value map(Value value, StringRef role) {
    Value variable = builder.createTemporary(loc, value.getType());
    builder.create<fir::StoreOp>(loc, value, variable);
    auto map = builder.create<omp::MapInfoOp>(
        loc, variable.getType(), variable, TypeAttr::get(value.getType()),
        /*var_ptr_ptr=*/Value(), /*members=*/ValueRange(),
        DenseIntElementsAttr(), /*bounds=*/ValueRange(),
        builder.getIntegerAttr(
            builder.getIntegerType(64, /*isSigned=*/false),
            llvm::to_underlying(
                llvm::omp::OpenMPOffloadMappingFlags::OMP_MAP_IMPLICIT)),
        builder.getAttr<omp::VariableCaptureKindAttr>(
            omp::VariableCaptureKind::ByCopy),
        builder.getStringAttr(""), builder.getBoolAttr(false));
    map->setAttr(role, builder.getUnitAttr());
    const unsigned index = target.getMapOperands().size();
    target.getMapOperandsMutable().append(map.getResult());
    return target.getRegion().insertArgument(index, variable.getType(), loc);
  }

  /// \returns \p value, as an i32 inside the region.
  Value pass(Value value, StringRef role) {
    Value argument =
        map(builder.createConvert(loc, builder.getI32Type(), value), role);
    return OpBuilder::atBlockBegin(&target.getRegion().front())
        .create<fir::LoadOp>(loc, argument);
  }

  void limitThreads(Value limit) {
    const int64_t known = fir::getIntIfConstant(limit).value_or(0);
    // No GPU's teams are larger.
    if (known > 0 && known <= 1024 && (maxThreads <= 0 || known < maxThreads))
      maxThreads = static_cast<int32_t>(known);
    maxThreads = std::max(maxThreads, 0);
  }

  Value passThreadLimit(Value limit) {
    limitThreads(limit);
    return pass(moveToHost(limit), attrs::kThreadLimit);
  }

  void evaluateClauses(omp::TeamsOp teams) {
    if (Value limit = teams.getThreadLimit())
      teams.getThreadLimitMutable().assign(passThreadLimit(limit));
    Value number = teams.getNumTeamsUpper();
    Value condition = teams.getIfExpr();
    if (number || condition) {
      Type i32 = builder.getI32Type();
      number = number ? builder.createConvert(loc, i32, moveToHost(number))
                      : builder.createIntegerConstant(loc, i32, 0);
      if (condition)
        number = builder.create<arith::SelectOp>(
            loc, moveToHost(condition), number,
            builder.createIntegerConstant(loc, i32, 1));
      teams.getNumTeamsUpperMutable().assign(pass(number, attrs::kNumTeams));
      teams.getIfExprMutable().clear();
    }
    eraseMoved();
  }

  /// A wrong estimate costs time, and changes no result.
  void estimateTripCount(omp::LoopNestOp loop) {
    const Computation bounds(loop->getOperands());
    if (!bounds.canRepeat())
      return;
    const IRMapping onHost = repeatOnHost(bounds);
    Type i64 = builder.getI64Type();
    Value one = builder.createIntegerConstant(loc, i64, 1);
    Value count = one;
    for (auto [first, last, step] : llvm::zip_equal(
             loop.getLowerBound(), loop.getUpperBound(), loop.getStep())) {
      Value stride = builder.createConvert(loc, i64, onHost.lookup(step));
      stride = builder.create<arith::SelectOp>(
          loc, builder.genIsNullAddr(loc, stride), one, stride);
      count = builder.create<arith::MulIOp>(
          loc, count,
          builder.genExtentFromTriplet(loc, onHost.lookup(first),
                                       onHost.lookup(last), stride, i64));
    }
    map(count, attrs::kTripCount);
  }

  omp::TargetOp target;
  Location loc;
  fir::FirOpBuilder builder;
  SetVector<Operation *> moved;
  int32_t maxThreads = -1;
};
} // namespace

void fir::offload::evaluateLaunchOnHost(omp::TargetOp target) {
  Launch(target).evaluate();
}
