//===- OMPInlineIntrinsics.cpp - Array intrinsics as loops ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Flang's runtime takes descriptors, chooses a type at run time, and returns an
// array on the heap. A GPU's thread should keep a small array in registers. So
// a reduction becomes a loop, and one with an array result becomes an
// hlfir.elemental around a loop, which later passes fuse with the expression
// that uses it.
//
// The runtime is left with strings, and with a DIM that is no constant.
//
// The runtime's SUM and DOT_PRODUCT round in another way than these loops. So
// where sums are to be reproducible, a host gets the loops as well.
//
//===----------------------------------------------------------------------===//

#include "OMPOffload.h"
#include "flang/Optimizer/Builder/Complex.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/Builder/HLFIRTools.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "flang/Optimizer/Transforms/OMPMapItems.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/ADT/TypeSwitch.h"

#define DEBUG_TYPE "flang-omp-offload"

using namespace mlir;
using hlfir::Entity;

STATISTIC(numIntrinsicsInlined, "Number of array intrinsics made loops");

namespace {
using Values = SmallVector<Value>;

/// How a reduction runs over the elements of an array.
struct Fold {
  Values start;
  /// The next state, from the last one, an element and its one-based indices.
  std::function<Values(ValueRange, Value, ValueRange)> step;
};

/// Rewrites one intrinsic.
class Inliner {
public:
  explicit Inliner(Operation *op)
      : op(op), loc(op->getLoc()), builder(op, fir::getKindMapping(op)),
        type(hlfir::getFortranElementType(op->getResult(0).getType())) {
    builder.setInsertionPoint(op);
    if (auto fast = dyn_cast<arith::ArithFastMathInterface>(op))
      builder.setFastMathFlags(fast.getFastMathFlagsAttr().getValue());
  }

  /// The value that replaces the intrinsic's, or null.
  Value run();

private:
  Value constant(Type of, int value);
  Value truth(Value x) {
    return builder.createConvert(loc, builder.getI1Type(), x);
  }
  Value add(Value x, Value y);
  Value multiply(Value x, Value y);
  Value choose(Value condition, Value x, Value y) {
    return builder.create<arith::SelectOp>(loc, condition, x, y);
  }
  Value load(Value array, ValueRange indices);
  Values getExtents(Value array);

  Values loop(Value extent, ValueRange start,
              function_ref<Values(Value, ValueRange)> body);
  Values fold(const Fold &how, Value array, Value mask, Values indices,
              ValueRange state);
  Value makeArray(ValueRange extents, function_ref<Value(ValueRange)> element);
  Value reduce(Value array, Value dim, Value mask, const Fold &how);

  Fold makeExtremum(Type element, bool isMax, Value back, unsigned numPlaces);
  Value findValue(Value array, Value dim, Value mask, bool isMax);
  template <typename Op>
  Value findPlace(Op intrinsic, bool isMax);
  Value sumProducts(Value extent,
                    function_ref<std::pair<Value, Value>(Value)> factors);
  Value multiplyMatrices(Value left, Value right);
  Value norm(Value array);

  Operation *op;
  Location loc;
  fir::FirOpBuilder builder;
  /// That of the result's elements.
  Type type;
};
} // namespace

Value Inliner::constant(Type of, int value) {
  return builder.convertWithSemantics(
      loc, of,
      isa<fir::LogicalType>(of)
          ? builder.createBool(loc, value)
          : builder.createIntegerConstant(loc, builder.getI32Type(), value));
}

/// For logicals, `.or.`.
Value Inliner::add(Value x, Value y) {
  if (isa<fir::LogicalType>(type))
    return builder.createConvert(
        loc, type, builder.create<arith::OrIOp>(loc, truth(x), truth(y)));
  if (fir::isa_complex(type))
    return builder.create<fir::AddcOp>(loc, x, y);
  if (fir::isa_real(type))
    return builder.create<arith::AddFOp>(loc, x, y);
  return builder.create<arith::AddIOp>(loc, x, y);
}

/// For logicals, `.and.`.
Value Inliner::multiply(Value x, Value y) {
  if (isa<fir::LogicalType>(type))
    return builder.createConvert(
        loc, type, builder.create<arith::AndIOp>(loc, truth(x), truth(y)));
  if (fir::isa_complex(type))
    return builder.create<fir::MulcOp>(loc, x, y);
  if (fir::isa_real(type))
    return builder.create<arith::MulFOp>(loc, x, y);
  return builder.create<arith::MulIOp>(loc, x, y);
}

Value Inliner::load(Value array, ValueRange indices) {
  const Entity entity =
      hlfir::derefPointersAndAllocatables(loc, builder, Entity(array));
  return hlfir::loadTrivialScalar(
      loc, builder, hlfir::getElementAt(loc, builder, entity, indices));
}

Values Inliner::getExtents(Value array) {
  return hlfir::getIndexExtents(loc, builder,
                                hlfir::genShape(loc, builder, Entity(array)));
}

Values Inliner::loop(Value extent, ValueRange start,
                     function_ref<Values(Value, ValueRange)> body) {
  Value one = builder.createIntegerConstant(loc, builder.getIndexType(), 1);
  auto result =
      builder.create<fir::DoLoopOp>(loc, one, extent, one, /*unordered=*/false,
                                    /*finalCountValue=*/false, start);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(result.getBody());
  builder.create<fir::ResultOp>(
      loc, body(result.getInductionVar(), result.getRegionIterArgs()));
  return result.getResults();
}

/// Run over the dimensions whose \p indices are null, the first innermost.
Values Inliner::fold(const Fold &how, Value array, Value mask, Values indices,
                     ValueRange state) {
  for (size_t dimension = indices.size(); dimension--;)
    if (!indices[dimension])
      return loop(getExtents(array)[dimension], state,
                  [&](Value index, ValueRange inner) {
                    indices[dimension] = index;
                    return fold(how, array, mask, indices, inner);
                  });

  auto orElse = [&](Value condition, function_ref<Values()> then,
                    ValueRange otherwise) -> Values {
    return builder
        .genIfOp(loc, otherwise.getTypes(), condition, /*withElseRegion=*/true)
        .genThen([&] { builder.create<fir::ResultOp>(loc, then()); })
        .genElse([&] { builder.create<fir::ResultOp>(loc, otherwise); })
        .getResults();
  };
  auto step = [&] { return how.step(state, load(array, indices), indices); };
  if (!mask)
    return step();
  auto test = [&] { return Values{truth(load(mask, indices))}; };
  // An optional argument that is absent selects every element.
  Value isSelected = Entity(mask).isVariable()
                         ? orElse(builder.create<fir::IsPresentOp>(
                                      loc, builder.getI1Type(), mask),
                                  test, builder.createBool(loc, true))[0]
                         : test()[0];
  return orElse(isSelected, step, state);
}

Value Inliner::makeArray(ValueRange extents,
                         function_ref<Value(ValueRange)> element) {
  // An ordered one gets a temporary, so MATMUL computes no element twice.
  const bool isUnordered =
      llvm::none_of(op->getUsers(), llvm::IsaPred<hlfir::MatmulOp>);
  auto result = cast<hlfir::ExprType>(op->getResult(0).getType());
  Values shape(extents);
  for (auto [extent, known] : llvm::zip_equal(shape, result.getShape()))
    if (known != hlfir::ExprType::getUnknownExtent())
      extent =
          builder.createIntegerConstant(loc, builder.getIndexType(), known);
  return hlfir::genElementalOp(
      loc, builder, type, builder.create<fir::ShapeOp>(loc, shape), {},
      [&](Location, fir::FirOpBuilder &, ValueRange indices) {
        return Entity(builder.createConvert(loc, type, element(indices)));
      },
      isUnordered, /*polymorphicMold=*/{}, result);
}

/// The result is the first value of the state.
Value Inliner::reduce(Value array, Value dim, Value mask, const Fold &how) {
  const int rank = Entity(array).getRank();
  if (!dim || rank == 1)
    return builder.createConvert(
        loc, type, fold(how, array, mask, Values(rank), how.start)[0]);
  const int64_t along = *fir::getIntIfConstant(dim) - 1;
  Values extents = getExtents(array);
  extents.erase(extents.begin() + along);
  return makeArray(extents, [&](ValueRange others) {
    Values indices(others);
    indices.insert(indices.begin() + along, Value());
    return fold(how, array, mask, indices, how.start)[0];
  });
}

/// The state is \p numPlaces indices, the extreme value, and whether there is
/// one yet. As in the runtime, a NaN wins only if there is nothing else.
Fold Inliner::makeExtremum(Type element, bool isMax, Value back,
                           unsigned numPlaces) {
  Fold how;
  how.start.assign(
      numPlaces, builder.createIntegerConstant(loc, builder.getIndexType(), 0));
  if (auto real = dyn_cast<FloatType>(element))
    how.start.push_back(builder.createRealConstant(
        loc, real, APFloat::getLargest(real.getFloatSemantics(), isMax)));
  else
    how.start.push_back(builder.create<arith::ConstantOp>(
        loc,
        builder.getIntegerAttr(
            element,
            isMax
                ? APInt::getSignedMinValue(element.getIntOrFloatBitWidth())
                : APInt::getSignedMaxValue(element.getIntOrFloatBitWidth()))));
  how.start.push_back(builder.createBool(loc, false));

  how.step = [=](ValueRange state, Value x, ValueRange indices) {
    Value best = state[numPlaces];
    Value high = isMax ? x : best, low = isMax ? best : x;
    Value wins;
    if (isa<FloatType>(element)) {
      auto test = [&](arith::CmpFPredicate predicate, Value a,
                      Value b) -> Value {
        return builder.create<arith::CmpFOp>(loc, predicate, a, b);
      };
      using Test = arith::CmpFPredicate;
      wins = choose(
          test(Test::UNO, best, best),
          builder.create<arith::OrIOp>(loc, back, test(Test::ORD, x, x)),
          choose(back, test(Test::OGE, high, low), test(Test::OGT, high, low)));
    } else {
      auto test = [&](arith::CmpIPredicate predicate) -> Value {
        return builder.create<arith::CmpIOp>(loc, predicate, high, low);
      };
      wins = choose(back, test(arith::CmpIPredicate::sge),
                    test(arith::CmpIPredicate::sgt));
    }
    Value yes = builder.createBool(loc, true);
    wins = choose(state.back(), wins, yes);
    Values next;
    for (unsigned place = 0; place != numPlaces; ++place)
      next.push_back(choose(wins, indices[place], state[place]));
    next.append({choose(wins, x, best), yes});
    return next;
  };
  return how;
}

Value Inliner::findValue(Value array, Value dim, Value mask, bool isMax) {
  return reduce(array, dim, mask,
                makeExtremum(type, isMax, builder.createBool(loc, false), 0));
}

template <typename Op>
Value Inliner::findPlace(Op intrinsic, bool isMax) {
  Value array = intrinsic.getArray(), dim = intrinsic.getDim();
  const Type element = Entity(array).getFortranElementType();
  const int rank = Entity(array).getRank();
  Value back = intrinsic.getBack() ? truth(intrinsic.getBack())
                                   : builder.createBool(loc, false);
  if (dim) {
    const int64_t along = rank == 1 ? 0 : *fir::getIntIfConstant(dim) - 1;
    const Fold any = makeExtremum(element, isMax, back, 1);
    auto step = [&](ValueRange state, Value x, ValueRange indices) {
      return any.step(state, x, indices[along]);
    };
    return reduce(array, dim, intrinsic.getMask(), {any.start, step});
  }

  const Fold how = makeExtremum(element, isMax, back, rank);
  const Values places =
      fold(how, array, intrinsic.getMask(), Values(rank), how.start);
  auto number = [&](int value) {
    return builder.createIntegerConstant(loc, builder.getIndexType(), value);
  };
  return makeArray(number(rank), [&](ValueRange indices) {
    Value place = places[0];
    for (int dimension = 1; dimension != rank; ++dimension)
      place = choose(
          builder.create<arith::CmpIOp>(loc, arith::CmpIPredicate::eq,
                                        indices[0], number(dimension + 1)),
          places[dimension], place);
    return place;
  });
}

Value Inliner::sumProducts(
    Value extent, function_ref<std::pair<Value, Value>(Value)> factors) {
  return loop(extent, constant(type, 0), [&](Value index, ValueRange sum) {
    auto [x, y] = factors(index);
    x = builder.convertWithSemantics(loc, type, x);
    return Values{
        add(sum[0], multiply(x, builder.convertWithSemantics(loc, type, y)))};
  })[0];
}

Value Inliner::multiplyMatrices(Value left, Value right) {
  // A vector has no rows on the left, and no columns on the right.
  Values extents = getExtents(left);
  Value inner = extents.pop_back_val();
  const size_t numRows = extents.size();
  llvm::append_range(extents, llvm::drop_begin(getExtents(right)));
  return makeArray(extents, [&](ValueRange indices) {
    return sumProducts(inner, [&](Value index) {
      Values row(indices.take_front(numRows)), column = {index};
      row.push_back(index);
      llvm::append_range(column, indices.drop_front(numRows));
      Value x = load(left, row);
      return std::pair(x, load(right, column));
    });
  });
}

/// The elements are divided by the largest, so that no square overflows.
Value Inliner::norm(Value array) {
  Value zero = constant(type, 0), one = constant(type, 1);
  auto takeLarger = [&](ValueRange state, Value x, ValueRange) {
    return Values{builder.create<arith::MaxNumFOp>(
        loc, state[0], builder.create<math::AbsFOp>(loc, x))};
  };
  Value largest = reduce(array, {}, {}, {{zero}, takeLarger});
  // Zero and infinity would give a NaN.
  Value scale =
      choose(builder.create<arith::CmpFOp>(loc, arith::CmpFPredicate::OEQ,
                                           largest, add(largest, largest)),
             one, largest);
  auto addSquare = [&](ValueRange state, Value x, ValueRange) {
    Value ratio = builder.create<arith::DivFOp>(loc, x, scale);
    return Values{add(state[0], multiply(ratio, ratio))};
  };
  return multiply(scale, builder.create<math::SqrtOp>(
                             loc, reduce(array, {}, {}, {{zero}, addSquare})));
}

/// Whether loops can stand for a reduction of \p array along \p dim.
static bool isPlainReduction(Value array, Value dim) {
  const int rank = Entity(array).getRank();
  const int64_t along =
      dim && rank != 1 ? fir::getIntIfConstant(dim).value_or(0) : 1;
  return along >= 1 && along <= rank &&
         fir::isa_trivial(Entity(array).getFortranElementType());
}

Value Inliner::run() {
  auto combining = [&](int start, Value (Inliner::*combine)(Value, Value)) {
    return Fold{
        {constant(type, start)}, [=](ValueRange state, Value x, ValueRange) {
          // COUNT adds truth values.
          if (isa<fir::LogicalType>(x.getType()) || x.getType().isInteger(1))
            x = choose(truth(x), constant(type, 1), constant(type, 0));
          return Values{(this->*combine)(state[0], x)};
        }};
  };
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case<hlfir::AnyOp, hlfir::AllOp, hlfir::CountOp>([&](auto x) -> Value {
        if (!isPlainReduction(x.getMask(), x.getDim()))
          return {};
        return reduce(x.getMask(), x.getDim(), {},
                      isa<hlfir::AllOp>(op) ? combining(1, &Inliner::multiply)
                                            : combining(0, &Inliner::add));
      })
      .Case<hlfir::SumOp, hlfir::ProductOp, hlfir::MaxvalOp, hlfir::MinvalOp>(
          [&](auto x) -> Value {
            if (!isPlainReduction(x.getArray(), x.getDim()))
              return {};
            if (isa<hlfir::MaxvalOp, hlfir::MinvalOp>(op))
              return findValue(x.getArray(), x.getDim(), x.getMask(),
                               isa<hlfir::MaxvalOp>(op));
            return reduce(x.getArray(), x.getDim(), x.getMask(),
                          isa<hlfir::SumOp>(op)
                              ? combining(0, &Inliner::add)
                              : combining(1, &Inliner::multiply));
          })
      .Case<hlfir::MaxlocOp, hlfir::MinlocOp>([&](auto x) -> Value {
        return isPlainReduction(x.getArray(), x.getDim())
                   ? findPlace(x, isa<hlfir::MaxlocOp>(op))
                   : Value();
      })
      .Case([&](hlfir::DotProductOp x) {
        return sumProducts(getExtents(x.getLhs())[0], [&](Value index) {
          Value left = load(x.getLhs(), index);
          if (fir::isa_complex(left.getType())) {
            fir::factory::Complex complex(builder, loc);
            left = complex.insertComplexPart(
                left,
                builder.create<arith::NegFOp>(
                    loc, complex.extractComplexPart(left, /*isImagPart=*/true)),
                /*isImagPart=*/true);
          }
          return std::pair(left, load(x.getRhs(), index));
        });
      })
      .Case([&](hlfir::MatmulOp x) {
        return multiplyMatrices(x.getLhs(), x.getRhs());
      })
      .Case([&](hlfir::TransposeOp x) -> Value {
        if (!fir::isa_trivial(type))
          return {};
        const Values extents = getExtents(x.getArray());
        return makeArray({extents[1], extents[0]}, [&](ValueRange indices) {
          return load(x.getArray(), {indices[1], indices[0]});
        });
      })
      .Case([&](fir::CallOp call) -> Value {
        auto box = call.getArgs()[0].getDefiningOp<fir::ConvertOp>();
        return box ? norm(box.getValue()) : Value();
      })
      .Default([](Operation *) { return Value(); });
}

/// The name of the function of the runtime that \p op calls, if any.
static StringRef getRuntimeCallee(Operation *op) {
  auto call = dyn_cast<fir::CallOp>(op);
  return call && call.getCallee()
             ? call.getCallee()->getLeafReference().getValue()
             : "";
}

/// A structure constructor first gives its temporary the default values, and
/// then assigns every component. Only descriptors need the first step.
static bool isNeedlessInitialization(Operation *op) {
  if (getRuntimeCallee(op) != "_FortranAInitialize")
    return false;
  auto variable = fir::offload::getStorage(op->getOperand(0))
                      .getDefiningOp<fir::AllocaOp>();
  return variable &&
         !fir::offload::hasDescriptorComponents(variable.getInType()) &&
         llvm::any_of(variable->getUsers(), [](Operation *user) {
           auto declare = dyn_cast<hlfir::DeclareOp>(user);
           return declare && declare.getUniqName() == "ctor.temp";
         });
}

/// The runtime would assign an array whose two sides may overlap. A small one
/// goes through a temporary instead, which ends up in registers.
static void inlineSmallAssignment(hlfir::AssignOp assign) {
  constexpr uint64_t maxElements = 32;
  const Entity from(assign.getRhs()), to(assign.getLhs());
  if (!from.isArray() || assign.isAllocatableAssignment() ||
      !fir::isa_trivial(to.getFortranElementType()))
    return;
  auto shape = cast<fir::SequenceType>(from.getElementOrSequenceType());
  if (shape.hasDynamicExtents())
    shape = cast<fir::SequenceType>(to.getElementOrSequenceType());
  if (shape.hasDynamicExtents() || shape.getConstantArraySize() > maxElements)
    return;

  const Location loc = assign.getLoc();
  fir::FirOpBuilder builder(assign, fir::getKindMapping(assign));
  builder.setInsertionPoint(assign);
  const Entity saved(builder.createTemporary(
      loc,
      fir::SequenceType::get(shape.getShape(), to.getFortranElementType())));
  for (auto [source, target] : {std::pair(from, saved), std::pair(saved, to)}) {
    OpBuilder::InsertionGuard guard(builder);
    hlfir::LoopNest nest =
        hlfir::genLoopNest(loc, builder, hlfir::genShape(loc, builder, saved));
    builder.setInsertionPointToStart(nest.innerLoop.getBody());
    auto element = [&](Entity array) {
      return hlfir::getElementAt(
          loc, builder,
          hlfir::derefPointersAndAllocatables(loc, builder, array),
          nest.oneBasedIndices);
    };
    Value value = hlfir::loadTrivialScalar(loc, builder, element(source));
    builder.create<hlfir::AssignOp>(loc, value, element(target));
  }
  assign.erase();
}

static void inlineIn(Operation *code) {
  SmallVector<Operation *> intrinsics;
  code->walk([&](Operation *op) {
    // HLFIR has no operation for NORM2.
    if (isa<hlfir::AllOp, hlfir::AnyOp, hlfir::CountOp, hlfir::DotProductOp,
            hlfir::MatmulOp, hlfir::MaxlocOp, hlfir::MaxvalOp, hlfir::MinlocOp,
            hlfir::MinvalOp, hlfir::ProductOp, hlfir::SumOp,
            hlfir::TransposeOp>(op) ||
        getRuntimeCallee(op).starts_with("_FortranANorm2_"))
      intrinsics.push_back(op);
    else if (isNeedlessInitialization(op))
      op->erase();
  });
  for (Operation *op : intrinsics)
    if (Value replacement = Inliner(op).run()) {
      op->replaceAllUsesWith(ValueRange(replacement));
      op->erase();
      ++numIntrinsicsInlined;
    }
  code->walk(inlineSmallAssignment);
}

/// Whether \p op holds code that a GPU may run too, or the terms of a sum.
static bool mustMatchGPU(Operation *op) {
  auto procedure = dyn_cast<omp::DeclareTargetInterface>(op);
  return isa<omp::TargetOp>(op) || op->hasAttr(omp::offload::kSumsOfTeam) ||
         (procedure && procedure.isDeclareTarget());
}

LogicalResult fir::offload::inlineIntrinsics(ModuleOp module) {
  const bool isAllCode = isForGPU(module);
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isAllCode && !mustMatchGPU(op))
      return WalkResult::advance();
    inlineIn(op);
    return WalkResult::skip();
  });
  return success();
}
