//===- GPUAtomics.cpp - Atomics on a GPU's stack --------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The read-modify-write instructions of NVPTX and AMDGPU are undefined on the
// memory of a thread's stack. A program may still name a private variable in an
// atomic construct, typically as the argument of a procedure that has other
// callers too. No other thread can reach that memory, so a plain update is
// right. Unless the address is known to be elsewhere, the code tests it.
//
//===----------------------------------------------------------------------===//

#include "GPUAtomics.h"
#include "OffloadTranslation.h"
#include "llvm/Frontend/OpenMP/OMPControlFlow.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/TargetParser/Triple.h"

using namespace mlir;
using namespace mlir::omp;

/// False if `address` points into a global or into a mapped variable.
static bool mayBeOnStack(Value address) {
  while (isa_and_present<LLVM::GEPOp, LLVM::AddrSpaceCastOp>(
      address.getDefiningOp()))
    address = address.getDefiningOp()->getOperand(0);
  auto argument = dyn_cast<BlockArgument>(address);
  if (!argument)
    return !address.getDefiningOp<LLVM::AddressOfOp>();
  auto target = dyn_cast<TargetOp>(argument.getOwner()->getParentOp());
  if (!target || !argument.getOwner()->isEntryBlock() ||
      argument.getArgNumber() >= target.getMapOperands().size())
    return true;
  return target.getMapOperands()[argument.getArgNumber()]
             .getDefiningOp<MapInfoOp>()
             .getMapCaptureType() == VariableCaptureKind::ByCopy;
}

/// Translate the atomic operation `op` as if no other thread existed.
static LogicalResult convertPlainly(Operation *op, llvm::IRBuilderBase &builder,
                                    LLVM::ModuleTranslation &translation) {
  if (auto capture = dyn_cast<AtomicCaptureOp>(op))
    return success(
        succeeded(convertPlainly(capture.getFirstOp(), builder, translation)) &&
        succeeded(convertPlainly(capture.getSecondOp(), builder, translation)));

  auto load = [&](Type type, Value address) {
    return builder.CreateLoad(translation.convertType(type),
                              translation.lookupValue(address));
  };
  if (auto read = dyn_cast<AtomicReadOp>(op)) {
    builder.CreateStore(load(read.getElementType(), read.getX()),
                        translation.lookupValue(read.getV()));
    return success();
  }
  if (auto write = dyn_cast<AtomicWriteOp>(op)) {
    builder.CreateStore(translation.lookupValue(write.getExpr()),
                        translation.lookupValue(write.getX()));
    return success();
  }

  auto update = cast<AtomicUpdateOp>(op);
  Value old = update.getRegion().getArgument(0);
  translation.mapValue(old, load(old.getType(), update.getX()));
  llvm::Value *result = nullptr;
  if (failed(offload::convertRegion(update.getRegion(), builder, translation,
                                    &result)))
    return failure();
  builder.CreateStore(result, translation.lookupValue(update.getX()));
  return success();
}

LogicalResult offload::convertAtomicUnlessOnStack(
    Operation *op, llvm::IRBuilderBase &builder,
    LLVM::ModuleTranslation &moduleTranslation,
    function_ref<LogicalResult()> convertAtomically) {
  const llvm::Module &module = *moduleTranslation.getLLVMModule();
  auto capture = dyn_cast<AtomicCaptureOp>(op);
  Value variable = capture ? capture.getAtomicReadOp().getX()
                           : cast<AtomicUpdateOp>(op).getX();
  if (!llvm::omp::gpu::isGPU(module) || !mayBeOnStack(variable))
    return convertAtomically();

  llvm::Value *isOnStack = builder.CreateIntrinsic(
      llvm::Triple(module.getTargetTriple()).isAMDGCN()
          ? llvm::Intrinsic::ID(llvm::Intrinsic::amdgcn_is_private)
          : llvm::Intrinsic::ID(llvm::Intrinsic::nvvm_isspacep_local),
      {},
      builder.CreateAddrSpaceCast(moduleTranslation.lookupValue(variable),
                                  builder.getPtrTy()));
  LogicalResult status = success();
  llvm::omp::gpu::emitIf(builder, isOnStack, "omp.atomic.stack", [&] {
    status = convertPlainly(op, builder, moduleTranslation);
  });
  if (failed(status))
    return failure();
  llvm::omp::gpu::emitIf(builder, builder.CreateNot(isOnStack), "omp.atomic",
                         [&] { status = convertAtomically(); });
  return status;
}
