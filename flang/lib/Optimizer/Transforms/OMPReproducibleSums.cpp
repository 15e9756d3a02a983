//===- OMPReproducibleSums.cpp - Mark and set apart sums ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenMPReproducibleSumsPass gives such a sum its accumulators, in LLVM IR. It
// needs the sum to be described as a GPU's reductions are, and each update to
// be a load and a store of one element. So this pass:
//
//  - marks the declarations that add real or complex numbers;
//  - has an assignment to a whole array of sums store each element in place,
//    with no temporary and no call of the runtime, in called procedures too;
//  - on a host, moves the sums from their construct, whose other reductions are
//    the runtime's, to an omp.taskgroup that stands for them.
//
// Lowering has put such a group around each omp.simd, with all of its items.
//
//===----------------------------------------------------------------------===//

#include "OMPOffload.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/Builder/HLFIRTools.h"
#include "flang/Optimizer/Dialect/Support/FIRContext.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "flang/Optimizer/Transforms/OMPOffloadPasses.h"
#include "mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h"

using namespace mlir;
using fir::offload::ReductionList;
namespace attrs = mlir::omp::offload;

/// Whether all that \p declaration computes from numbers is one addition.
static bool isAddition(omp::DeclareReductionOp declaration) {
  if (auto element = declaration->getAttrOfType<FlatSymbolRefAttr>(
          fir::kElementReductionAttrName))
    return isAddition(
        SymbolTable::lookupNearestSymbolFrom<omp::DeclareReductionOp>(
            declaration, element));
  const Type type = hlfir::getFortranElementType(declaration.getType());
  if (!fir::isa_real(type) && !fir::isa_complex(type))
    return false;
  SmallVector<Operation *> computing;
  declaration.getReductionRegion().walk([&](Operation *op) {
    auto isNumber = [](Type result) {
      return fir::isa_real(result) || fir::isa_complex(result);
    };
    if (isa<fir::CallOp>(op) ||
        (!isa<fir::LoadOp>(op) && llvm::any_of(op->getResultTypes(), isNumber)))
      computing.push_back(op);
  });
  return computing.size() == 1 &&
         isa<arith::AddFOp, fir::AddcOp>(computing.front());
}

/// The right-hand side may use the sum only for the element that it is assigned
/// to, or else it is an error, so no element is read after it has changed.
static void assignInPlace(hlfir::AssignOp assign) {
  const Location loc = assign.getLoc();
  fir::FirOpBuilder builder(assign, fir::getKindMapping(assign));
  builder.setInsertionPoint(assign);
  const hlfir::Entity to = hlfir::derefPointersAndAllocatables(
      loc, builder, hlfir::Entity(assign.getLhs()));
  hlfir::LoopNest nest;
  if (to.isArray()) {
    nest = hlfir::genLoopNest(loc, builder, hlfir::genShape(loc, builder, to));
    builder.setInsertionPointToStart(nest.innerLoop.getBody());
  }
  auto element = [&](hlfir::Entity array) {
    return hlfir::getElementAt(loc, builder, array, nest.oneBasedIndices);
  };
  const Value value = hlfir::loadTrivialScalar(
      loc, builder, element(hlfir::Entity(assign.getRhs())));
  builder.create<hlfir::AssignOp>(loc, value, element(to));
  assign.erase();
}

static void assignInPlace(Operation *op, Value copy, unsigned depth = 0);

/// Have \p call, whose argument at \p position is a sum, go to a procedure that
/// assigns to it in place. Other calls of that procedure may need a temporary.
static void followCall(fir::CallOp call, unsigned position, unsigned depth) {
  // This ends a recursion, which is an error later.
  constexpr unsigned maxDepth = 8;
  auto callee = call.getCallee()
                    ? SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
                          call, *call.getCallee())
                    : func::FuncOp();
  if (!callee || callee.isDeclaration() || depth == maxDepth ||
      position >= callee.getNumArguments() ||
      !isa<fir::SequenceType>(hlfir::getFortranElementOrSequenceType(
          callee.getArgument(position).getType())))
    return;
  func::FuncOp clone = callee.clone();
  clone.setPrivate();
  clone->removeAttr(fir::getSymbolAttrName());
  fir::factory::setInternalLinkage(clone);
  SymbolTable(callee->getParentOp()).insert(clone);
  call.setCalleeAttr(SymbolRefAttr::get(clone));
  assignInPlace(clone, clone.getArgument(position), depth + 1);
}

static void assignInPlace(Operation *op, Value copy, unsigned depth) {
  op->walk([&](hlfir::AssignOp assign) {
    if ((hlfir::Entity(assign.getLhs()).isArray() ||
         assign.isAllocatableAssignment()) &&
        fir::offload::getStorage(assign.getLhs()) == copy)
      assignInPlace(assign);
  });
  op->walk([&](fir::CallOp call) {
    for (auto [position, argument] : llvm::enumerate(call.getArgs()))
      if (fir::offload::getStorage(argument) == copy)
        followCall(call, position, depth);
  });
}

/// Make an omp.taskgroup around the code in which \p op has private copies.
static omp::TaskgroupOp createGroup(Operation *op) {
  const Location loc = op->getLoc();
  OpBuilder builder(op->getContext());
  auto create = [&] {
    auto group =
        builder.create<omp::TaskgroupOp>(loc, omp::TaskgroupClauseOps());
    group->setAttr(attrs::kSumsOfTeam, builder.getBoolAttr(true));
    return group;
  };

  if (isa<omp::ParallelOp, omp::TeamsOp>(op)) {
    // The entry block keeps its arguments, and the group gets all code.
    Region &region = op->getRegion(0);
    region.front().splitBlock(region.front().begin());
    builder.setInsertionPointToStart(&region.front());
    omp::TaskgroupOp group = create();
    builder.create<omp::TerminatorOp>(loc);
    group.getRegion().getBlocks().splice(
        group.getRegion().end(), region.getBlocks(), std::next(region.begin()),
        region.end());
    return group;
  }

  // Nothing may stand between the wrappers of a loop. With DISTRIBUTE, the
  // parallel region ends after the loop, and has the barrier.
  const bool isDistributed = isa<omp::DistributeOp>(op->getParentOp());
  Operation *whole = isDistributed ? op->getParentOp() : op;
  builder.setInsertionPoint(whole);
  omp::TaskgroupOp group = create();
  if (!isDistributed && !op->hasAttr("nowait"))
    builder.create<omp::BarrierOp>(loc);
  builder.createBlock(&group.getRegion());
  whole->moveBefore(builder.create<omp::TerminatorOp>(loc));
  return group;
}

static bool isTooWide(omp::DeclareReductionOp declaration) {
  Type type = hlfir::getFortranElementType(declaration.getType());
  if (auto complex = dyn_cast<fir::ComplexType>(type))
    type = complex.getEleType(fir::getKindMapping(declaration));
  return type.getIntOrFloatBitWidth() > 64;
}

/// Remove item number \p index, whose code is to use \p replacement.
static void replace(ReductionList list, size_t index, Value replacement) {
  for (auto [copy, body] : list.getBodies(index))
    copy.replaceAllUsesWith(replacement);
  list.erase(index);
}

static LogicalResult prepare(ReductionList list, bool isForGPU) {
  Operation *op = list.op;
  const bool isGroup = isa<omp::TaskgroupOp>(op);
  std::optional<ReductionList> group;
  for (size_t index = list.size(); index--;) {
    omp::DeclareReductionOp declaration = list.getDeclaration(index);
    Value original = list.getOriginals()[index].get();
    if (!declaration->hasAttr(fir::kReproducibleSumAttrName)) {
      if (isGroup)
        replace(list, index, original);
      continue;
    }
    if (isTooWide(declaration))
      return emitError(op->getLoc())
             << "the sum '" << list.getName(index)
             << "' cannot be reproducible: that takes real or complex numbers "
                "of up to 64 bits";
    for (auto [copy, body] : list.getBodies(index))
      assignInPlace(op, copy);
    if (isGroup || isForGPU)
      continue;
    if (!group)
      group = ReductionList{createGroup(op)};
    replace(list, index, group->append(original, declaration));
  }
  return success();
}

LogicalResult fir::offload::prepareSums(ModuleOp module) {
  for (auto declaration : module.getOps<omp::DeclareReductionOp>())
    if (isAddition(declaration))
      declaration->setAttr(fir::kReproducibleSumAttrName,
                           UnitAttr::get(module.getContext()));
  for (const ReductionList list : ReductionList::findAll(module))
    if (failed(prepare(list, isForGPU(module))))
      return failure();
  return success();
}
