//===- TargetLaunch.cpp - How a target region is launched -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OffloadTranslation.h"
#include "mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h"

using namespace mlir;
using namespace mlir::omp;

FailureOr<llvm::omp::TargetRegionOptions>
offload::getTargetOptions(TargetOp op, llvm::IRBuilderBase &builder,
                          LLVM::ModuleTranslation &moduleTranslation) {
  if (!op.getIsDevicePtr().empty() || !op.getHasDeviceAddr().empty())
    return op.emitError("not yet implemented: is_device_ptr and "
                        "has_device_addr on omp.target");
  if (op.getIfExpr() && !op.getDependVars().empty())
    return op.emitError("not yet implemented: if with depend on omp.target");

  llvm::omp::TargetRegionOptions options;
  if (moduleTranslation.getOpenMPBuilder()->Config.isTargetDevice()) {
    options.IsParallelKernel = op->hasAttr(kParallelKernel);
    if (auto threads = op->getAttrOfType<IntegerAttr>(kMaxThreads))
      options.MaxThreads = static_cast<int32_t>(threads.getInt());
    return options;
  }

  llvm::Type *i32 = builder.getInt32Ty();
  llvm::Type *i64 = builder.getInt64Ty();
  auto evaluate = [&](Value value, llvm::Type *type) -> llvm::Value * {
    return value ? builder.CreateSExtOrTrunc(
                       moduleTranslation.lookupValue(value), type)
                 : nullptr;
  };
  options.Condition = evaluate(op.getIfExpr(), builder.getInt1Ty());
  options.Device = evaluate(op.getDevice(), i64);
  options.ThreadLimit = evaluate(op.getThreadLimit(), i32);
  // Without a num_teams clause, the runtime chooses.
  if (!op.getRegion().getOps<TeamsOp>().empty())
    options.NumTeams = builder.getInt32(0);

  llvm::Value *teamsCondition = nullptr;
  for (Value operand : op.getMapOperands()) {
    auto map = operand.getDefiningOp<MapInfoOp>();
    auto load = [&](llvm::Type *type) {
      llvm::Value *value =
          builder.CreateLoad(moduleTranslation.convertType(map.getVarType()),
                             moduleTranslation.lookupValue(map.getVarPtr()));
      return builder.CreateSExtOrTrunc(value, type);
    };
    if (map->hasAttr(kNumTeams))
      options.NumTeams = load(i32);
    if (map->hasAttr(kTeamsCondition))
      teamsCondition = builder.CreateIsNotNull(load(i32));
    if (map->hasAttr(kTripCount))
      options.TripCount = load(i64);
    if (map->hasAttr(kThreadLimit) || map->hasAttr(kNumThreads))
      options.ThreadLimit =
          options.ThreadLimit
              ? builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, load(i32),
                                              options.ThreadLimit)
              : load(i32);
  }
  // An omp.teams without effects may have been erased.
  if (teamsCondition && options.NumTeams)
    options.NumTeams = builder.CreateSelect(teamsCondition, options.NumTeams,
                                            builder.getInt32(1));
  return options;
}
