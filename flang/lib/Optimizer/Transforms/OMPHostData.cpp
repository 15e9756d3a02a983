//===- OMPHostData.cpp - Refuse the host's data on a device ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A device has its own copy of each global, which no map changes unless the
// variable is DECLARE TARGET. Code that used such a copy would see a wrong
// value.
//
//===----------------------------------------------------------------------===//

#include "OMPOffload.h"
#include "flang/Optimizer/Dialect/FIROps.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "flang/Optimizer/Support/InternalNames.h"
#include "flang/Optimizer/Transforms/OMPOffloadPasses.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

/// An operation that does more with \p variable than declare it, or null.
static Operation *findAccess(Value variable) {
  for (Operation *user : variable.getUsers()) {
    // Lowering makes these for each variable that a scope can see.
    if (!isa<hlfir::DeclareOp, fir::ConvertOp, fir::CoordinateOp>(user))
      return user;
    for (Value result : user->getResults())
      if (Operation *access = findAccess(result))
        return access;
  }
  return nullptr;
}

/// The name in the source of the variable at \p address that \p access uses. In
/// a COMMON block, that is not the global's.
static std::string getName(Operation *access, fir::AddrOfOp address) {
  StringRef name = address.getSymbol().getRootReference();
  for (Value operand : access->getOperands())
    if (auto declare = operand.getDefiningOp<hlfir::DeclareOp>();
        declare && fir::offload::getStorage(operand) == address)
      name = declare.getUniqName();
  return fir::NameUniquer::deconstruct(name).second.name;
}

/// Whether the host may use \p global too, which \p procedure names.
static bool isSharedWithHost(fir::GlobalOp global, func::FuncOp procedure) {
  if (global.getConstant() || global.getLinkName() == "linkonce_odr" ||
      global.getLinkName() == "linkonce")
    return false;
  if (global.getLinkName() != "internal")
    return true;
  // A procedure's own saved variable is implicitly DECLARE TARGET.
  auto getDepth = [](StringRef name) {
    return fir::NameUniquer::deconstruct(name).second.procs.size();
  };
  return !global.getSymName().starts_with("_QQ") &&
         getDepth(global.getSymName()) <= getDepth(procedure.getName());
}

static LogicalResult checkGlobal(fir::AddrOfOp address, SymbolTable &symbols) {
  auto global =
      symbols.lookup<fir::GlobalOp>(address.getSymbol().getRootReference());
  auto procedure = address->getParentOfType<func::FuncOp>();
  if (!global || !procedure || !isSharedWithHost(global, procedure) ||
      cast<omp::DeclareTargetInterface>(global.getOperation())
          .isDeclareTarget())
    return success();
  Operation *access = findAccess(address);
  if (!access)
    return success();
  return emitError(access->getLoc())
         << "'" << getName(access, address)
         << "' is used in device code, and is not DECLARE TARGET; declare it "
            "so and update it, or pass it as an argument";
}

/// The host's tables of types and its procedures have no address on a device.
static LogicalResult checkMappedObject(Operation *op) {
  Value object;
  StringRef what;
  if (auto dispatch = dyn_cast<fir::DispatchOp>(op)) {
    object = dispatch.getObject();
    what = "call a type-bound procedure of";
  } else if (auto select = dyn_cast<fir::SelectTypeOp>(op)) {
    object = select.getSelector();
    what = "select the type of";
  } else if (auto load = dyn_cast<fir::LoadOp>(op);
             load && isa<fir::BoxProcType>(load.getType())) {
    object = load.getMemref();
    what = "use a procedure pointer in";
  }
  omp::MapInfoOp map =
      object ? fir::offload::getMap(fir::offload::getStorage(object)) : nullptr;
  if (!map)
    return success();
  return emitError(op->getLoc())
         << "a target region cannot " << what << " '"
         << map.getName().value_or("")
         << "', which is mapped from the host; call a procedure by its name, "
            "or put SELECT TYPE around the construct";
}

/// A use of a variable of its host by \p procedure or by one that it calls.
static Operation *findHostUse(func::FuncOp procedure, SymbolTable &symbols,
                              DenseSet<Operation *> &visited) {
  if (!procedure || procedure.isDeclaration() ||
      !visited.insert(procedure).second)
    return nullptr;
  Value tuple = procedure.getArguments().back();
  Operation *found = nullptr;
  procedure.walk([&](Operation *op) {
    auto variable = dyn_cast<fir::FortranVariableOpInterface>(op);
    auto call = dyn_cast<fir::CallOp>(op);
    // A dummy procedure of the host has no declaration.
    const bool isDummyProcedure =
        isa<fir::LoadOp>(op) &&
        isa<fir::BoxProcType>(op->getResult(0).getType()) &&
        fir::offload::getStorage(op->getOperand(0)) == tuple;
    if (((variable && variable.isHostAssoc()) || isDummyProcedure) &&
        !op->use_empty())
      found = op;
    else if (call && call.getCallee() &&
             llvm::is_contained(call.getArgs(), tuple))
      found = findHostUse(
          symbols.lookup<func::FuncOp>(call.getCallee()->getLeafReference()),
          symbols, visited);
    return found ? WalkResult::interrupt() : WalkResult::advance();
  });
  return found;
}

LogicalResult fir::offload::checkInternalCalls(ModuleOp module) {
  SymbolTable symbols(module);
  auto check = [&](fir::CallOp call) {
    if (!call->hasAttr(fir::kWithoutHostAttrName))
      return WalkResult::advance();
    StringRef callee = call.getCallee()->getLeafReference();
    DenseSet<Operation *> visited;
    if (!findHostUse(symbols.lookup<func::FuncOp>(callee), symbols, visited))
      return WalkResult::advance();
    emitError(call.getLoc())
        << "'" << fir::NameUniquer::deconstruct(callee).second.name
        << "' uses variables of its host, so a target region or a reduction "
           "cannot call it; pass them as arguments";
    return WalkResult::interrupt();
  };
  return failure(module.walk(check).wasInterrupted());
}

LogicalResult fir::offload::checkHostData(ModuleOp module) {
  SymbolTable symbols(module);
  bool isValid = true;
  module.walk([&](Operation *op) {
    auto address = dyn_cast<fir::AddrOfOp>(op);
    isValid &= succeeded(address ? checkGlobal(address, symbols)
                                 : checkMappedObject(op));
  });
  return success(isValid);
}
