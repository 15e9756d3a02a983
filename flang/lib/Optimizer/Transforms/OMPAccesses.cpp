//===- OMPAccesses.cpp - Which variables a region reads and writes --------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// On a GPU, a thread has its own copy of each variable on its stack, and of
// each argument that a kernel gets by value. These analyses of HLFIR tell the
// passes for offloading which variables must instead exist once for several
// threads.
//
//===----------------------------------------------------------------------===//

#include "OMPOffload.h"
#include "flang/Optimizer/Dialect/FIROps.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "flang/Optimizer/Transforms/OMPOffloadPasses.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

static bool isDescriptor(Value value) {
  return isa<fir::BaseBoxType>(value.getType());
}

bool fir::offload::isConstruct(Operation *op) {
  return isa<omp::OpenMPDialect>(op->getDialect()) &&
         !op->hasTrait<OpTrait::IsTerminator>();
}

bool fir::offload::isForDevice(Operation *op) {
  return op->getParentOfType<omp::OffloadModuleInterface>().getIsTargetDevice();
}

bool fir::offload::isForGPU(ModuleOp module) {
  return cast<omp::OffloadModuleInterface>(module.getOperation()).getIsGPU();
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

/// The descriptor that is stored in \p temporary, if lowering has made that
/// only to have the descriptor in memory. Null for a variable of the program.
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
  if (isa_and_present<hlfir::CopyInOp, hlfir::DeclareOp, hlfir::DesignateOp,
                      fir::DeclareOp, fir::ConvertOp, fir::EmboxOp,
                      fir::EmboxCharOp, fir::ReboxOp, fir::BoxAddrOp,
                      fir::CoordinateOp, fir::ArrayCoorOp>(op))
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

fir::offload::Accesses::Accesses(Operation *op) {
  if (auto load = dyn_cast<fir::LoadOp>(op)) {
    if (!isDescriptor(load))
      reads.push_back(load.getMemref());
  } else if (auto store = dyn_cast<fir::StoreOp>(op)) {
    auto temporary = store.getMemref().getDefiningOp<fir::AllocaOp>();
    if (!temporary || !getDescribed(temporary)) {
      writes.push_back(store.getMemref());
      escaping = store.getValue();
    }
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

/// Null if \p call goes through a pointer or a binding.
static func::FuncOp getCallee(Operation *call, SymbolTableCollection &symbols) {
  auto direct = dyn_cast<fir::CallOp>(call);
  return direct && direct.getCallee()
             ? symbols.lookupNearestSymbolFrom<func::FuncOp>(
                   call, direct.getCalleeAttr())
             : nullptr;
}

static bool isLockRoutine(func::FuncOp function) {
  return function && function.getName().starts_with("omp_") &&
         function.getName().ends_with("_lock");
}

/// Whether \p callee may run an OpenMP construct or take a lock. The functions
/// in \p seen are known not to, or are being examined.
static bool maySynchronize(func::FuncOp callee, SymbolTableCollection &symbols,
                           SmallPtrSetImpl<Operation *> &seen) {
  if (!callee || isLockRoutine(callee))
    return true;
  if (callee.isDeclaration())
    return !callee->hasAttr(fir::FIROpsDialect::getFirRuntimeAttrName()) &&
           !callee.getName().starts_with("omp_");
  auto visit = [&](Operation *op) {
    return fir::offload::isConstruct(op) ||
                   (isa<fir::CallOp, fir::DispatchOp>(op) &&
                    maySynchronize(getCallee(op, symbols), symbols, seen))
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return seen.insert(callee).second && callee.walk(visit).wasInterrupted();
}

fir::offload::Communication::Communication(Operation *construct,
                                           SymbolTableCollection &symbols) {
  bool synchronizes = false;
  bool takesLock = false;
  SmallVector<Value> escaped;
  auto synchronize = [&](Value address) {
    synchronized.insert(getStorage(address));
    synchronizes = true;
  };
  auto visitCall = [&](Operation *call) {
    func::FuncOp callee = getCallee(call, symbols);
    SmallPtrSet<Operation *, 8> seen;
    if (!maySynchronize(callee, symbols, seen))
      return;
    synchronizes = true;
    takesLock |= isLockRoutine(callee);
    for (auto [index, argument] : llvm::enumerate(call->getOperands()))
      if (!callee || index >= callee.getNumArguments() ||
          !callee.getArgAttr(index, fir::kIntentInAttrName))
        synchronize(argument);
  };

  construct->getRegion(0).walk([&](Operation *op) {
    if (auto update = dyn_cast<omp::AtomicUpdateOp>(op))
      return synchronize(update.getX());
    if (auto write = dyn_cast<omp::AtomicWriteOp>(op))
      return synchronize(write.getX());
    if (isa<fir::CallOp, fir::DispatchOp>(op))
      visitCall(op);
    const Accesses accesses(op);
    if (accesses.escaping)
      escaped.push_back(getStorage(accesses.escaping));
    const bool isCritical = op->getParentOfType<omp::CriticalOp>();
    for (Value address : accesses.writes) {
      if (isCritical)
        synchronize(address);
      else if (accesses.areAllKnown)
        unprotected.insert(getStorage(address));
    }
  });

  if (synchronizes)
    synchronized.insert(escaped.begin(), escaped.end());
  // Which statements run under the lock is not known.
  if (takesLock) {
    synchronized.insert(unprotected.begin(), unprotected.end());
    unprotected.clear();
  }
}
