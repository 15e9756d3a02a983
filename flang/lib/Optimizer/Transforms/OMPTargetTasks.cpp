//===- OMPTargetTasks.cpp - Defer constructs with nowait ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A device construct with `nowait` becomes a task that holds the same construct
// without it. The task takes the construct's dependences.
//
//===----------------------------------------------------------------------===//

#include "OMPOffload.h"
#include "flang/Optimizer/Dialect/FIROps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

/// The value that a task must use in place of the address \p value. A temporary
/// is copied, since the next construct may reuse it or its procedure may
/// return.
static Value capture(Value value, omp::TaskOp task, OpBuilder &inside,
                     IRMapping &captured) {
  if (Value known = captured.lookupOrNull(value))
    return known;
  Operation *op = value.getDefiningOp();
  if (auto temporary = dyn_cast_or_null<fir::AllocaOp>(op);
      temporary && !temporary.getBindcName() && !op->getNumOperands()) {
    Value contents = OpBuilder(task).create<fir::LoadOp>(op->getLoc(), value);
    inside.create<fir::StoreOp>(op->getLoc(), contents,
                                inside.clone(*op, captured)->getResult(0));
  } else if (isa_and_present<fir::CoordinateOp, arith::SelectOp>(op)) {
    for (Value operand : op->getOperands())
      capture(operand, task, inside, captured);
    inside.clone(*op, captured);
  }
  return captured.lookupOrDefault(value);
}

template <typename Op>
static void defer(Op op) {
  if (!op.getNowait())
    return;
  OpBuilder builder(op);
  omp::TaskClauseOps clauses;
  clauses.dependVars = op.getDependVars();
  if (op.getDepends())
    llvm::append_range(clauses.dependTypeAttrs, *op.getDepends());
  auto task = builder.create<omp::TaskOp>(op.getLoc(), clauses);
  task->setAttr(omp::offload::kTargetTask, builder.getUnitAttr());
  op.setNowait(false);
  op.getDependVarsMutable().clear();
  op.removeDependsAttr();

  builder.createBlock(&task.getRegion());
  IRMapping captured;
  for (Value operand : op.getMapOperands()) {
    auto map = operand.getDefiningOp<omp::MapInfoOp>();
    map.getVarPtrMutable().assign(
        capture(map.getVarPtr(), task, builder, captured));
    map->remove();
    builder.insert(map);
  }
  op->remove();
  builder.insert(op);
  builder.create<omp::TerminatorOp>(op.getLoc());
}

LogicalResult fir::offload::deferConstructs(ModuleOp module) {
  SmallVector<Operation *> constructs;
  module.walk(
      [&](omp::MapClauseOwningOpInterface op) { constructs.push_back(op); });
  for (Operation *op : constructs)
    llvm::TypeSwitch<Operation *>(op)
        .Case<omp::TargetOp, omp::TargetEnterDataOp, omp::TargetExitDataOp,
              omp::TargetUpdateOp>([](auto construct) { defer(construct); });
  return success();
}
