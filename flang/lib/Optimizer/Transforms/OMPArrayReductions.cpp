//===- OMPArrayReductions.cpp - Reductions of whole arrays ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowering reduces an array through its descriptor, with a private copy on the
// heap and a loop in the combiner. A GPU's threads exchange and combine single
// elements, and the planner decides where the copies are. So such a reduction
// gets the address and number of the array's elements, and a declaration that
// initializes and combines one element. Its body gets a new descriptor, of the
// private elements. On a host, only reproducible sums are treated so.
//
//===----------------------------------------------------------------------===//

#include "OMPOffload.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/Builder/Runtime/Inquiry.h"
#include "flang/Optimizer/Builder/Runtime/Stop.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "flang/Optimizer/Transforms/OMPOffloadPasses.h"
#include "mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "flang-omp-offload"

using namespace mlir;
using fir::offload::ReductionList;
namespace attrs = mlir::omp::offload;

STATISTIC(numFlattened, "Number of reductions of descriptors flattened");

/// Clone the computation of \p value, with \p leaves in place of its loads.
static Value cloneComputation(Value value, OpBuilder &builder,
                              IRMapping &mapping, ValueRange &leaves) {
  if (Value done = mapping.lookupOrNull(value))
    return done;
  Operation *op = value.getDefiningOp();
  if (isa<fir::LoadOp>(op)) {
    assert(!leaves.empty() && "more loads than operands of the combiner");
    mapping.map(value, leaves.front());
    leaves = leaves.drop_front();
  } else {
    for (Value operand : op->getOperands())
      cloneComputation(operand, builder, mapping, leaves);
    builder.clone(*op, mapping);
  }
  return mapping.lookup(value);
}

/// Fill \p to with the computation of the value that \p from, the initializer
/// or combiner of a whole array, assigns to each element.
static void extractElementRegion(Region &from, Region &to, Type type,
                                 unsigned numArguments) {
  Value assigned;
  from.walk([&](Operation *op) {
    if (isa<fir::StoreOp, hlfir::AssignOp>(op) &&
        op->getOperand(0).getType() == type)
      assigned = op->getOperand(0);
  });
  assert(assigned && "the declaration assigns to no element");
  OpBuilder builder = OpBuilder::atBlockEnd(&to.emplaceBlock());
  while (numArguments--)
    to.addArgument(type, from.getLoc());
  IRMapping mapping;
  ValueRange leaves = to.getArguments();
  builder.create<omp::YieldOp>(
      from.getLoc(), cloneComputation(assigned, builder, mapping, leaves));
}

static omp::DeclareReductionOp declareForElement(omp::DeclareReductionOp whole,
                                                 Type type) {
  OpBuilder builder(whole);
  auto given =
      whole->getAttrOfType<FlatSymbolRefAttr>(fir::kElementReductionAttrName);
  StringAttr name =
      given ? given.getAttr()
            : builder.getStringAttr(whole.getSymName() + "_element");
  if (auto known =
          SymbolTable::lookupNearestSymbolFrom<omp::DeclareReductionOp>(whole,
                                                                        name))
    return known;
  auto element =
      builder.create<omp::DeclareReductionOp>(whole.getLoc(), name, type);
  extractElementRegion(whole.getInitializerRegion(),
                       element.getInitializerRegion(), type, 1);
  extractElementRegion(whole.getReductionRegion(), element.getReductionRegion(),
                       type, 2);
  return element;
}

namespace {
/// Rewrites one list item whose operand is the address of a descriptor.
class Flattener {
public:
  Flattener(Operation *op, Value original)
      : loc(op->getLoc()), builder(op, fir::getKindMapping(op)) {
    // Nothing may stand between the wrappers of a loop.
    auto distribute = dyn_cast<omp::DistributeOp>(op->getParentOp());
    builder.setInsertionPoint(
        distribute && isa<omp::WsloopOp>(op) ? distribute.getOperation() : op);
    box = builder.create<fir::LoadOp>(loc, original);
    described = fir::dyn_cast_ptrOrBoxEleTy(box.getType());
    Type index = builder.getIndexType();
    for (unsigned rank = 0; rank != fir::getBoxRank(box.getType()); ++rank) {
      auto dimension = builder.create<fir::BoxDimsOp>(
          loc, index, index, index, box,
          builder.createIntegerConstant(loc, index, rank));
      bounds.append({dimension.getLowerBound(), dimension.getExtent()});
    }
  }

  Type getElementType() const { return fir::unwrapSequenceType(described); }

  int64_t getLength() const {
    auto array = dyn_cast<fir::SequenceType>(described);
    if (!array)
      return 1;
    return array.hasDynamicExtents() ? attrs::kDynamicLength
                                     : array.getConstantArraySize();
  }

  /// The new operand for the original: the address of its elements, or of a
  /// pair as described at attrs::kDynamicLength.
  Value createOperand(bool isSum) {
    Value address =
        builder.createConvert(loc, builder.getRefType(getElementType()),
                              builder.create<fir::BoxAddrOp>(loc, box));
    if (getLength() != attrs::kDynamicLength)
      return address;

    checkContiguous(isSum);
    Value length = bounds[1];
    for (size_t index = 3; index < bounds.size(); index += 2)
      length = builder.create<arith::MulIOp>(loc, length, bounds[index]);
    const std::array<Value, 2> fields = {
        address, builder.createConvert(loc, builder.getI64Type(), length)};
    Type type = builder.getTupleType(ValueRange(fields).getTypes());
    Value pair = builder.create<fir::UndefOp>(loc, type);
    for (auto [index, field] : llvm::enumerate(fields))
      pair = builder.create<fir::InsertValueOp>(
          loc, type, pair, field,
          builder.getIndexArrayAttr(static_cast<int64_t>(index)));
    Value operand = builder.createTemporary(loc, type);
    builder.create<fir::StoreOp>(loc, pair, operand);
    return operand;
  }

  /// Make \p copy the address of the private elements, and give its users in
  /// \p body a descriptor of these.
  void retype(BlockArgument copy, Block &body) {
    builder.setInsertionPointToStart(&body);
    Value shape =
        bounds.empty()
            ? Value()
            : builder.create<fir::ShapeShiftOp>(
                  loc, builder.getType<fir::ShapeShiftType>(bounds.size() / 2),
                  bounds);
    Value descriptor = builder.create<fir::AllocaOp>(loc, box.getType());
    copy.replaceAllUsesWith(descriptor);
    copy.setType(builder.getRefType(getElementType()));
    Type target = cast<fir::BaseBoxType>(box.getType()).getEleTy();
    Value elements = builder.createConvert(
        loc, fir::isa_ref_type(target) ? target : builder.getRefType(target),
        copy);
    builder.create<fir::StoreOp>(
        loc, builder.create<fir::EmboxOp>(loc, box.getType(), elements, shape),
        descriptor);
  }

private:
  /// The descriptor may be of an outer sum, which no call may be given.
  Value genIsContiguousInline() {
    Type index = builder.getIndexType();
    auto constant = [&](int64_t number) {
      return builder.createIntegerConstant(loc, index, number);
    };
    auto isEqual = [&](Value left, Value right) {
      return builder.create<arith::CmpIOp>(loc, arith::CmpIPredicate::eq, left,
                                           right);
    };
    Value result = builder.createBool(loc, true);
    Value bytes = builder.create<fir::BoxEleSizeOp>(loc, index, box);
    for (unsigned rank = 0; rank != fir::getBoxRank(box.getType()); ++rank) {
      auto dimension = builder.create<fir::BoxDimsOp>(loc, index, index, index,
                                                      box, constant(rank));
      Value follows = isEqual(dimension.getByteStride(), bytes);
      Value isSingle = isEqual(dimension.getExtent(), constant(1));
      result = builder.create<arith::AndIOp>(
          loc, result, builder.create<arith::OrIOp>(loc, follows, isSingle));
      bytes = builder.create<arith::MulIOp>(loc, bytes, dimension.getExtent());
    }
    return builder.create<arith::OrIOp>(loc, result,
                                        isEqual(bytes, constant(0)));
  }

  void checkContiguous(bool isSum) {
    if (fir::isAllocatableType(box.getType()))
      return;
    Value isContiguous = isSum
                             ? genIsContiguousInline()
                             : fir::runtime::genIsContiguous(builder, loc, box);
    builder.genIfThen(loc, builder.genNot(loc, isContiguous))
        .genThen([&] {
          fir::runtime::genReportFatalUserError(
              builder, loc, "cannot reduce an array that is not contiguous");
        })
        .end();
  }

  Location loc;
  fir::FirOpBuilder builder;
  Value box;
  Type described;
  /// The lower bound and the extent of each dimension.
  SmallVector<Value> bounds;
};
} // namespace

static void flatten(ReductionList list) {
  const size_t count = list.size();
  if (!count)
    return;
  Operation *op = list.op;
  SmallVector<int64_t> lengths(count, 1);
  Builder builder(op->getContext());
  SmallVector<Attribute> names;
  SmallVector<bool> sums;
  for (size_t index = 0; index != count; ++index) {
    names.push_back(builder.getStringAttr(list.getName(index)));
    sums.push_back(
        list.getDeclaration(index)->hasAttr(fir::kReproducibleSumAttrName));
    Value original = list.getOriginals()[index].get();
    if (!isa<fir::BaseBoxType>(fir::unwrapRefType(original.getType())))
      continue;
    LLVM_DEBUG(llvm::dbgs() << "Flattening " << names.back() << " at "
                            << op->getLoc() << '\n');
    ++numFlattened;
    Flattener flattener(op, original);
    omp::DeclareReductionOp element = declareForElement(
        list.getDeclaration(index), flattener.getElementType());
    lengths[index] = flattener.getLength();
    list.setByValue(index, flattener.createOperand(sums.back()), element);

    BlockArgument copy = op->getRegion(0).getArgument(index);
    for (auto [argument, body] : list.getBodies(index))
      flattener.retype(argument, *body);
    copy.setType(fir::ReferenceType::get(flattener.getElementType()));
  }
  op->setAttr(attrs::kReductionLengths, builder.getDenseI64ArrayAttr(lengths));
  op->setAttr(attrs::kReductionNames, builder.getArrayAttr(names));
  if (llvm::is_contained(sums, true))
    op->setAttr(attrs::kReductionSums, builder.getDenseBoolArrayAttr(sums));
}

LogicalResult fir::offload::flattenReductions(ModuleOp module) {
  const bool isForGPU = fir::offload::isForGPU(module);
  for (const ReductionList list : ReductionList::findAll(module))
    if (isForGPU || isa<omp::TaskgroupOp>(list.op))
      flatten(list);

  for (auto declaration :
       llvm::make_early_inc_range(module.getOps<omp::DeclareReductionOp>()))
    if (SymbolTable::symbolKnownUseEmpty(declaration, module))
      declaration.erase();
  return success();
}
