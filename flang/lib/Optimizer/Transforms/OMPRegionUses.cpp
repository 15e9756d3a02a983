//===- OMPRegionUses.cpp - Map only what a region uses --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowering maps each variable that a target construct names, be it only in a
// clause such as DEPEND, and an object with all that it owns. A kernel of a
// real program uses a few arrays of a large object. So:
//
// - An allocatable component of a scalar becomes an argument of its own. The
//   kernel then reads no descriptor from memory, and may not need the object.
// - An implicit map that the region does not use is dropped.
// - Any other is told which allocatable components to map.
//
//===----------------------------------------------------------------------===//

#include "OMPOffload.h"
#include "flang/Optimizer/Builder/BoxValue.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "flang/Optimizer/Transforms/OMPMapItems.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/StringMap.h"

#include <set>

using namespace mlir;
using namespace fir::offload;

static bool isImplicit(omp::MapInfoOp map) {
  return map.getMapType().value_or(0) &
         llvm::to_underlying(MapFlags::OMP_MAP_IMPLICIT);
}

/// The name of a private component is qualified with that of its type.
static StringRef getComponentName(hlfir::DesignateOp part) {
  const StringRef name = part.getComponentAttr();
  return name.substr(name.rfind('.') + 1);
}

BlockArgument fir::offload::addArgument(omp::TargetOp target,
                                        omp::MapInfoOp map, Type type) {
  // The last place may be that of the trip count.
  SmallVector<Value> maps = {map};
  llvm::append_range(maps, target.getMapOperands());
  target.getMapOperandsMutable().assign(maps);
  return target.getRegion().insertArgument(0U, type, map.getLoc());
}

namespace {
/// Makes arguments of the allocatable components of one object.
class ComponentHoister {
public:
  ComponentHoister(omp::TargetOp target, omp::MapInfoOp map)
      : target(target), map(map), builder(target, fir::getKindMapping(target)) {
    builder.setInsertionPoint(target);
  }

  /// \p object is the argument, or a component of it at the end of `path`.
  void visit(Value object) {
    for (Operation *user : llvm::to_vector(object.getUsers())) {
      if (isa<hlfir::DeclareOp, fir::ReboxOp>(user))
        for (Value alias : user->getResults())
          visit(alias);
      auto part = dyn_cast<hlfir::DesignateOp>(user);
      if (!part || !part.getComponentAttr() || part->getNumOperands() != 1)
        continue;
      path.push_back(part);
      const Type type = fir::unwrapRefType(part.getType());
      if (isa<fir::RecordType>(type))
        visit(part);
      else if (isa<fir::BaseBoxType>(type) && fir::isAllocatableType(type) &&
               !fir::isUnlimitedPolymorphicType(type))
        hoist(part);
      path.pop_back();
      if (part->use_empty())
        part.erase();
    }
  }

private:
  void hoist(hlfir::DesignateOp part) {
    // Any other user might allocate the component.
    if (!llvm::all_of(part->getUsers(),
                      llvm::IsaPred<fir::LoadOp, hlfir::AssignOp>))
      return;
    std::string name = map.getName().value_or("").str();
    for (hlfir::DesignateOp step : path)
      name += ("%" + getComponentName(step)).str();
    Value &argument = arguments[name];
    if (!argument)
      argument = addArgument(target, createComponentMap(name), part.getType());
    part.replaceAllUsesWith(argument);
  }

  omp::MapInfoOp createComponentMap(StringRef name) {
    const Location loc = map.getLoc();
    Value item = createItem(builder, loc, /*isPresent=*/{}, [&]() -> Value {
      Value address = builder.createConvert(
          loc,
          builder.getRefType(
              hlfir::getFortranElementType(path.front().getMemref().getType())),
          builder.create<fir::LoadOp>(
              loc,
              getWord(builder, loc, map.getVarPtr(), kDescriptor + kBase)));
      for (hlfir::DesignateOp step : path) {
        IRMapping mapping;
        mapping.map(step.getMemref(), address);
        address = builder.clone(*step, mapping)->getResult(0);
      }
      return builder.create<fir::LoadOp>(loc, address);
    });
    // A clause that names the object maps its components too.
    return createMap(builder, loc, item, name,
                     isImplicit(map)
                         ? *map.getMapType()
                         : kItemFlag |
                               llvm::to_underlying(MapFlags::OMP_MAP_IMPLICIT |
                                                   kOnlyLookedUp));
  }

  omp::TargetOp target;
  omp::MapInfoOp map;
  fir::FirOpBuilder builder;
  SmallVector<hlfir::DesignateOp> path;
  llvm::StringMap<Value> arguments;
};
} // namespace

/// Add to \p names the components that are reached from \p value. Returns false
/// if an object goes elsewhere as a whole, where any component may be used.
static bool collectComponents(Value value, std::set<StringRef> &names) {
  if (!hasDescriptorComponents(value.getType()))
    return true;
  return llvm::all_of(value.getUsers(), [&](Operation *user) {
    if (auto part = dyn_cast<hlfir::DesignateOp>(user);
        part && part.getComponentAttr())
      names.insert(getComponentName(part));
    if (isa<fir::BoxDimsOp, fir::BoxEleSizeOp, fir::IsPresentOp>(user) ||
        (isa<fir::ConvertOp>(user) &&
         user->getResult(0).getType().isIntOrIndex()))
      return true;
    const bool loadsDescriptor =
        isa<fir::LoadOp>(user) &&
        isa<fir::BaseBoxType>(user->getResultTypes()[0]);
    return (loadsDescriptor ||
            isa<hlfir::DeclareOp, hlfir::DesignateOp, hlfir::ParentComponentOp,
                fir::BoxAddrOp, fir::EmboxOp, fir::ReboxOp>(user)) &&
           llvm::all_of(user->getResults(), [&](Value result) {
             return collectComponents(result, names);
           });
  });
}

static void listComponents(omp::TargetOp target, omp::MapInfoOp map,
                           Value argument) {
  std::set<StringRef> names;
  if (!hasDescriptorComponents(argument.getType()) ||
      !collectComponents(argument, names))
    return;
  fir::FirOpBuilder builder(target, fir::getKindMapping(target));
  builder.setInsertionPoint(target);
  const Location loc = map.getLoc();
  Value list = fir::getBase(fir::factory::createStringLiteral(
      builder, loc, llvm::join(names, ",") + '\0'));
  builder.create<fir::StoreOp>(
      loc, builder.createConvert(loc, builder.getI64Type(), list),
      getWord(builder, loc, map.getVarPtr(), kComponents));
}

static void eraseUsers(Value value) {
  while (!value.use_empty()) {
    Operation *user = *value.user_begin();
    for (Value result : user->getResults())
      eraseUsers(result);
    user->erase();
  }
}

/// Whether \p argument is at most declared. Its value may be another variable's
/// bound, which counts as a use.
static bool isUnused(Value argument) {
  return llvm::all_of(argument.getUses(), [](OpOperand &use) {
    return isa<hlfir::DeclareOp, fir::ConvertOp, fir::ReboxOp>(
               use.getOwner()) &&
           use.getOperandNumber() == 0 &&
           llvm::all_of(use.getOwner()->getResults(), isUnused);
  });
}

LogicalResult fir::offload::mapOnlyWhatIsUsed(omp::TargetOp target) {
  Region &region = target.getRegion();
  for (BlockArgument argument : llvm::to_vector(region.getArguments())) {
    omp::MapInfoOp map = getMap(argument);
    if (!map)
      continue;
    if (map->hasAttr(kUnlistedAttrName) && !isUnused(argument))
      return emitError(target.getLoc())
             << "DEFAULTMAP(NONE) requires a clause for '"
             << map.getName().value_or("") << "'";
    if (map->hasAttr(kHostObjectAttrName))
      ComponentHoister(target, map).visit(argument);
  }

  for (BlockArgument argument : llvm::to_vector(region.getArguments())) {
    omp::MapInfoOp map = getMap(argument);
    if (!map || !isImplicit(map) || map.getName().value_or("").empty() ||
        map->hasAttr(kKeepAttrName) || !map.getMembers().empty())
      continue;
    if (!isUnused(argument)) {
      if (isItem(map))
        listComponents(target, map, argument);
      continue;
    }
    eraseUsers(argument);
    target.getMapOperandsMutable().erase(argument.getArgNumber());
    region.eraseArgument(argument.getArgNumber());
    map.erase();
  }
  return success();
}
