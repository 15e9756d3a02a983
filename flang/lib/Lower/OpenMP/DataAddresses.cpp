//===- DataAddresses.cpp - Clauses that take addresses --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DataAddresses.h"

#include "DataMaps.h"
#include "flang/Lower/AbstractConverter.h"
#include "flang/Lower/StatementContext.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Semantics/tools.h"

namespace Fortran::lower::omp {

namespace items = fir::offload;

/// Null if \p object is a whole variable.
static const SomeExpr *getPart(const Object &object) {
  return object.ref() && !evaluate::UnwrapWholeSymbolDataRef(object.ref())
             ? &*object.ref()
             : nullptr;
}

static mlir::omp::ClauseTaskDepend
convertKind(clause::Depend::TaskDependenceType kind) {
  switch (kind) {
  case clause::Depend::TaskDependenceType::In:
    return mlir::omp::ClauseTaskDepend::taskdependin;
  case clause::Depend::TaskDependenceType::Out:
    return mlir::omp::ClauseTaskDepend::taskdependout;
  default:
    return mlir::omp::ClauseTaskDepend::taskdependinout;
  }
}

void genDependences(AbstractConverter &converter, const List<Clause> &clauses,
                    StatementContext &stmtCtx,
                    mlir::omp::DependClauseOps &result) {
  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  for (const Clause &clause : clauses) {
    const auto *depend = std::get_if<clause::Depend>(&clause.u);
    if (!depend)
      continue;
    const mlir::Location loc = converter.genLocation(clause.source);
    const auto &list = std::get<clause::Depend::WithLocators>(depend->u).t;
    auto add = [&](mlir::Value address) {
      result.dependVars.push_back(address);
      result.dependTypeAttrs.push_back(
          builder.getAttr<mlir::omp::ClauseTaskDependAttr>(
              convertKind(std::get<clause::Depend::TaskDependenceType>(list))));
    };
    for (const Object &object : std::get<ObjectList>(list)) {
      const SomeExpr *part = getPart(object);
      const semantics::Symbol &variable =
          part ? *evaluate::GetFirstSymbol(*part) : *object.sym();
      mlir::Value base = converter.getSymbolAddress(variable);
      const bool isDescribed = part || mlir::isa<fir::BaseBoxType>(
                                           fir::unwrapRefType(base.getType()));
      // An allocatable has no elements before the task that allocates it, so
      // its descriptor counts too.
      if (!isDescribed ||
          (!part && semantics::IsAllocatable(variable.GetUltimate())))
        add(base);
      if (!isDescribed)
        continue;
      mlir::Value item = genItem(converter, variable, part, stmtCtx, loc);
      add(builder.createConvert(
          loc, builder.getRefType(builder.getIntegerType(8)),
          builder.create<fir::LoadOp>(
              loc, items::getWord(builder, loc, item,
                                  items::kDescriptor + items::kBase))));
    }
  }
}

namespace {
class DeviceAddresses {
public:
  DeviceAddresses(AbstractConverter &converter, mlir::omp::TargetDataOp data)
      : converter(converter), builder(converter.getFirOpBuilder()), data(data),
        loc(data.getLoc()), i64(builder.getI64Type()) {}

  /// Bind \p pointer, a TYPE(C_PTR), to a copy that holds the device's address.
  void bindPointer(const semantics::Symbol &pointer) {
    mlir::Value base = converter.getSymbolAddress(pointer);
    mlir::Value value = fir::factory::genCPtrOrCFunptrValue(builder, loc, base);
    mlir::Value item =
        items::createItem(builder, loc, /*isPresent=*/{}, [&]() -> mlir::Value {
          const mlir::Type byte = builder.getIntegerType(8);
          return builder.create<fir::EmboxOp>(
              loc, fir::BoxType::get(byte),
              builder.createConvert(loc, builder.getRefType(byte), value));
        });
    const mlir::Type type = fir::unwrapRefType(base.getType());
    mlir::Value copy = builder.createTemporary(loc, type);
    builder.create<fir::StoreOp>(
        loc, translate(item),
        fir::factory::genCPtrOrCFunptrAddr(builder, loc, copy, type));
    converter.bindSymbol(pointer, copy);
  }

  void bindVariable(const semantics::Symbol &variable, const SomeExpr *part) {
    rebase(variable, part);
    converter.getSymbolAddress(variable).getDefiningOp()->setAttr(
        items::kOnDeviceAttrName, builder.getUnitAttr());
  }

private:
  void rebase(const semantics::Symbol &variable, const SomeExpr *part) {
    StatementContext stmtCtx;
    mlir::Value address =
        translate(genItem(converter, variable, part, stmtCtx, loc));
    const fir::ExtendedValue value = converter.getSymbolExtendedValue(variable);
    mlir::Value base = fir::getBase(value);
    const mlir::Type box = fir::unwrapRefType(base.getType());
    if (!mlir::isa<fir::BaseBoxType>(box))
      return converter.bindSymbol(
          variable, fir::substBase(value, builder.createConvert(
                                              loc, base.getType(), address)));

    const bool isInMemory = box != base.getType();
    mlir::Value copy = builder.createTemporary(loc, box);
    mlir::Value isPresent =
        builder.create<fir::IsPresentOp>(loc, builder.getI1Type(), base);
    builder.genIfThen(loc, isPresent)
        .genThen([&] {
          builder.create<fir::StoreOp>(
              loc, isInMemory ? builder.create<fir::LoadOp>(loc, base) : base,
              copy);
          items::setDescriptorWord(builder, loc, copy, items::kBase, address);
        })
        .end();
    if (!isInMemory)
      copy = builder.create<fir::LoadOp>(loc, copy);
    copy = builder.create<mlir::arith::SelectOp>(loc, isPresent, copy, base);
    if (isInMemory)
      converter.bindSymbol(
          variable,
          fir::MutableBoxValue(
              copy, fir::factory::getNonDeferredLenParams(value), {}));
    else
      converter.bindSymbol(variable, fir::substBase(value, copy));
  }

  /// The start of the variable that \p item is in, on the device. It stays the
  /// host's if the item is not present or the `if` clause is false.
  mlir::Value translate(mlir::Value item) {
    mlir::func::FuncOp function = builder.createFunction(
        loc, "__tgt_fortran_device_offset",
        builder.getFunctionType({i64, builder.getRefType(i64)}, i64));
    mlir::Value origin = items::getWord(builder, loc, item, items::kOrigin);
    mlir::Value device = data.getDevice()
                             ? builder.createConvert(loc, i64, data.getDevice())
                             : builder.createIntegerConstant(
                                   loc, i64, llvm::omp::OMP_DEVICEID_UNDEF);
    mlir::Value offset =
        builder
            .genIfOp(loc, {i64},
                     data.getIfExpr() ? data.getIfExpr()
                                      : builder.createBool(loc, true),
                     /*withElseRegion=*/true)
            .genThen([&] {
              builder.create<fir::ResultOp>(
                  loc, builder
                           .create<fir::CallOp>(
                               loc, function, mlir::ValueRange{device, origin})
                           .getResults());
            })
            .genElse([&] {
              builder.create<fir::ResultOp>(
                  loc, builder.createIntegerConstant(loc, i64, 0));
            })
            .getResults()[0];
    return builder.create<mlir::arith::AddIOp>(
        loc, builder.create<fir::LoadOp>(loc, origin), offset);
  }

  AbstractConverter &converter;
  fir::FirOpBuilder &builder;
  mlir::omp::TargetDataOp data;
  mlir::Location loc;
  mlir::Type i64;
};
} // namespace

void bindDeviceAddresses(AbstractConverter &converter,
                         const List<Clause> &clauses,
                         mlir::omp::TargetDataOp data) {
  DeviceAddresses addresses(converter, data);
  for (const Clause &clause : clauses) {
    const auto *pointers = std::get_if<clause::UseDevicePtr>(&clause.u);
    const auto *variables = std::get_if<clause::UseDeviceAddr>(&clause.u);
    if (!pointers && !variables)
      continue;
    for (const Object &object : pointers ? pointers->v : variables->v) {
      const semantics::Symbol &symbol = *object.sym();
      if (const auto *common =
              symbol.detailsIf<semantics::CommonBlockDetails>())
        for (const auto &member : common->objects())
          addresses.bindVariable(*member, nullptr);
      else if (pointers && semantics::IsBuiltinCPtr(symbol) && !symbol.Rank())
        addresses.bindPointer(symbol);
      else
        addresses.bindVariable(symbol, getPart(object));
    }
  }
}

} // namespace Fortran::lower::omp
