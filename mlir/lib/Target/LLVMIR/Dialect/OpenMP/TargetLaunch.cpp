//===- TargetLaunch.cpp - How a target region is launched -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OffloadTranslation.h"
#include "mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h"
#include "mlir/Target/LLVMIR/Dialect/OpenMPCommon.h"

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
  options.Place = getPlace(op, *moduleTranslation.getOpenMPBuilder());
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

void offload::makeTargetTask(llvm::OpenMPIRBuilder &ompBuilder) {
  // The call that allocates the task exists only once its body is outlined.
  auto &finish = ompBuilder.OutlineInfos.back().PostOutlineCB;
  finish = [&ompBuilder, emitCalls = finish](llvm::Function &body) {
    emitCalls(body);
    auto *allocation = cast<llvm::CallInst>(body.user_back());
    llvm::IRBuilder<> builder(allocation);
    SmallVector<llvm::Value *> arguments(allocation->args());
    arguments.push_back(builder.getInt64(llvm::omp::OMP_DEVICEID_UNDEF));
    allocation->replaceAllUsesWith(
        builder.CreateCall(ompBuilder.getOrCreateRuntimeFunctionPtr(
                               llvm::omp::OMPRTL___kmpc_omp_target_task_alloc),
                           arguments));
    allocation->eraseFromParent();
  };
}

llvm::Constant *offload::getPlace(Operation *op,
                                  llvm::OpenMPIRBuilder &ompBuilder) {
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  if (!place)
    return nullptr;
  uint32_t size = 0;
  llvm::Constant *text = ompBuilder.getOrCreateSrcLocStr(
      op->getParentOfType<LLVM::LLVMFuncOp>().getName(), place.getFilename(),
      place.getLine(), place.getColumn(), size);
  return ompBuilder.getOrCreateIdent(text, size);
}

llvm::Constant *offload::getMapName(MapInfoOp map,
                                    llvm::OpenMPIRBuilder &ompBuilder) {
  auto place = map.getLoc()->findInstanceOf<FileLineColLoc>();
  const StringRef name = map.getName().value_or("");
  if (!place)
    return LLVM::createMappingInformation(map.getLoc(), ompBuilder);
  // Unlike an ident_t's string, this has the name before the file.
  uint32_t size = 0;
  return ompBuilder.getOrCreateSrcLocStr(
      place.getFilename(), name.empty() ? "unknown" : name, place.getLine(),
      place.getColumn(), size);
}
