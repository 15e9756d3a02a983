//===- OMPKernelArguments.cpp - Pass descriptors by value -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// For an item, a kernel gets the device's address of the first element. This
// pass adds the bounds and strides as further arguments, from which the region
// builds the variable's descriptor. So a launch copies no descriptor, and the
// optimizer sees values in place of memory.
//
// OpenMP forbids a region to leave a mapped pointer or allocatable associated
// differently, so nothing need come back.
//
//===----------------------------------------------------------------------===//

#include "OMPOffload.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "flang/Optimizer/Transforms/OMPMapItems.h"

using namespace mlir;
using namespace fir::offload;

/// A CUDA kernel's parameters have at most 4096 bytes, and the runtime adds
/// one.
static constexpr size_t kMaxArguments = 480;

namespace {
class Unpacker {
public:
  explicit Unpacker(omp::TargetOp target)
      : target(target), loc(target.getLoc()),
        host(target, fir::getKindMapping(target)),
        region(target, fir::getKindMapping(target)), i64(host.getI64Type()) {
    host.setInsertionPoint(target);
    region.setInsertionPointToStart(&target.getRegion().front());
  }

  void unpack(omp::MapInfoOp item, BlockArgument argument) {
    map = item;
    const Type type = argument.getType();
    SmallVector<OpOperand *> uses;
    for (OpOperand &use : argument.getUses())
      uses.push_back(&use);
    argument.setType(map.getType());
    if (uses.empty())
      return;

    // On the host the region gets the item itself.
    Value address = argument;
    if (!isForDevice(target))
      address = region.create<fir::LoadOp>(
          loc, getWord(region, loc, argument, kDescriptor + kBase));
    Value variable;
    if (auto box = dyn_cast<fir::BaseBoxType>(fir::unwrapRefType(type))) {
      variable = describe(box, address);
      if (type == box)
        variable = region.create<fir::LoadOp>(loc, variable);
      if (map->hasAttr(kOptionalAttrName))
        variable = region.create<arith::SelectOp>(
            loc, isNonzero(read(kHeader)), variable,
            region.create<fir::AbsentOp>(loc, type));
    } else {
      variable = region.createConvert(loc, type, address);
    }
    for (OpOperand *use : uses)
      use->set(variable);
  }

  /// Add the arguments for what `unpack` has read of the items.
  void finish() {
    const uint64_t implicit = llvm::to_underlying(MapFlags::OMP_MAP_IMPLICIT);
    if (target.getMapOperands().size() + words.size() <= kMaxArguments) {
      for (const Word &word : words) {
        omp::MapInfoOp copy = createMap(host, loc, word.address, "", implicit);
        copy.setMapCaptureType(omp::VariableCaptureKind::ByCopy);
        word.load->setOperand(0, addArgument(target, copy, copy.getType()));
      }
      return;
    }
    Value block = host.createTemporary(
        loc, fir::SequenceType::get({static_cast<int64_t>(words.size())}, i64));
    Value argument = addArgument(
        target,
        createMap(host, loc, block, "",
                  implicit | llvm::to_underlying(MapFlags::OMP_MAP_TO)),
        block.getType());
    for (auto [index, word] : llvm::enumerate(words)) {
      host.create<fir::StoreOp>(loc,
                                host.create<fir::LoadOp>(loc, word.address),
                                getWord(host, loc, block, index));
      region.setInsertionPoint(word.load);
      word.load->setOperand(0, getWord(region, loc, argument, index));
    }
  }

private:
  struct Word {
    /// In the host's item.
    Value address;
    /// In the region. `finish` gives it its operand.
    Operation *load;
  };

  /// One word of the host's descriptor.
  Value read(unsigned index) {
    Value address = getWord(host, loc, map.getVarPtr(), kDescriptor + index);
    Value value = region.create<fir::LoadOp>(loc, address);
    words.push_back({address, value.getDefiningOp()});
    return value;
  }

  Value isNonzero(Value word) {
    return region.create<arith::CmpIOp>(
        loc, arith::CmpIPredicate::ne, word,
        region.createIntegerConstant(loc, i64, 0));
  }

  /// Make a descriptor like the host's for the elements at \p address, and
  /// return where it is. What \p type implies stays a constant.
  Value describe(fir::BaseBoxType type, Value address) {
    const unsigned rank = fir::getBoxRank(type);
    const Type index = region.getIndexType();
    const bool isAllocatable = fir::isAllocatableType(type);
    SmallVector<Value> bounds;
    for (unsigned word = kDimensions; bounds.size() != size_t{2} * rank;
         word += kWordsPerDimension) {
      // The declaration gives any other variable its lower bounds.
      bounds.push_back(
          isAllocatable || fir::isPointerType(type)
              ? region.createConvert(loc, index, read(word + kLowerBound))
              : region.createIntegerConstant(loc, index, 1));
      bounds.push_back(region.createConvert(loc, index, read(word + kExtent)));
    }
    Value shape;
    if (rank)
      shape = region.create<fir::ShapeShiftOp>(
          loc, region.getType<fir::ShapeShiftType>(rank), bounds);
    SmallVector<Value, 1> length;
    if (auto string = dyn_cast<fir::CharacterType>(type.unwrapInnerType());
        string && string.hasDynamicLen())
      length.push_back(region.create<arith::DivSIOp>(
          loc, read(kElementSize),
          region.createIntegerConstant(loc, i64, string.getFKind())));

    Type pointer = type.getEleTy();
    if (!fir::isa_ref_type(pointer))
      pointer = region.getRefType(pointer);
    Value descriptor = region.create<fir::AllocaOp>(loc, type);
    region.create<fir::StoreOp>(
        loc,
        region.create<fir::EmboxOp>(loc, type,
                                    region.createConvert(loc, pointer, address),
                                    shape, /*slice=*/Value(), length),
        descriptor);

    const bool isPolymorphic = isa<fir::ClassType>(type);
    const unsigned end = kDimensions + rank * kWordsPerDimension;
    if (!isAllocatable || isPolymorphic)
      for (unsigned word = kDimensions + kStride; word < end;
           word += kWordsPerDimension)
        setDescriptorWord(region, loc, descriptor, word, read(word));
    if (isPolymorphic) {
      setDescriptorWord(region, loc, descriptor, kElementSize,
                        read(kElementSize));
      setDynamicType(descriptor, type, end);
    }
    return descriptor;
  }

  /// A device has a table of its own for the declared type. It cannot tell
  /// which extension the host's table stands for, and so gets none.
  void setDynamicType(Value descriptor, fir::BaseBoxType type, unsigned word) {
    Value slot = getWord(host, loc, map.getVarPtr(), kDescriptor + word);
    Value dynamic = host.create<fir::LoadOp>(loc, slot);
    Value declared =
        host.createConvert(loc, i64,
                           host.create<fir::TypeDescOp>(
                               loc, TypeAttr::get(type.unwrapInnerType())));
    Value zero = host.createIntegerConstant(loc, i64, 0);
    Value extension = host.createTemporary(loc, i64);
    host.create<fir::StoreOp>(
        loc,
        host.create<arith::SelectOp>(
            loc,
            host.create<arith::CmpIOp>(loc, arith::CmpIPredicate::eq, dynamic,
                                       declared),
            zero, dynamic),
        extension);

    Value value = region.create<fir::LoadOp>(loc, extension);
    words.push_back({extension, value.getDefiningOp()});
    Value own =
        region.createConvert(loc, i64,
                             region.create<fir::TypeDescOp>(
                                 loc, TypeAttr::get(type.unwrapInnerType())));
    setDescriptorWord(region, loc, descriptor, word,
                      region.create<arith::SelectOp>(
                          loc, isNonzero(value),
                          isForDevice(target)
                              ? region.createIntegerConstant(loc, i64, 0)
                              : value,
                          own));
  }

  omp::TargetOp target;
  Location loc;
  fir::FirOpBuilder host;
  fir::FirOpBuilder region;
  Type i64;
  /// The one that is being unpacked.
  omp::MapInfoOp map;
  SmallVector<Word> words;
};
} // namespace

LogicalResult fir::offload::unpackArguments(ModuleOp module) {
  SmallVector<omp::TargetOp> targets;
  module.walk([&](omp::TargetOp target) { targets.push_back(target); });
  for (omp::TargetOp target : targets) {
    Unpacker unpacker(target);
    for (BlockArgument argument : target.getRegion().getArguments())
      if (omp::MapInfoOp map = getMap(argument); map && isItem(map))
        unpacker.unpack(map, argument);
    unpacker.finish();
  }
  return success();
}
