//===- LaunchValues.cpp - The grid of a target region ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The host launches a kernel with a number of teams and of threads, although
// the clauses that give them belong to constructs inside the target region.
// So the host evaluates these clauses, and the region loads the results:
//
// - `num_teams`, `thread_limit` and `if` of `teams`, and `num_threads` on the
//   target directive itself. OpenMP has the host evaluate them, so they may be
//   any expressions.
// - `num_threads` on a separate `parallel` directive, if the region would
//   surely compute the same value.
//
// The host also computes the trip count of a `distribute` loop, from which the
// runtime picks the number of teams. The region computes its own, so a wrong
// count costs time and changes no result.
//
//===----------------------------------------------------------------------===//

#include "LaunchValues.h"

#include "ConstructClauses.h"
#include "LoopNests.h"
#include "Utils.h"
#include "flang/Evaluate/traverse.h"
#include "flang/Lower/AbstractConverter.h"
#include "flang/Lower/PFTBuilder.h"
#include "flang/Lower/StatementContext.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Parser/parse-tree-visitor.h"
#include "flang/Semantics/tools.h"
#include "mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"

namespace Fortran::lower::omp {

namespace roles = mlir::omp::offload;
using llvm::omp::Directive;
using parser::OmpClause;

namespace {
/// One directive of the nest that starts with a target directive.
struct Level {
  bool has(Directive leaf) const { return llvm::is_contained(leaves, leaf); }

  /// The expression in the clause of type \p ClauseTy, or null.
  template <typename ClauseTy>
  const SomeExpr *find() const {
    for (const OmpClause &clause : clauses->v)
      if (const auto *found = std::get_if<ClauseTy>(&clause.u))
        return semantics::GetExpr(found->v);
    return nullptr;
  }

  pft::Evaluation *eval;
  llvm::ArrayRef<Directive> leaves;
  const parser::OmpClauseList *clauses;
  /// Whether the target region has nothing but this construct and those around.
  bool isWholeRegion = true;
};

/// Finds the parts of an expression that the host must not evaluate on the
/// region's behalf: they have effects, or may fault if the host's variables
/// are older than the device's.
struct HazardFinder : evaluate::AnyTraverse<HazardFinder> {
  HazardFinder() : AnyTraverse(*this) {}
  using AnyTraverse::operator();

  bool operator()(const semantics::Symbol &symbol) const {
    return semantics::IsAllocatableOrPointer(symbol.GetUltimate());
  }
  bool operator()(const evaluate::ArrayRef &) const { return true; }
  bool operator()(const evaluate::CoarrayRef &) const { return true; }
  bool operator()(const evaluate::Substring &) const { return true; }
  bool operator()(const evaluate::DescriptorInquiry &inquiry) const {
    const evaluate::Component *component = inquiry.base().UnwrapComponent();
    return component && (*this)(component->base());
  }
  bool operator()(const evaluate::ProcedureRef &call) const {
    const evaluate::SpecificIntrinsic *intrinsic =
        call.proc().GetSpecificIntrinsic();
    return !intrinsic ||
           !llvm::is_contained<llvm::StringRef>(
               {"abs", "lbound", "max", "min", "size", "ubound"},
               intrinsic->name) ||
           (*this)(call.arguments());
  }
  template <typename T>
  bool operator()(const evaluate::Divide<T> &quotient) const {
    if constexpr (T::category == common::TypeCategory::Integer)
      if (evaluate::ToInt64(quotient.right()).value_or(0) <= 0)
        return true;
    return (*this)(quotient.left()) || (*this)(quotient.right());
  }
};

/// Calls a function for the symbol of each name in a part of the parse tree.
struct NameVisitor {
  template <typename T>
  bool Pre(const T &) { // NOLINT(readability-identifier-naming)
    return true;
  }
  template <typename T>
  void Post(const T &) {}               // NOLINT(readability-identifier-naming)
  void Post(const parser::Name &name) { // NOLINT(readability-identifier-naming)
    if (name.symbol)
      callback(name.symbol->GetUltimate());
  }

  llvm::function_ref<void(const semantics::Symbol &)> callback;
};
} // namespace

static void
forEachSymbol(const OmpClause &clause,
              llvm::function_ref<void(const semantics::Symbol &)> callback) {
  NameVisitor visitor{callback};
  parser::Walk(clause, visitor);
}

/// Nothing, unless \p eval is an OpenMP construct with a region.
static std::optional<Level> getLevel(pft::Evaluation &eval) {
  const auto [directive, clauses] = getDirectiveAndClauses(eval);
  if (!clauses)
    return std::nullopt;
  return Level{&eval, llvm::omp::getLeafConstructsOrSelf(directive), clauses};
}

/// The target construct \p eval, and then the one construct that is directly
/// in each `target` or `teams` region.
static llvm::SmallVector<Level> getNest(pft::Evaluation &eval) {
  llvm::SmallVector<Level> nest = {*getLevel(eval)};
  assert(nest.front().has(Directive::OMPD_target) && "not a target construct");
  while (llvm::is_contained({Directive::OMPD_target, Directive::OMPD_teams},
                            nest.back().leaves.back())) {
    llvm::SmallVector<Level> inner;
    bool isWholeRegion = nest.back().isWholeRegion;
    for (pft::Evaluation &nested : nest.back().eval->getNestedEvaluations()) {
      if (std::optional<Level> level = getLevel(nested))
        inner.push_back(*level);
      else if (!nested.isA<parser::ContinueStmt>())
        isWholeRegion = false;
    }
    if (inner.size() != 1 || inner.front().has(Directive::OMPD_target))
      break;
    nest.push_back(inner.front());
    nest.back().isWholeRegion = isWholeRegion;
  }
  return nest;
}

/// The level whose construct is or includes `teams`, or null.
static const Level *findTeams(llvm::ArrayRef<Level> nest) {
  const Level *teams = llvm::find_if(nest, [](const Level &level) {
    return level.has(Directive::OMPD_teams);
  });
  return teams == nest.end() ? nullptr : teams;
}

/// The `if` clause that applies to the `teams` leaf of \p teams, or null.
static const parser::OmpIfClause *findTeamsCondition(const Level &teams,
                                                     mlir::ModuleOp module) {
  auto version = module->getAttrOfType<mlir::omp::VersionAttr>("omp.version");
  // Before OpenMP 5.2, a clause without a modifier does not apply to it.
  const bool appliesToAll =
      teams.leaves.size() == 1 || !version ||
      llvm::omp::isAllowedClauseForDirective(
          Directive::OMPD_teams, llvm::omp::OMPC_if, version.getVersion());
  for (const OmpClause &clause : teams.clauses->v)
    if (const auto *condition = std::get_if<OmpClause::If>(&clause.u)) {
      const auto &modifier = std::get<0>(condition->v.t);
      if (modifier
              ? modifier == parser::OmpIfClause::DirectiveNameModifier::Teams
              : appliesToAll)
        return &condition->v;
    }
  return nullptr;
}

/// The variables that only the clauses name that the host always evaluates.
static llvm::SmallPtrSet<const semantics::Symbol *, 4>
findOnlyForLaunch(llvm::ArrayRef<Level> nest) {
  llvm::SmallPtrSet<const semantics::Symbol *, 4> result;
  llvm::SmallVector<const OmpClause *> otherClauses;
  for (const Level &level : nest)
    for (const OmpClause &clause : level.clauses->v) {
      if (std::holds_alternative<OmpClause::NumTeams>(clause.u) ||
          std::holds_alternative<OmpClause::ThreadLimit>(clause.u) ||
          (std::holds_alternative<OmpClause::NumThreads>(clause.u) &&
           &level == nest.begin()))
        forEachSymbol(clause, [&](const semantics::Symbol &symbol) {
          result.insert(&symbol);
        });
      else
        otherClauses.push_back(&clause);
    }
  if (result.empty())
    return result;

  auto keep = [&](const semantics::Symbol &symbol) {
    result.erase(&symbol.GetUltimate());
  };
  for (const OmpClause *clause : otherClauses)
    forEachSymbol(*clause, [&](const semantics::Symbol &symbol) {
      // Its body is lowered in place, and may name any variable.
      if (semantics::IsStmtFunction(symbol))
        result.clear();
      keep(symbol);
    });
  for (const Level &level : nest)
    for (pft::Evaluation &nested : level.eval->getNestedEvaluations())
      if (&level == &nest.back() || &nested != std::next(&level)->eval)
        pft::visitAllSymbols(nested, keep);
  return result;
}

static mlir::Value evaluateAs(mlir::Type type, const SomeExpr &expr,
                              AbstractConverter &converter,
                              mlir::Location loc) {
  StatementContext context;
  return converter.getFirOpBuilder().createConvert(
      loc, type, fir::getBase(converter.genExprValue(loc, expr, context)));
}

/// The trip count of the loops of \p level as an i64, or null if the host
/// cannot safely evaluate their bounds.
static mlir::Value estimateTripCount(const Level &level,
                                     AbstractConverter &converter,
                                     mlir::Location loc) {
  const SomeExpr *collapse = level.find<OmpClause::Collapse>();
  const llvm::SmallVector<pft::Evaluation *> shared =
      getSharedLoops(*level.eval, collapse ? *evaluate::ToInt64(*collapse) : 1);
  llvm::SmallVector<std::array<const SomeExpr *, 3>> loops;
  for (pft::Evaluation *eval : shared) {
    // A triangle's rows are taken to be as long as its side.
    if (const std::optional<size_t> outer = findOuterLoop(
            *eval, llvm::ArrayRef(shared).take_front(loops.size()))) {
      loops.push_back(loops[*outer]);
      continue;
    }
    const auto &bounds = std::get<parser::LoopControl::Bounds>(
        eval->get<parser::DoConstruct>().GetLoopControl()->u);
    loops.push_back({semantics::GetExpr(bounds.lower),
                     semantics::GetExpr(bounds.upper),
                     bounds.step ? semantics::GetExpr(*bounds.step) : nullptr});
    if (llvm::any_of(loops.back(), [](const SomeExpr *bound) {
          return bound && HazardFinder()(*bound);
        }))
      return {};
  }

  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  mlir::Type i64 = builder.getI64Type();
  mlir::Value one = builder.createIntegerConstant(loc, i64, 1);
  mlir::Value count = one;
  for (auto [lower, upper, step] : loops) {
    mlir::Value first = evaluateAs(i64, *lower, converter, loc);
    mlir::Value last = evaluateAs(i64, *upper, converter, loc);
    mlir::Value stride = one;
    if (step) {
      // The host's value may be zero where the device's is not.
      stride = evaluateAs(i64, *step, converter, loc);
      stride = builder.create<mlir::arith::SelectOp>(
          loc, builder.genIsNullAddr(loc, stride), one, stride);
    }
    count = builder.create<mlir::arith::MulIOp>(
        loc, count,
        builder.genExtentFromTriplet(loc, first, last, stride, i64));
  }
  return count;
}

LaunchValues::LaunchValues(AbstractConverter &converter, pft::Evaluation &eval,
                           const mlir::omp::TargetClauseOps &target,
                           mlir::Location loc)
    : converter(converter), eval(eval), loc(loc) {
  const llvm::SmallVector<Level> nest = getNest(eval);
  onlyForLaunch = findOnlyForLaunch(nest);
  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  mlir::Type i32 = builder.getI32Type();
  if (target.threadLimitVar)
    limitThreads(target.threadLimitVar);
  if (const SomeExpr *threads = nest.front().find<OmpClause::NumThreads>())
    addThreadLimit(evaluateAs(i32, *threads, converter, loc),
                   roles::kNumThreads);

  const Level *teams = findTeams(nest);
  if (!teams)
    return;
  if (const SomeExpr *number = teams->find<OmpClause::NumTeams>())
    valuesAndRoles.emplace_back(evaluateAs(i32, *number, converter, loc),
                                roles::kNumTeams);

  // A clause that applies to `target` too has been evaluated for that.
  const bool isCombined = teams == nest.begin();
  if (const SomeExpr *limit = teams->find<OmpClause::ThreadLimit>())
    addThreadLimit(isCombined && target.threadLimitVar
                       ? builder.createConvert(loc, i32, target.threadLimitVar)
                       : evaluateAs(i32, *limit, converter, loc),
                   roles::kThreadLimit);
  if (const auto *clause = findTeamsCondition(*teams, builder.getModule())) {
    const auto &[modifier, expr] = clause->t;
    mlir::Value condition =
        isCombined && !modifier
            ? target.ifVar
            : evaluateAs(builder.getI1Type(), *semantics::GetExpr(expr),
                         converter, loc);
    valuesAndRoles.emplace_back(
        builder.create<mlir::arith::ExtUIOp>(loc, i32, condition),
        roles::kTeamsCondition);
  }
}

bool LaunchValues::isOnlyForLaunch(const semantics::Symbol &symbol) const {
  return onlyForLaunch.contains(&symbol.GetUltimate());
}

void LaunchValues::limitThreads(mlir::Value limit) {
  constexpr int64_t largestTeam = 1024;
  if (auto conversion = limit.getDefiningOp<fir::ConvertOp>())
    limit = conversion.getValue();
  const int64_t known = fir::getIntIfConstant(limit).value_or(0);
  if (known > 0 && known <= largestTeam &&
      (maxThreads <= 0 || known < maxThreads))
    maxThreads = static_cast<int32_t>(known);
  // Any limit replaces the GPU's default size.
  maxThreads = std::max(maxThreads, 0);
}

void LaunchValues::addThreadLimit(mlir::Value limit, llvm::StringRef role) {
  limitThreads(limit);
  valuesAndRoles.emplace_back(limit, role);
}

mlir::Value LaunchValues::createMap(mlir::Value value, llvm::StringRef role) {
  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  mlir::Value variable = builder.createTemporary(loc, value.getType());
  builder.create<fir::StoreOp>(loc, value, variable);
  mlir::omp::MapInfoOp map = createMapInfoOp(
      builder, loc, variable, /*varPtrPtr=*/{}, /*name=*/"", /*bounds=*/{},
      /*members=*/{}, /*membersIndex=*/{},
      llvm::to_underlying(
          llvm::omp::OpenMPOffloadMappingFlags::OMP_MAP_IMPLICIT),
      mlir::omp::VariableCaptureKind::ByCopy, variable.getType());
  map->setAttr(role, builder.getUnitAttr());
  return map;
}

/// Whether \p expr, in a clause of the innermost level of \p nest, has the same
/// value on the host as in the region.
static bool isSameOnHost(const SomeExpr &expr, llvm::ArrayRef<Level> nest,
                         llvm::ArrayRef<const semantics::Symbol *> mapped,
                         llvm::ArrayRef<mlir::Value> maps) {
  llvm::SmallPtrSet<const semantics::Symbol *, 8> hasHostValue;
  for (auto [symbol, map] : llvm::zip_equal(mapped, maps))
    if (map.getDefiningOp<mlir::omp::MapInfoOp>().getMapCaptureType() ==
        mlir::omp::VariableCaptureKind::ByCopy)
      hasHostValue.insert(&symbol->GetUltimate());
  for (const Level &level : nest.drop_back())
    for (const OmpClause &clause : level.clauses->v)
      if (std::holds_alternative<OmpClause::Reduction>(clause.u))
        forEachSymbol(clause, [&](const semantics::Symbol &symbol) {
          hasHostValue.erase(&symbol);
        });
  return nest.back().isWholeRegion && !HazardFinder()(expr) &&
         llvm::all_of(evaluate::CollectSymbols(expr),
                      [&](const semantics::Symbol &symbol) {
                        return hasHostValue.contains(&symbol.GetUltimate());
                      });
}

void LaunchValues::addMaps(llvm::ArrayRef<const semantics::Symbol *> mapped,
                           llvm::SmallVectorImpl<mlir::Value> &maps,
                           llvm::SmallVectorImpl<mlir::Type> &types,
                           llvm::SmallVectorImpl<mlir::Location> &locs) {
  const llvm::SmallVector<Level> nest = getNest(eval);
  if (const SomeExpr *threads = nest.back().find<OmpClause::NumThreads>();
      threads && nest.size() > 1 && isSameOnHost(*threads, nest, mapped, maps))
    addThreadLimit(evaluateAs(converter.getFirOpBuilder().getI32Type(),
                              *threads, converter, loc),
                   roles::kNumThreads);
  for (auto [value, role] : valuesAndRoles) {
    maps.push_back(createMap(value, role));
    types.push_back(maps.back().getType());
    locs.push_back(loc);
  }
}

void LaunchValues::finish(mlir::omp::TargetOp target) {
  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  target->setAttr(roles::kMaxThreads, builder.getI32IntegerAttr(maxThreads));

  const llvm::SmallVector<Level> nest = getNest(eval);
  const Level &innermost = nest.back();
  const bool isDistributed =
      innermost.has(Directive::OMPD_distribute) ||
      (findTeams(nest) && innermost.has(Directive::OMPD_loop) &&
       !innermost.has(Directive::OMPD_parallel));
  if (!isDistributed ||
      target->getParentOfType<mlir::omp::OffloadModuleInterface>()
          .getIsTargetDevice())
    return;
  mlir::OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(target);
  mlir::Value count = estimateTripCount(innermost, converter, loc);
  if (!count)
    return;
  mlir::Value map = createMap(count, roles::kTripCount);
  target.getRegion().insertArgument(target.getMapOperands().size(),
                                    map.getType(), loc);
  target.getMapOperandsMutable().append(map);
}

bool loadLaunchValue(AbstractConverter &converter, llvm::StringRef role,
                     mlir::Value &operand) {
  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  mlir::Operation *around = builder.getBlock()->getParentOp();
  if (mlir::isa<mlir::omp::TeamsOp>(around))
    around = around->getParentOp();
  auto target = mlir::dyn_cast<mlir::omp::TargetOp>(around);
  if (!target)
    return false;
  for (auto [map, argument] : llvm::zip_first(
           target.getMapOperands(), target.getRegion().getArguments())) {
    if (!map.getDefiningOp()->hasAttr(role))
      continue;
    operand = builder.create<fir::LoadOp>(map.getLoc(), argument);
    if (role == roles::kTeamsCondition)
      operand =
          builder.createConvert(map.getLoc(), builder.getI1Type(), operand);
    return true;
  }
  return false;
}

} // namespace Fortran::lower::omp
