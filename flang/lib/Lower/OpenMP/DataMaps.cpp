//===- DataMaps.cpp - Lowering the maps of device constructs --------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DataMaps.h"

#include "ClauseProcessor.h"
#include "CompoundConstructs.h"
#include "ConstructClauses.h"
#include "flang/Lower/PFTBuilder.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "flang/Optimizer/Transforms/OMPOffloadPasses.h"
#include "flang/Parser/openmp-modifiers.h"
#include "flang/Semantics/tools.h"

namespace Fortran::lower::omp {

namespace items = fir::offload;
using llvm::omp::Directive;
using semantics::Symbol;

static constexpr MapFlags kBothWays =
    static_cast<MapFlags>(llvm::to_underlying(MapFlags::OMP_MAP_TO) |
                          llvm::to_underlying(MapFlags::OMP_MAP_FROM));

static void refuseVariable(mlir::Location loc, llvm::StringRef name,
                           llvm::StringRef reason) {
  refuse(loc, "'" + name + "' " + reason);
}

void isolateInternalCalls(mlir::Operation *construct) {
  construct->walk([&](fir::CallOp call) {
    if (!call.getCallee() || call.getArgs().empty() ||
        construct->isAncestor(
            call.getArgs().back().getParentRegion()->getParentOp()))
      return;
    fir::FirOpBuilder builder(call, fir::getKindMapping(call));
    builder.setInsertionPoint(call);
    const mlir::Type type = fir::unwrapRefType(call.getArgs().back().getType());
    mlir::Value tuple = builder.createTemporary(call.getLoc(), type);
    builder.create<fir::StoreOp>(
        call.getLoc(), builder.create<fir::ZeroOp>(call.getLoc(), type), tuple);
    call->setOperand(call->getNumOperands() - 1, tuple);
    call->setAttr(fir::kWithoutHostAttrName, builder.getUnitAttr());
  });
}

static mlir::Value getBase(AbstractConverter &converter, const Symbol &symbol) {
  return fir::getBase(converter.getSymbolExtendedValue(symbol));
}

static bool isPlain(AbstractConverter &converter, const Symbol &symbol) {
  if (const auto *common = symbol.detailsIf<semantics::CommonBlockDetails>())
    return llvm::none_of(common->objects(), [&](const auto &member) {
      return semantics::IsPointer(*member) ||
             items::hasDescriptorComponents(converter.genType(*member));
    });
  mlir::Value base = getBase(converter, symbol);
  if (auto declare = base.getDefiningOp<hlfir::DeclareOp>())
    base = declare.getBase();
  // An equivalenced variable is a pointer, and may overlap others.
  const auto reference = mlir::dyn_cast<fir::ReferenceType>(base.getType());
  const mlir::Type type = reference ? reference.getEleTy() : nullptr;
  // A plain map takes each string of an array for one character.
  const bool isStrings = mlir::isa_and_present<fir::SequenceType>(type) &&
                         fir::isa_char(fir::unwrapSequenceType(type));
  return type && !isStrings &&
         !mlir::isa<fir::BaseBoxType, fir::BoxProcType>(type) &&
         !fir::hasDynamicSize(type) && !items::hasDescriptorComponents(type);
}

/// Whether an enclosing USE_DEVICE_ADDR has \p symbol. A target region then
/// takes it as HAS_DEVICE_ADDR would.
static bool hasDeviceAddress(AbstractConverter &converter,
                             const Symbol &symbol) {
  mlir::Value address = converter.getSymbolAddress(symbol);
  mlir::Operation *declare = address ? address.getDefiningOp() : nullptr;
  return declare && declare->hasAttr(items::kOnDeviceAttrName);
}

static bool isDeclareTarget(const Symbol &symbol) {
  return symbol.GetUltimate().test(Symbol::Flag::OmpDeclareTarget);
}

static MapFlags getFlags(const clause::Map &map, Directive directive) {
  using Type = clause::Map::MapType;
  const Type byDefault =
      directive == Directive::OMPD_target_enter_data  ? Type::To
      : directive == Directive::OMPD_target_exit_data ? Type::From
                                                      : Type::Tofrom;
  MapFlags flags = MapFlags::OMP_MAP_NONE;
  // Always is the only modifier in the parse tree.
  if (std::get<std::optional<clause::Map::MapTypeModifiers>>(map.t))
    flags |= MapFlags::OMP_MAP_ALWAYS;
  switch (std::get<std::optional<Type>>(map.t).value_or(byDefault)) {
  case Type::To:
    return flags | MapFlags::OMP_MAP_TO;
  case Type::From:
    return flags | MapFlags::OMP_MAP_FROM;
  case Type::Tofrom:
    return flags | kBothWays;
  case Type::Delete:
    return flags | MapFlags::OMP_MAP_DELETE;
  default:
    return flags;
  }
}

mlir::Value genItem(AbstractConverter &converter, const Symbol &variable,
                    const SomeExpr *part, StatementContext &stmtCtx,
                    mlir::Location loc) {
  const Symbol &ultimate = variable.GetUltimate();
  const std::string name =
      part ? part->AsFortran() : variable.name().ToString();
  if (semantics::IsProcedure(part ? *evaluate::GetLastSymbol(*part) : ultimate))
    refuseVariable(loc, name,
                   "is a procedure of the host, which a device cannot call");
  if (evaluate::IsAssumedRank(ultimate))
    refuseVariable(loc, name,
                   "has an assumed rank, and cannot be mapped; put SELECT RANK "
                   "around the construct");
  if (!part && semantics::IsUnlimitedPolymorphic(ultimate))
    refuseVariable(loc, name,
                   "is CLASS(*), and cannot be mapped; put SELECT TYPE around "
                   "the construct");
  if (part && evaluate::HasVectorSubscript(*part))
    refuseVariable(loc, name, "has a vector subscript, and cannot be mapped");

  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  const fir::ExtendedValue value = converter.getSymbolExtendedValue(variable);
  mlir::Value base = fir::getBase(value);
  mlir::Value isPresent;
  if (semantics::IsOptional(ultimate))
    isPresent =
        builder.create<fir::IsPresentOp>(loc, builder.getI1Type(), base);
  return items::createItem(builder, loc, isPresent, [&]() -> mlir::Value {
    if (part) {
      // A subscript's temporaries must not outlive the test for presence.
      stmtCtx.pushScope();
      mlir::Value box = fir::getBase(converter.genExprBox(loc, *part, stmtCtx));
      stmtCtx.finalizeAndPop();
      return box;
    }
    if (value.getBoxOf<fir::MutableBoxValue>())
      return builder.create<fir::LoadOp>(loc, base);
    return builder.createBox(loc, value);
  });
}

void DataMaps::addClauses(const List<Clause> &clauses) {
  for (const Clause &clause : clauses) {
    const ObjectList *objects = nullptr;
    MapFlags flags = items::kOnDevice;
    if (const auto *map = std::get_if<clause::Map>(&clause.u)) {
      objects = &std::get<ObjectList>(map->t);
      flags = getFlags(*map, directive);
    } else if (const auto *to = std::get_if<clause::To>(&clause.u)) {
      objects = &std::get<ObjectList>(to->t);
      flags = MapFlags::OMP_MAP_TO;
    } else if (const auto *from = std::get_if<clause::From>(&clause.u)) {
      objects = &std::get<ObjectList>(from->t);
      flags = MapFlags::OMP_MAP_FROM;
    } else if (const auto *has =
                   std::get_if<clause::HasDeviceAddr>(&clause.u)) {
      objects = &has->v;
    } else if (const auto *is = std::get_if<clause::IsDevicePtr>(&clause.u)) {
      objects = &is->v;
    } else {
      continue;
    }
    const parser::OmpDataModifiers modifiers(clause.source);
    if (modifiers.close)
      flags |= MapFlags::OMP_MAP_CLOSE;
    if (modifiers.present)
      flags |= MapFlags::OMP_MAP_PRESENT;
    const mlir::Location loc = clause.source.empty()
                                   ? converter.getCurrentLocation()
                                   : converter.genLocation(clause.source);
    for (const Object &object : *objects)
      if (clause.id != llvm::omp::OMPC_is_device_ptr ||
          !semantics::IsBuiltinCPtr(*object.sym()))
        addObject(object, flags, loc);
  }
}

void DataMaps::addObject(const Object &object, MapFlags flags,
                         mlir::Location loc) {
  const Symbol &symbol = *object.sym();
  const bool isOnDevice = flags == items::kOnDevice;
  if (isOnDevice && symbol.owner().IsDerivedType())
    refuseVariable(loc, symbol.name().ToString(),
                   "is a component; name a pointer to it in this clause");
  if (const Symbol &variable =
          object.ref() ? *evaluate::GetFirstSymbol(*object.ref()) : symbol;
      directive == Directive::OMPD_target &&
      hasDeviceAddress(converter, variable))
    return addVariable(variable, items::kOnDevice, loc);
  if (!isOnDevice && object.ref() &&
      !evaluate::UnwrapWholeSymbolDataRef(object.ref()))
    return addPart(*object.ref(), flags, loc);
  if (!isOnDevice && isPlain(converter, symbol))
    return addPlain(object, flags, loc);
  if (const auto *common = symbol.detailsIf<semantics::CommonBlockDetails>())
    for (const auto &member : common->objects())
      addVariable(*member, flags, loc);
  else
    addVariable(symbol, flags, loc);
}

mlir::omp::MapInfoOp DataMaps::findMap(const Symbol &symbol) const {
  for (auto [mapped, map] : llvm::zip_first(symbols, result.mapVars))
    if (&mapped->GetUltimate() == &symbol.GetUltimate())
      return map.getDefiningOp<mlir::omp::MapInfoOp>();
  return {};
}

void DataMaps::addPlain(const Object &object, MapFlags flags,
                        mlir::Location loc) {
  // Two maps of one variable would each count as the other's reference.
  mlir::omp::MapInfoOp map = findMap(*object.sym());
  if (map) {
    flags |= static_cast<MapFlags>(*map.getMapType());
  } else {
    const clause::Map one{{std::nullopt, std::nullopt, std::nullopt,
                           std::nullopt, ObjectList{object}}};
    ClauseProcessor(
        converter, semaCtx,
        {makeClause(llvm::omp::OMPC_map, one, object.sym()->name())})
        .processMap(loc, stmtCtx, result, &symbols, &locs, &types);
    map = result.mapVars.back().getDefiningOp<mlir::omp::MapInfoOp>();
    map->setLoc(loc);
  }
  map.setMapType(llvm::to_underlying(flags));
}

void DataMaps::bind(const Symbol &symbol, mlir::omp::MapInfoOp map) {
  result.mapVars.push_back(map);
  symbols.push_back(&symbol);
  types.push_back(getBase(converter, symbol).getType());
  locs.push_back(map.getLoc());
}

/// A region must use the same descriptor as the procedures that it calls, and a
/// LINK variable's pointer is set by a plain map. So for these, map the bytes
/// of \p symbol itself. Returns the flags for an item that lies in those bytes.
MapFlags DataMaps::addStorage(const Symbol &symbol, MapFlags flags,
                              mlir::Location loc) {
  const Symbol &ultimate = symbol.GetUltimate();
  const bool isDescriptor = semantics::IsAllocatableOrPointer(ultimate);
  const bool isLink = ultimate.test(Symbol::Flag::AccLink);
  if (!isDeclareTarget(symbol) || directive == Directive::OMPD_target_update ||
      flags == items::kOnDevice ||
      semantics::FindCommonBlockContaining(ultimate) ||
      !(isLink || (isDescriptor && directive == Directive::OMPD_target)))
    return flags;
  if (!findMap(symbol)) {
    // The tuple keeps later passes from mapping a descriptor's target too.
    fir::FirOpBuilder &builder = converter.getFirOpBuilder();
    mlir::Value base = getBase(converter, symbol);
    mlir::Value bytes =
        builder.createConvert(loc,
                              builder.getRefType(builder.getTupleType(
                                  {fir::unwrapRefType(base.getType())})),
                              base);
    bind(symbol, items::createMap(
                     builder, loc, bytes, symbol.name().ToString(),
                     llvm::to_underlying(flags & MapFlags::OMP_MAP_DELETE)));
  }
  return isDescriptor ? flags : flags | items::kLinked;
}

void DataMaps::addVariable(const Symbol &symbol, MapFlags flags,
                           mlir::Location loc) {
  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  flags = addStorage(symbol, flags, loc);
  mlir::omp::MapInfoOp map = items::createMap(
      builder, loc, genItem(converter, symbol, nullptr, stmtCtx, loc),
      symbol.name().ToString(), llvm::to_underlying(flags) | items::kItemFlag);
  if (findMap(symbol)) {
    map->setAttr(items::kKeepAttrName, builder.getUnitAttr());
    unbound.push_back(map);
    return;
  }
  const Symbol &ultimate = symbol.GetUltimate();
  if (semantics::IsOptional(ultimate))
    map->setAttr(items::kOptionalAttrName, builder.getUnitAttr());
  else if (!ultimate.Rank() && !semantics::IsAllocatableOrPointer(ultimate) &&
           !isDeclareTarget(symbol) && flags != items::kOnDevice)
    map->setAttr(items::kHostObjectAttrName, builder.getUnitAttr());
  bind(symbol, map);
}

/// Whether \p path leaves the storage of its variable.
static bool followsComponent(const semantics::SymbolVector &path) {
  return llvm::any_of(llvm::drop_begin(path), [](const Symbol &component) {
    return semantics::IsAllocatableOrPointer(component);
  });
}

void DataMaps::addPart(const SomeExpr &part, MapFlags flags,
                       mlir::Location loc) {
  parts.push_back(evaluate::GetSymbolVector(part));
  const Symbol &variable = parts.back().front();
  if (!followsComponent(parts.back()))
    flags = addStorage(variable, flags, loc);
  // The analyzed expression has kinds and conversions that the source has not.
  std::string name;
  for (const Symbol &symbol : parts.back())
    name += (name.empty() ? "" : "%") + symbol.name().ToString();
  unbound.push_back(
      items::createMap(converter.getFirOpBuilder(), loc,
                       genItem(converter, variable, &part, stmtCtx, loc), name,
                       llvm::to_underlying(flags) | items::kItemFlag));
}

static bool hasPartOf(llvm::ArrayRef<semantics::SymbolVector> parts,
                      const Symbol &symbol) {
  return llvm::any_of(parts, [&](const semantics::SymbolVector &path) {
    return &path.front()->GetUltimate() == &symbol.GetUltimate();
  });
}

/// Whether the parts of \p symbol that clauses name are all that \p eval needs.
bool DataMaps::arePartsEnough(const Symbol &symbol,
                              pft::Evaluation &eval) const {
  llvm::SmallPtrSet<const Symbol *, 4> named;
  for (const semantics::SymbolVector &path : parts) {
    if (&path.front()->GetUltimate() != &symbol.GetUltimate())
      continue;
    if (path.size() == 1)
      return true;
    named.insert(&*path[1]);
  }
  if (named.empty() ||
      items::hasDescriptorComponents(getBase(converter, symbol).getType()))
    return false;
  bool usesOthers = false;
  pft::visitAllSymbols(eval, [&](const Symbol &used) {
    usesOthers |=
        &used.owner() == &(*named.begin())->owner() && !named.contains(&used);
  });
  return !usesOthers;
}

bool DataMaps::addImplicitItem(const Symbol &symbol,
                               const ConstructQueue &queue,
                               pft::Evaluation &eval, mlir::Location loc) {
  if (hasDeviceAddress(converter, symbol)) {
    addVariable(symbol, items::kOnDevice, loc);
    return true;
  }
  if (!hasPartOf(parts, symbol) && isPlain(converter, symbol))
    return false;
  const MapFlags flags =
      arePartsEnough(symbol, eval)
          ? items::kOnlyLookedUp
          : getImplicitMapType(queue, symbol, /*isScalar=*/false)
                .value_or(kBothWays);
  addVariable(symbol, flags | MapFlags::OMP_MAP_IMPLICIT, loc);
  return true;
}

void DataMaps::markUnlisted(const ConstructQueue &queue) {
  for (const Symbol *symbol : symbols) {
    mlir::omp::MapInfoOp map = findMap(*symbol);
    if (*map.getMapType() & llvm::to_underlying(MapFlags::OMP_MAP_IMPLICIT) &&
        needsClause(queue, *symbol) && !hasPartOf(parts, *symbol))
      map->setAttr(items::kUnlistedAttrName,
                   mlir::UnitAttr::get(map.getContext()));
  }
}

void DataMaps::finish() {
  for (mlir::Value map : unbound) {
    result.mapVars.push_back(map);
    types.push_back(map.getType());
    locs.push_back(map.getLoc());
  }
}

} // namespace Fortran::lower::omp
