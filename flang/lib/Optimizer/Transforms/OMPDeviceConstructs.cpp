//===- OMPDeviceConstructs.cpp - Maps and clauses for the runtime ---------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowering leaves the maps of device constructs as the source has them. This
// pass adds what libomptarget needs: the copies of variables that are passed by
// value, and empty maps for absent arguments. It runs for the host and for each
// device, and must give each region the same arguments in all of them.
//
//===----------------------------------------------------------------------===//

#include "OMPOffload.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"
#include "llvm/Frontend/OpenMP/OMPGPUReduction.h"
#include "llvm/Frontend/OpenMP/OMPOptions.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "flang-omp-offload"

using namespace mlir;
using MapFlags = llvm::omp::OpenMPOffloadMappingFlags;

STATISTIC(numSharedScalars, "Number of unmapped scalars that teams share");

static constexpr uint64_t kTo = llvm::to_underlying(MapFlags::OMP_MAP_TO);
static constexpr uint64_t kFrom = llvm::to_underlying(MapFlags::OMP_MAP_FROM);

static bool isOptional(Value variable) {
  auto declare = variable.getDefiningOp<fir::FortranVariableOpInterface>();
  return declare && declare.isOptional();
}

static bool fitsInPointer(Type type) {
  if (auto complex = dyn_cast<fir::ComplexType>(type))
    return complex.getFKind() <= 4;
  return !type.isIntOrFloat() || type.getIntOrFloatBitWidth() <= 64;
}

/// Whether \p predicate holds for each user of \p variable or of its
/// declarations.
template <typename Predicate>
static bool allUsers(Value variable, Predicate predicate) {
  return llvm::all_of(variable.getUsers(), [&](Operation *user) {
    return isa<hlfir::DeclareOp>(user)
               ? llvm::all_of(
                     user->getResults(),
                     [&](Value alias) { return allUsers(alias, predicate); })
               : predicate(user);
  });
}

static bool isOnlyAssigned(Value variable) {
  return llvm::all_of(variable.getUses(), [](OpOperand &use) {
    Operation *user = use.getOwner();
    if (isa<hlfir::DeclareOp, fir::CoordinateOp>(user))
      return llvm::all_of(user->getResults(), isOnlyAssigned);
    return isa<hlfir::AssignOp, fir::StoreOp>(user) &&
           use.getOperandNumber() == 1;
  });
}

/// The variables through which the teams of \p target may pass values to each
/// other. One that each team also assigns plainly is left out: sharing it would
/// be a race, unless there is only one team.
static DenseSet<Value> findSharedByTeams(omp::TargetOp target,
                                         SymbolTableCollection &symbols) {
  DenseSet<Value> shared;
  for (omp::TeamsOp teams : target.getRegion().getOps<omp::TeamsOp>()) {
    const fir::offload::Communication communication(teams, symbols);
    for (Value variable : communication.synchronized)
      if (!communication.unprotected.contains(variable))
        shared.insert(variable);
  }
  return shared;
}

/// Whether \p op, or a procedure of this module that it calls, has output.
static bool mayPrint(Operation *op, SymbolTableCollection &symbols,
                     DenseSet<Operation *> &visited) {
  auto visit = [&](fir::CallOp call) {
    Operation *callee =
        call.getCallee()
            ? symbols.lookupNearestSymbolFrom(call, *call.getCallee())
            : nullptr;
    return callee && (callee->hasAttr("fir.io") ||
                      (visited.insert(callee).second &&
                       mayPrint(callee, symbols, visited)))
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return op->walk(visit).wasInterrupted();
}

namespace {
/// Rewrites one device construct.
class Preparer {
public:
  explicit Preparer(Operation *op)
      : loc(op->getLoc()), builder(op, fir::getKindMapping(op)) {
    builder.setInsertionPoint(op);
  }

  /// Drop `nowait`, and wait for the dependences of \p op with an empty
  /// undeferred task before it.
  template <typename Op>
  void makeUndeferred(Op op) {
    op.setNowait(false);
    if (op.getDependVars().empty())
      return;
    omp::TaskClauseOps clauses;
    clauses.ifVar = builder.createBool(loc, false);
    clauses.dependVars = op.getDependVars();
    llvm::append_range(clauses.dependTypeAttrs, *op.getDepends());
    auto task = builder.create<omp::TaskOp>(loc, clauses);
    OpBuilder::atBlockEnd(&task.getRegion().emplaceBlock())
        .template create<omp::TerminatorOp>(loc);
    op.getDependVarsMutable().clear();
    op.removeDependsAttr();
  }

  template <typename Op>
  void prepareData(Op op) {
    if (llvm::omp::isHostOnly())
      op.getIfExprMutable().assign(builder.createBool(loc, false));
    if (Value device = op.getDevice())
      op.getDeviceMutable().assign(
          builder.createConvert(loc, builder.getI64Type(), device));
    for (Value operand : op.getMapOperands()) {
      auto map = operand.getDefiningOp<omp::MapInfoOp>();
      OpBuilder::InsertionGuard guard(builder);
      builder.setInsertionPoint(map);
      if (map.getMapCaptureType() == omp::VariableCaptureKind::ByRef &&
          isOptional(map.getVarPtr()))
        mapNothingIfAbsent(map, isPresent(map.getVarPtr()));
    }
  }

  void prepareArguments(omp::TargetOp target, SymbolTableCollection &symbols) {
    target.getIsDevicePtrMutable().clear();

    const DenseSet<Value> shared = findSharedByTeams(target, symbols);
    for (auto [operand, argument] : llvm::zip_first(
             target.getMapOperands(), target.getRegion().getArguments()))
      prepareArgument(operand.getDefiningOp<omp::MapInfoOp>(), argument,
                      shared.contains(argument));
  }

  /// The host's Fortran unit and the C stream that gets a device's output each
  /// have a buffer. Flush the one before \p target, and the other after it.
  void orderOutput(omp::TargetOp target) {
    constexpr int outputUnit = 6;
    OpBuilder::InsertionGuard guard(builder);
    const Type i32 = builder.getI32Type();
    const Type address = builder.getRefType(builder.getI8Type());
    auto call = [&](StringRef name, Type result, ArrayRef<Value> operands) {
      func::FuncOp callee = builder.createFunction(
          loc, name, builder.getFunctionType(ValueRange(operands), result));
      return builder.create<fir::CallOp>(loc, callee, operands).getResult(0);
    };
    Value null = builder.createNullConstant(loc, address);
    call("_FortranAioEndIoStatement", i32,
         call("_FortranAioBeginFlush", address,
              {builder.createIntegerConstant(loc, i32, outputUnit), null,
               builder.createIntegerConstant(loc, i32, 0)}));
    builder.setInsertionPointAfter(target);
    call("fflush", i32, null);
  }

private:
  Value isPresent(Value variable) {
    return builder.create<fir::IsPresentOp>(loc, builder.getI1Type(), variable);
  }

  void setMapType(omp::MapInfoOp map, uint64_t type) {
    map.setMapTypeAttr(
        builder.getIntegerAttr(map.getMapTypeAttr().getType(), type));
  }

  void prepareArgument(omp::MapInfoOp map, Value argument, bool isShared) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPoint(map);
    const Type type = map.getVarType();
    const uint64_t flags = map.getMapType().value_or(0);

    // Lowering gives a TYPE(C_PTR) a map that copies nothing, so a region that
    // reads one must get it by value.
    const bool readsPointer =
        fir::isa_builtin_cptr_type(type) &&
        flags == llvm::to_underlying(MapFlags::OMP_MAP_IMPLICIT) &&
        !isOnlyAssigned(argument);
    if (map.getMapCaptureType() == omp::VariableCaptureKind::ByCopy ||
        readsPointer) {
      passCopy(map, isShared);
    } else if (fir::isa_trivial(type) && (flags & kTo) && (flags & kFrom) &&
               !allUsers(argument, [](Operation *) { return false; }) &&
               allUsers(argument, llvm::IsaPred<omp::TeamsOp, omp::WsloopOp>)) {
      // Its only use is as the original of a reduction.
      setMapType(map, flags | llvm::omp::gpu::ReductionMapFlag);
    }
  }

  /// Map a temporary in place of the variable of \p map, so that the region
  /// cannot change the original even if it runs on the host. A small one goes
  /// by value, which gives each GPU thread a copy, unless it \p isShared by
  /// teams.
  void passCopy(omp::MapInfoOp map, bool isShared) {
    if (isShared) {
      LLVM_DEBUG(llvm::dbgs() << "The teams at " << loc << " share '"
                              << map.getName().value_or("") << "'\n");
      ++numSharedScalars;
    }
    Value original = map.getVarPtr();
    Value copy = builder.createTemporary(loc, map.getVarType());
    auto fill = [&] {
      builder.create<fir::StoreOp>(
          loc, builder.create<fir::LoadOp>(loc, original), copy);
    };
    const bool mayBeAbsent = isOptional(original);
    if (mayBeAbsent) {
      Value present = isPresent(original);
      builder.genIfThen(loc, present).genThen(fill).end();
      copy = builder.create<arith::SelectOp>(
          loc, present, copy,
          builder.create<fir::AbsentOp>(loc, copy.getType()));
      mapNothingIfAbsent(map, present);
    } else {
      fill();
    }
    map.getVarPtrMutable().assign(copy);

    const bool byValue =
        !isShared && !mayBeAbsent && fitsInPointer(map.getVarType());
    map.setMapCaptureType(byValue ? omp::VariableCaptureKind::ByCopy
                                  : omp::VariableCaptureKind::ByRef);
    if (!byValue)
      setMapType(map, map.getMapType().value_or(0) | kTo);
  }

  void mapNothingIfAbsent(omp::MapInfoOp map, Value present) {
    Value zero = builder.createIntegerConstant(loc, builder.getIndexType(), 0);
    Value none = builder.createIntegerConstant(loc, builder.getIndexType(), -1);
    SmallVector<Value> bounds = map.getBounds();
    if (bounds.empty())
      bounds.push_back(builder.create<omp::MapBoundsOp>(
          loc, builder.getType<omp::MapBoundsType>(), zero, zero,
          /*extent=*/Value(), /*stride=*/Value(), /*stride_in_bytes=*/false,
          /*start_idx=*/Value()));
    for (Value &bound : bounds) {
      auto given = bound.getDefiningOp<omp::MapBoundsOp>();
      auto orElse = [&](Value limit, Value otherwise) -> Value {
        return builder.create<arith::SelectOp>(
            loc, present,
            builder.createConvert(loc, builder.getIndexType(), limit),
            otherwise);
      };
      Value lower = orElse(given.getLowerBound(), zero);
      Value upper = orElse(given.getUpperBound(), none);
      auto guarded = cast<omp::MapBoundsOp>(builder.clone(*given));
      guarded.getLowerBoundMutable().assign(lower);
      guarded.getUpperBoundMutable().assign(upper);
      bound = guarded;
    }
    map.getBoundsMutable().assign(bounds);
  }

  Location loc;
  fir::FirOpBuilder builder;
};
} // namespace

LogicalResult fir::offload::prepareDeviceConstructs(ModuleOp module) {
  if (failed(checkInternalCalls(module)))
    return failure();

  // The host finds a device's variable by its name.
  for (auto global : module.getOps<fir::GlobalOp>())
    if (global.getLinkName() == "internal" &&
        cast<omp::DeclareTargetInterface>(global.getOperation())
            .isDeclareTarget())
      global.removeLinkNameAttr();

  SmallVector<Operation *> constructs;
  module.walk(
      [&](omp::MapClauseOwningOpInterface op) { constructs.push_back(op); });
  SymbolTableCollection symbols;
  for (Operation *op : constructs) {
    Preparer preparer(op);
    if (auto target = dyn_cast<omp::TargetOp>(op)) {
      if (failed(mapOnlyWhatIsUsed(target)))
        return failure();
      preparer.prepareArguments(target, symbols);
      DenseSet<Operation *> visited;
      if (!isForDevice(op) && mayPrint(op, symbols, visited))
        preparer.orderOutput(target);
    }
    llvm::TypeSwitch<Operation *>(op)
        .Case<omp::TargetOp, omp::TargetEnterDataOp, omp::TargetExitDataOp,
              omp::TargetUpdateOp>([&](auto construct) {
          if (!construct.getNowait() || isForDevice(op))
            preparer.makeUndeferred(construct);
          preparer.prepareData(construct);
        })
        .Case([&](omp::TargetDataOp data) { preparer.prepareData(data); });
  }
  return success();
}
