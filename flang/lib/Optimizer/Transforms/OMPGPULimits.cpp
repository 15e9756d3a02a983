//===- OMPGPULimits.cpp - What a GPU lacks --------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OMPOffload.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "flang/Optimizer/Transforms/MemoryUtils.h"
#include "flang/Optimizer/Transforms/OMPOffloadPasses.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Statistic.h"

#define DEBUG_TYPE "flang-omp-offload"

using namespace mlir;

STATISTIC(numOnStack, "Number of temporaries moved to the stack");

/// The most elements of a temporary on a thread's stack.
static constexpr uint64_t kMaxStackElements = 256;

static constexpr int64_t kErrorUnit = 0, kOutputUnit = 6;
static constexpr StringLiteral kOtherIo =
    "input and output, other than of numbers and text to the standard output";

/// The entry points of Flang's runtime that need no library for the GPU, less
/// their prefix `_FortranA`. DeviceRTL's Fortran.cpp defines them, or the front
/// end's GPUMath.cpp replaces their calls.
static constexpr StringLiteral kDeviceRuntime[] = {
    "Assign",
    "AssignExplicitLengthCharacter",
    "AssignTemporary",
    "CopyInAssign",
    "CopyOutAssign",
    "IsContiguous",
    "ModReal4",
    "ModReal8",
    "ModuloReal4",
    "ModuloReal8",
    "ReportFatalUserError",
    "StopStatement",
    "StopStatementText",
    "cpowi",
    "cpowk",
    "zpowi",
    "zpowk"};

LogicalResult fir::offload::checkAssignments(ModuleOp module) {
  auto check = [&](hlfir::AssignOp assign) {
    const Type type = assign.getLhs().getType();
    auto record = dyn_cast<fir::RecordType>(hlfir::getFortranElementType(type));
    if (!record)
      return WalkResult::advance();
    auto info = module.lookupSymbol<fir::TypeInfoOp>(record.getName());
    if (!fir::isPolymorphicType(type) &&
        !fir::isRecordWithAllocatableMember(record) &&
        (!info || info.getNoFinal()))
      return WalkResult::advance();
    emitError(assign.getLoc(),
              "not available on a GPU: assignment to a variable that is "
              "polymorphic, finalizable or has allocatable components");
    return WalkResult::interrupt();
  };
  return failure(module.walk(check).wasInterrupted());
}

LogicalResult fir::offload::keepTemporariesOnStack(ModuleOp module) {
  llvm::MapVector<fir::AllocMemOp, SmallVector<Operation *>> frees;
  module.walk([&](fir::FreeMemOp free) {
    auto memory =
        getStorage(free.getHeapref()).getDefiningOp<fir::AllocMemOp>();
    if (!memory || memory->getNumOperands() ||
        !memory.getBindcName().value_or("").starts_with(".tmp"))
      return;
    auto array = dyn_cast<fir::SequenceType>(memory.getInType());
    if (array && array.getConstantArraySize() <= kMaxStackElements)
      frees[memory].push_back(free);
  });
  for (auto &[memory, itsFrees] : frees) {
    fir::FirOpBuilder builder(memory, fir::getKindMapping(module));
    builder.setInsertionPoint(memory);
    memory.replaceAllUsesWith(builder.createConvert(
        memory.getLoc(), memory.getType(),
        builder.createTemporary(memory.getLoc(), memory.getInType())));
    memory.erase();
    for (Operation *free : itsFrees)
      free->erase();
    ++numOnStack;
  }

  // A GPU's stack cannot grow.
  IRRewriter rewriter(module.getContext());
  for (auto procedure : module.getOps<func::FuncOp>())
    fir::replaceAllocas(
        rewriter, procedure,
        [](fir::AllocaOp variable) { return variable.isDynamic(); },
        [](OpBuilder &builder, fir::AllocaOp variable, bool) -> Value {
          return builder.create<fir::AllocMemOp>(
              variable.getLoc(), variable.getInType(),
              variable.getUniqName().value_or(""),
              variable.getBindcName().value_or(""), variable.getTypeparams(),
              variable.getShape());
        },
        [](Location loc, OpBuilder &builder, Value memory) {
          builder.create<fir::FreeMemOp>(loc, memory);
        });
  return success();
}

/// What \p op needs that a GPU lacks, if anything.
static std::string findMissing(Operation *op, SymbolTable &symbols) {
  if (auto call = dyn_cast<LLVM::CallOp>(op)) {
    StringRef name = call.getCallee().value_or("");
    auto callee = symbols.lookup<LLVM::LLVMFuncOp>(name);
    auto linked = symbols.getOp()->getAttrOfType<DictionaryAttr>(
        fir::kLinkedRuntimeAttrName);
    llvm::APInt unit;
    if (name.starts_with("_FortranAioBeginExternal") &&
        matchPattern(call.getOperand(call.getNumOperands() - 3),
                     m_ConstantInt(&unit)) &&
        !llvm::is_contained({kErrorUnit, kOutputUnit}, unit.getSExtValue()))
      return kOtherIo.str();
    if (linked && linked.contains(name))
      return "";
    if (name.starts_with("_FortranAio"))
      return kOtherIo.str();
    if (name.consume_front("_FortranA") && callee.isExternal() &&
        !llvm::is_contained(kDeviceRuntime, name))
      return ("the run-time library's " + name).str();
  }
  if (auto variable = dyn_cast<LLVM::AllocaOp>(op))
    if (!matchPattern(variable.getArraySize(), m_Constant()))
      return "a temporary or string whose size is no constant";
  if (llvm::any_of(op->getResultTypes(),
                   llvm::IsaPred<Float80Type, Float128Type>))
    return "REAL and COMPLEX of kinds 10 and 16";
  return "";
}

LogicalResult fir::offload::checkGPUCode(ModuleOp module) {
  SymbolTable symbols(module);
  bool isSupported = true;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    function.walk([&](Operation *op) {
      const std::string missing = findMissing(op, symbols);
      if (missing.empty())
        return WalkResult::advance();
      emitError(op->getLoc()) << "not available on a GPU: " << missing;
      isSupported = false;
      return WalkResult::interrupt();
    });
  return success(isSupported);
}
