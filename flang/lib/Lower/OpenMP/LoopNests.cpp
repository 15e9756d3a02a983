//===- LoopNests.cpp - The loops of a loop construct ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An omp.loop_nest is a rectangle. A loop whose bounds are linear in the
// variable of an outer one gets the most iterations that it has anywhere, and
// the body skips those that it does not have. A nest of any other shape is
// collapsed only as deep as it is perfect and of that kind.
//
//===----------------------------------------------------------------------===//

#include "LoopNests.h"

#include "Utils.h"
#include "flang/Lower/PFTBuilder.h"
#include "flang/Lower/StatementContext.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Parser/tools.h"
#include "flang/Semantics/tools.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

namespace Fortran::lower::omp {

using llvm::omp::Directive;
using semantics::Symbol;

static const parser::LoopControl::Bounds *getControl(pft::Evaluation &eval) {
  const auto *loop = eval.getIf<parser::DoConstruct>();
  return loop && loop->IsDoNormal()
             ? &std::get<parser::LoopControl::Bounds>(loop->GetLoopControl()->u)
             : nullptr;
}

static Symbol &getCounter(pft::Evaluation &loop) {
  return *getControl(loop)->name.thing.symbol;
}

static bool mentions(const SomeExpr &expr, const Symbol &counter) {
  return llvm::any_of(evaluate::CollectSymbols(expr), [&](const Symbol &used) {
    return used.GetUltimate() == counter;
  });
}

/// The degree of \p expr as a polynomial in \p counter, or more than one.
template <typename T>
static int getDegree(const evaluate::Expr<T> &expr, const Symbol &counter) {
  constexpr int other = 2;
  if (!mentions(evaluate::AsGenericExpr(common::Clone(expr)), counter))
    return 0;
  if constexpr (std::is_same_v<T, evaluate::SomeType>) {
    const auto *integer =
        std::get_if<evaluate::Expr<evaluate::SomeInteger>>(&expr.u);
    return integer ? getDegree(*integer, counter) : other;
  } else if constexpr (std::is_same_v<T, evaluate::SomeInteger>) {
    return common::visit([&](const auto &x) { return getDegree(x, counter); },
                         expr.u);
  } else {
    using namespace evaluate;
    return common::visit(
        [&](const auto &x) {
          using X = std::decay_t<decltype(x)>;
          if constexpr (common::HasMember<X, std::tuple<Add<T>, Subtract<T>>>)
            return std::max(getDegree(x.left(), counter),
                            getDegree(x.right(), counter));
          else if constexpr (std::is_same_v<X, Multiply<T>>)
            return getDegree(x.left(), counter) + getDegree(x.right(), counter);
          else if constexpr (common::HasMember<
                                 X,
                                 std::tuple<Negate<T>, Parentheses<T>,
                                            Convert<T, TypeCategory::Integer>>>)
            return getDegree(x.left(), counter);
          else
            return UnwrapWholeSymbolDataRef(expr) ? 1 : other;
        },
        expr.u);
  }
}

static bool dependsOn(pft::Evaluation &loop, pft::Evaluation &outer) {
  const parser::LoopControl::Bounds &bounds = *getControl(loop);
  const Symbol &counter = getCounter(outer).GetUltimate();
  return mentions(*semantics::GetExpr(bounds.lower), counter) ||
         mentions(*semantics::GetExpr(bounds.upper), counter) ||
         (bounds.step && mentions(*semantics::GetExpr(*bounds.step), counter));
}

std::optional<size_t> findOuterLoop(pft::Evaluation &loop,
                                    llvm::ArrayRef<pft::Evaluation *> outer) {
  for (auto [index, candidate] : llvm::enumerate(outer))
    if (dependsOn(loop, *candidate))
      return index;
  return std::nullopt;
}

/// Whether \p loop depends on at most one of \p outer, which itself depends on
/// none, and then linearly.
static bool hasKnownExtent(pft::Evaluation &loop,
                           llvm::ArrayRef<pft::Evaluation *> outer) {
  const std::optional<size_t> index = findOuterLoop(loop, outer);
  if (!index)
    return true;
  const parser::LoopControl::Bounds &bounds = *getControl(loop);
  const Symbol &counter = getCounter(*outer[*index]).GetUltimate();
  return !findOuterLoop(loop, outer.drop_front(*index + 1)) &&
         !findOuterLoop(*outer[*index], outer.take_front(*index)) &&
         getDegree(*semantics::GetExpr(bounds.lower), counter) <= 1 &&
         getDegree(*semantics::GetExpr(bounds.upper), counter) <= 1 &&
         !(bounds.step && mentions(*semantics::GetExpr(*bounds.step), counter));
}

llvm::SmallVector<pft::Evaluation *> getSharedLoops(pft::Evaluation &eval,
                                                    std::int64_t depth) {
  llvm::SmallVector<pft::Evaluation *> loops;
  for (pft::Evaluation *loop = &eval.getFirstNestedEvaluation();
       depth-- && getControl(*loop) && hasKnownExtent(*loop, loops);) {
    loops.push_back(loop);
    pft::EvaluationList &body = loop->getNestedEvaluations();
    if (llvm::any_of(llvm::drop_begin(body, 2), [](pft::Evaluation &rest) {
          return !rest.isA<parser::EndDoStmt>() &&
                 !rest.isA<parser::ContinueStmt>();
        }))
      break;
    loop = &*std::next(body.begin());
  }
  return loops;
}

/// Whether \p eval names \p counter outside the DO loops over it.
static bool readsCounter(pft::Evaluation &eval, const Symbol &counter) {
  if (getControl(eval) && getCounter(eval).GetUltimate() == counter)
    return false;
  if (eval.hasNestedEvaluations())
    return llvm::any_of(
        eval.getNestedEvaluations(),
        [&](pft::Evaluation &nested) { return readsCounter(nested, counter); });
  bool found = false;
  pft::visitAllSymbols(eval, [&](const Symbol &used) {
    found |= used.GetUltimate() == counter;
  });
  return found;
}

/// Whether a statement after \p eval, in the OpenMP construct or procedure
/// around it, may read the value that it leaves in \p counter.
static bool isReadAfter(pft::Evaluation &eval, const Symbol &counter) {
  pft::Evaluation *parent = eval.parentConstruct;
  pft::EvaluationList &list = parent
                                  ? parent->getNestedEvaluations()
                                  : eval.getOwningProcedure()->evaluationList;
  bool isLater = false;
  for (pft::Evaluation &other : list) {
    if (isLater && readsCounter(other, counter))
      return true;
    isLater |= &other == &eval;
  }
  if (!parent)
    return semantics::IsDummy(counter) || semantics::IsFunctionResult(counter);
  return !parent->isDirective() && isReadAfter(*parent, counter);
}

static bool isListed(const List<Clause> &clauses, const Symbol &counter) {
  return llvm::any_of(clauses, [&](const Clause &clause) {
    const ObjectList *objects = nullptr;
    if (const auto *list = std::get_if<clause::Private>(&clause.u))
      objects = &list->v;
    else if (const auto *last = std::get_if<clause::Lastprivate>(&clause.u))
      objects = &std::get<ObjectList>(last->t);
    return objects && llvm::any_of(*objects, [&](const Object &object) {
             return object.sym()->GetUltimate() == counter.GetUltimate();
           });
  });
}

void fitClausesToNest(pft::Evaluation &eval, Directive directive,
                      List<Clause> &clauses) {
  llvm::SmallVector<pft::Evaluation *> loops =
      getSharedLoops(eval, getCollapseValue(clauses));
  const Directive last = llvm::omp::getLeafConstructsOrSelf(directive).back();
  if (last == Directive::OMPD_loop || last == Directive::OMPD_simd)
    for (pft::Evaluation *loop : loops) {
      Symbol &counter = getCounter(*loop);
      if (isListed(clauses, counter) ||
          !isReadAfter(eval, counter.GetUltimate()))
        continue;
      counter.set(Symbol::Flag::OmpLastPrivate);
      clauses.push_back(makeClause(
          llvm::omp::OMPC_lastprivate,
          clause::Lastprivate{
              {std::nullopt, ObjectList{Object{{&counter, std::nullopt}}}}}));
    }

  // The last iteration is found by the bounds of a rectangle.
  if (llvm::any_of(clauses, [](const Clause &clause) {
        return clause.id == llvm::omp::OMPC_lastprivate;
      }))
    for (size_t index = 1; index < loops.size(); ++index)
      if (findOuterLoop(*loops[index], llvm::ArrayRef(loops).take_front(index)))
        loops.truncate(index);
  for (Clause &clause : clauses)
    if (auto *collapse = std::get_if<clause::Collapse>(&clause.u))
      collapse->v = evaluate::AsGenericExpr(evaluate::ExtentExpr(
          std::max<std::int64_t>(static_cast<std::int64_t>(loops.size()), 1)));
}

namespace {
/// A bound that is linear in the variable of an outer loop.
struct Line {
  mlir::Value at(fir::FirOpBuilder &builder, mlir::Value counter) const {
    const mlir::Location loc = counter.getLoc();
    return builder.create<mlir::arith::AddIOp>(
        loc, offset, builder.create<mlir::arith::MulIOp>(loc, slope, counter));
  }

  mlir::Value offset, slope;
};
} // namespace

static Line measure(AbstractConverter &converter, const SomeExpr &bound,
                    const Symbol &counter, mlir::Type type,
                    mlir::Location loc) {
  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  auto evaluateAt = [&](int value) {
    builder.createStoreWithConvert(
        loc, builder.createIntegerConstant(loc, type, value),
        converter.getSymbolAddress(counter));
    StatementContext context;
    return builder.createConvert(
        loc, type, fir::getBase(converter.genExprValue(loc, bound, context)));
  };
  mlir::Value offset = evaluateAt(0);
  return {offset,
          builder.create<mlir::arith::SubIOp>(loc, evaluateAt(1), offset)};
}

void fitNonRectangularNest(AbstractConverter &converter, pft::Evaluation &eval,
                           mlir::omp::LoopNestOp nest) {
  const llvm::SmallVector<pft::Evaluation *> loops =
      getSharedLoops(eval, static_cast<std::int64_t>(nest.getIVs().size()));
  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  mlir::OpBuilder::InsertionGuard guard(builder);
  const mlir::Location loc = nest.getLoc();
  llvm::SmallVector<mlir::omp::LoopWrapperInterface> wrappers;
  nest.gatherWrappers(wrappers);

  for (size_t level = 1; level < loops.size(); ++level) {
    const std::optional<size_t> outer =
        findOuterLoop(*loops[level], llvm::ArrayRef(loops).take_front(level));
    if (!outer)
      continue;
    builder.setInsertionPoint(wrappers.back());
    mlir::BlockArgument index = nest.getIVs()[level];
    const mlir::Type type = index.getType();
    const parser::LoopControl::Bounds &bounds = *getControl(*loops[level]);
    const Symbol &counter = getCounter(*loops[*outer]);
    const Line first = measure(converter, *semantics::GetExpr(bounds.lower),
                               counter, type, loc);
    const Line last = measure(converter, *semantics::GetExpr(bounds.upper),
                              counter, type, loc);
    mlir::Value step = nest.getStep()[level];
    auto countAt = [&](mlir::Value value) {
      return builder.genExtentFromTriplet(loc, first.at(builder, value),
                                          last.at(builder, value), step, type);
    };

    mlir::Value one = builder.createIntegerConstant(loc, type, 1);
    mlir::Value most = builder.create<mlir::arith::MaxSIOp>(
        loc, countAt(nest.getLowerBound()[*outer]),
        countAt(nest.getUpperBound()[*outer]));
    nest.getLowerBoundMutable()[level].set(
        builder.createIntegerConstant(loc, type, 0));
    nest.getUpperBoundMutable()[level].set(
        builder.create<mlir::arith::SubIOp>(loc, most, one));
    nest.getStepMutable()[level].set(one);

    mlir::Block &entry = nest.getRegion().front();
    mlir::Block *body = entry.splitBlock(entry.begin());
    mlir::Block *skip = builder.createBlock(body);
    builder.create<mlir::omp::YieldOp>(loc);
    builder.setInsertionPointToEnd(&entry);
    mlir::Value row = nest.getIVs()[*outer];
    mlir::Value value = Line{first.at(builder, row), step}.at(builder, index);
    index.replaceUsesWithIf(value, [&](mlir::OpOperand &use) {
      return use.getOwner()->getBlock() != &entry;
    });
    builder.create<mlir::cf::CondBranchOp>(
        loc,
        builder.create<mlir::arith::CmpIOp>(
            loc, mlir::arith::CmpIPredicate::slt, index, countAt(row)),
        body, skip);
  }
}

} // namespace Fortran::lower::omp
