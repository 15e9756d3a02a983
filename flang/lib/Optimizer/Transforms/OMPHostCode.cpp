//===- OMPHostCode.cpp - Removing host code from a device's module --------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A device needs only the target regions of a host's procedure, and the number
// and kinds of their arguments. The rest may use what the device lacks.
//
//===----------------------------------------------------------------------===//

#include "OMPOffload.h"
#include "flang/Optimizer/Dialect/FIROps.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

/// The fir.address_of behind \p variable, if that is a DECLARE TARGET variable.
/// It must stay, since the translation to LLVM IR looks up the variable's
/// `link` clause through the operand of its map.
static Operation *getDeviceGlobal(Value variable, ModuleOp module) {
  while (isa_and_present<hlfir::DeclareOp, fir::ConvertOp>(
      variable.getDefiningOp()))
    variable = variable.getDefiningOp()->getOperand(0);
  auto address = variable.getDefiningOp<fir::AddrOfOp>();
  if (!address)
    return nullptr;
  auto global = dyn_cast_or_null<omp::DeclareTargetInterface>(
      module.lookupSymbol(address.getSymbol()));
  return global && global.isDeclareTarget() ? address : nullptr;
}

/// Clone \p map without its bounds, and with a placeholder for the host's
/// variable.
static Value copyMap(omp::MapInfoOp map, OpBuilder &builder) {
  Value variable = map.getVarPtr();
  Operation *global = getDeviceGlobal(
      variable, builder.getBlock()->getParent()->getParentOfType<ModuleOp>());
  Operation *standIn = global ? builder.clone(*global)
                              : builder.create<fir::AllocaOp>(
                                    map.getLoc(), builder.getIntegerType(8));
  IRMapping mapping;
  mapping.map(variable,
              builder.create<fir::ConvertOp>(map.getLoc(), variable.getType(),
                                             standIn->getResult(0)));
  map.getBoundsMutable().clear();
  return builder.clone(*map, mapping)->getResult(0);
}

static void keepOnlyTargets(func::FuncOp procedure) {
  SmallVector<omp::TargetOp> targets;
  procedure.walk<WalkOrder::PreOrder>([&](omp::TargetOp target) {
    targets.push_back(target);
    return WalkResult::skip();
  });
  Region old;
  old.takeBody(procedure.getBody());
  procedure.setType(FunctionType::get(procedure.getContext(), {}, {}));
  procedure.removeArgAttrsAttr();
  procedure.removeResAttrsAttr();

  OpBuilder builder = OpBuilder::atBlockEnd(procedure.addEntryBlock());
  for (omp::TargetOp target : targets)
    target->moveBefore(builder.getBlock(), builder.getBlock()->end());
  builder.create<func::ReturnOp>(procedure.getLoc());
  for (omp::TargetOp target : targets) {
    builder.setInsertionPoint(target);
    for (OpOperand &operand : target.getMapOperandsMutable())
      operand.set(
          copyMap(operand.get().getDefiningOp<omp::MapInfoOp>(), builder));
    target.getIfExprMutable().clear();
    target.getDeviceMutable().clear();
    target.getThreadLimitMutable().clear();
  }
}

LogicalResult fir::offload::removeHostCode(ModuleOp module) {
  for (auto procedure : module.getOps<func::FuncOp>()) {
    auto declared = cast<omp::DeclareTargetInterface>(procedure.getOperation());
    if (!procedure.isDeclaration() && declared.isDeclareTarget() &&
        declared.getDeclareTargetDeviceType() ==
            omp::DeclareTargetDeviceType::host)
      keepOnlyTargets(procedure);
  }
  return success();
}
