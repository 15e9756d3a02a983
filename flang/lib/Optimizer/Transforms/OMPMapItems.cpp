//===- OMPMapItems.cpp - Maps that are descriptors ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/Transforms/OMPMapItems.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/Builder/LowLevelIntrinsics.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"

using namespace mlir;
using namespace fir::offload;

static constexpr unsigned kWordSize = 8;
static constexpr unsigned kAddendumWords = 2;

bool fir::offload::hasDescriptorComponents(Type type) {
  auto record = dyn_cast<fir::RecordType>(hlfir::getFortranElementType(type));
  return record && llvm::any_of(record.getTypeList(), [](const auto &field) {
           return isa<fir::BaseBoxType>(field.second) ||
                  hasDescriptorComponents(field.second);
         });
}

bool fir::offload::isItem(omp::MapInfoOp map) {
  return map.getMapType().value_or(0) & kItemFlag;
}

Value fir::offload::getWord(FirOpBuilder &builder, Location loc, Value words,
                            unsigned index) {
  return builder.create<fir::CoordinateOp>(
      loc, builder.getRefType(builder.getI64Type()), words,
      builder.createIntegerConstant(loc, builder.getIndexType(), index));
}

/// Alias analysis takes a descriptor and a word to be different memory, so only
/// a call may move one into the other.
static void copyWords(fir::FirOpBuilder &builder, Location loc, Value to,
                      Value from, unsigned count) {
  func::FuncOp memcpy = fir::factory::getLlvmMemcpy(builder);
  const Type pointer = memcpy.getArgumentTypes().front();
  builder.create<fir::CallOp>(
      loc, memcpy,
      ValueRange{builder.createConvert(loc, pointer, to),
                 builder.createConvert(loc, pointer, from),
                 builder.createIntegerConstant(loc, builder.getI64Type(),
                                               int64_t{count} * kWordSize),
                 builder.createBool(loc, false)});
}

static Value spill(fir::FirOpBuilder &builder, Location loc, Value value) {
  Value temporary = builder.createTemporary(loc, value.getType());
  builder.create<fir::StoreOp>(loc, value, temporary);
  return temporary;
}

void fir::offload::setDescriptorWord(FirOpBuilder &builder, Location loc,
                                     Value address, unsigned index,
                                     Value value) {
  Value words = builder.createConvert(loc,
                                      builder.getRefType(fir::SequenceType::get(
                                          {index + 1}, builder.getI64Type())),
                                      address);
  copyWords(builder, loc, getWord(builder, loc, words, index),
            spill(builder, loc, value), 1);
}

/// The variable, or the loaded allocatable or pointer, that \p part is in.
static Value getWhole(Value part) {
  Operation *op = part.getDefiningOp();
  if (isa_and_present<hlfir::DesignateOp, hlfir::ParentComponentOp,
                      fir::EmboxOp, fir::ReboxOp, fir::BoxAddrOp,
                      fir::ConvertOp, fir::CoordinateOp, fir::ArrayCoorOp,
                      fir::EmboxCharOp, fir::UnboxCharOp>(op))
    return getWhole(op->getOperand(0));
  auto declare = dyn_cast_or_null<hlfir::DeclareOp>(op);
  return declare ? declare.getOriginalBase() : part;
}

/// The descriptor from which \p whole is loaded, if the device may have it too.
static Value getHolder(Value whole) {
  auto load = whole.getDefiningOp<fir::LoadOp>();
  if (!load)
    return {};
  auto declare = load.getMemref().getDefiningOp<hlfir::DeclareOp>();
  return declare && declare.getMemref().getDefiningOp<fir::AllocaOp>()
             ? Value()
             : load.getMemref();
}

Value fir::offload::createItem(FirOpBuilder &builder, Location loc,
                               Value isPresent,
                               function_ref<Value()> describe) {
  fir::IfOp guard;
  if (isPresent) {
    guard = builder.create<fir::IfOp>(loc, isPresent, /*withElseRegion=*/true);
    builder.setInsertionPointToStart(&guard.getThenRegion().front());
  }
  Value box = describe();
  const auto type = cast<fir::BaseBoxType>(box.getType());
  const unsigned size =
      kDimensions + kWordsPerDimension * fir::getBoxRank(type);
  const unsigned count = kDescriptor + size + kAddendumWords;
  const Type i64 = builder.getI64Type();
  Value item =
      builder.createTemporary(loc, fir::SequenceType::get({count}, i64));
  auto set = [&](unsigned index, Value value) {
    builder.create<fir::StoreOp>(
        loc,
        value ? builder.createConvert(loc, i64, value)
              : builder.createIntegerConstant(loc, i64, 0),
        getWord(builder, loc, item, index));
  };

  Value whole = getWhole(box);
  set(kOrigin, isa<fir::BaseBoxType>(whole.getType())
                   ? builder.create<fir::BoxAddrOp>(loc, whole)
                   : whole);
  set(kHolder, getHolder(whole));
  set(kComponents, {});
  set(kDescriptor + size, {});
  copyWords(builder, loc, getWord(builder, loc, item, kDescriptor),
            spill(builder, loc, box),
            size + (fir::boxHasAddendum(type) ? kAddendumWords : 0));
  if (!guard)
    return item;
  builder.setInsertionPointToStart(&guard.getElseRegion().front());
  for (unsigned index = 0; index != count; ++index)
    set(index, {});
  builder.setInsertionPointAfter(guard);
  return item;
}

omp::MapInfoOp fir::offload::createMap(FirOpBuilder &builder, Location loc,
                                       Value variable, StringRef name,
                                       uint64_t flags) {
  return builder.create<omp::MapInfoOp>(
      loc, variable.getType(), variable,
      TypeAttr::get(fir::unwrapRefType(variable.getType())),
      /*var_ptr_ptr=*/Value(), /*members=*/ValueRange(),
      /*members_index=*/DenseIntElementsAttr(), /*bounds=*/ValueRange(),
      builder.getIntegerAttr(builder.getIntegerType(64, false),
                             static_cast<int64_t>(flags)),
      builder.getAttr<omp::VariableCaptureKindAttr>(
          omp::VariableCaptureKind::ByRef),
      builder.getStringAttr(name), builder.getBoolAttr(false));
}
