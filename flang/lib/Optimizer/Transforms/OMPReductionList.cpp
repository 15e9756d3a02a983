//===- OMPReductionList.cpp - The items of a construct --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OMPOffload.h"
#include "flang/Optimizer/Dialect/FIRType.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "flang/Optimizer/Support/InternalNames.h"
#include "mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using fir::offload::ReductionList;

static StringRef getDeclarationsName(Operation *op) {
  return isa<omp::TaskgroupOp>(op) ? "task_reductions" : "reductions";
}

static StringRef getByRefName(Operation *op) {
  return isa<omp::TaskgroupOp>(op) ? "task_reduction_vars_byref"
                                   : "reduction_vars_byref";
}

/// Let \p change edit the two lists of attributes of \p op.
static void
edit(Operation *op,
     function_ref<void(SmallVector<Attribute> &, SmallVector<bool> &)> change) {
  SmallVector<Attribute> declarations;
  SmallVector<bool> byRef;
  if (auto given = op->getAttrOfType<ArrayAttr>(getDeclarationsName(op))) {
    llvm::append_range(declarations, given);
    llvm::append_range(
        byRef,
        op->getAttrOfType<DenseBoolArrayAttr>(getByRefName(op)).asArrayRef());
  }
  change(declarations, byRef);
  // An operation without items must have neither.
  Builder builder(op->getContext());
  const bool isEmpty = declarations.empty();
  op->setInherentAttr(builder.getStringAttr(getDeclarationsName(op)),
                      isEmpty ? ArrayAttr()
                              : builder.getArrayAttr(declarations));
  op->setInherentAttr(builder.getStringAttr(getByRefName(op)),
                      isEmpty ? DenseBoolArrayAttr()
                              : builder.getDenseBoolArrayAttr(byRef));
}

std::vector<ReductionList> ReductionList::findAll(ModuleOp module) {
  std::vector<ReductionList> lists;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<omp::TeamsOp, omp::ParallelOp, omp::WsloopOp, omp::SectionsOp>(
            op) ||
        op->hasAttr(omp::offload::kSumsOfTeam))
      lists.push_back({op});
  });
  return lists;
}

MutableOperandRange ReductionList::getOriginals() const {
  return llvm::TypeSwitch<Operation *, MutableOperandRange>(op)
      .Case<omp::TeamsOp, omp::ParallelOp, omp::WsloopOp, omp::SectionsOp>(
          [](auto construct) { return construct.getReductionVarsMutable(); })
      .Default([](Operation *group) {
        return cast<omp::TaskgroupOp>(group).getTaskReductionVarsMutable();
      });
}

omp::DeclareReductionOp ReductionList::getDeclaration(size_t index) const {
  return SymbolTable::lookupNearestSymbolFrom<omp::DeclareReductionOp>(
      op, cast<SymbolRefAttr>(
              op->getAttrOfType<ArrayAttr>(getDeclarationsName(op))[index]));
}

SmallVector<std::pair<BlockArgument, Block *>>
ReductionList::getBodies(size_t index) const {
  Region &region = op->getRegion(0);
  if (auto loop = dyn_cast<omp::WsloopOp>(op))
    return {{region.getArgument(index),
             &loop.getWrappedLoop()->getRegion(0).front()}};
  if (!isa<omp::SectionsOp>(op))
    return {{region.getArgument(index), &region.front()}};
  SmallVector<std::pair<BlockArgument, Block *>> bodies;
  for (omp::SectionOp section : region.getOps<omp::SectionOp>())
    bodies.emplace_back(section.getRegion().getArgument(index),
                        &section.getRegion().front());
  return bodies;
}

std::string ReductionList::getName(size_t index) const {
  for (auto [copy, body] : getBodies(index))
    for (Operation *user : copy.getUsers())
      if (auto declare = dyn_cast<hlfir::DeclareOp>(user))
        return fir::NameUniquer::deconstruct(declare.getUniqName()).second.name;
  return "";
}

void ReductionList::setByValue(size_t index, Value original,
                               omp::DeclareReductionOp declaration) {
  getOriginals()[index].set(original);
  edit(op, [&](auto &declarations, auto &byRef) {
    declarations[index] = SymbolRefAttr::get(declaration);
    byRef[index] = false;
  });
}

Value ReductionList::append(Value original,
                            omp::DeclareReductionOp declaration) {
  getOriginals().append(original);
  edit(op, [&](auto &declarations, auto &byRef) {
    declarations.push_back(SymbolRefAttr::get(declaration));
    byRef.push_back(fir::isa_ref_type(declaration.getType()));
  });
  return op->getRegion(0).addArgument(original.getType(), op->getLoc());
}

void ReductionList::erase(size_t index) {
  if (isa<omp::SectionsOp>(op))
    for (auto [copy, body] : getBodies(index))
      body->eraseArgument(index);
  op->getRegion(0).eraseArgument(index);
  getOriginals().erase(index);
  edit(op, [&](auto &declarations, auto &byRef) {
    declarations.erase(declarations.begin() + index);
    byRef.erase(byRef.begin() + index);
  });
}
