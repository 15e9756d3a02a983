//===- CompoundConstructs.cpp - What the leaves of a construct do ---------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CompoundConstructs.h"

#include "ConstructClauses.h"
#include "LoopBinding.h"
#include "LoopNests.h"
#include "Utils.h"
#include "flang/Lower/AbstractConverter.h"
#include "flang/Lower/PFTBuilder.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/Builder/MutableBox.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "flang/Optimizer/Transforms/OMPOffloadPasses.h"
#include "flang/Parser/openmp-modifiers.h"
#include "flang/Semantics/tools.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

namespace Fortran::lower::omp {

using llvm::omp::Directive;
using ClauseId = llvm::omp::Clause;
using MapFlags = llvm::omp::OpenMPOffloadMappingFlags;

/// The innermost OpenMP operation around the code that is being made.
static mlir::Operation *getEnclosingConstruct(AbstractConverter &converter) {
  mlir::Operation *op = converter.getFirOpBuilder().getBlock()->getParentOp();
  while (op && !mlir::isa<mlir::omp::OpenMPDialect>(op->getDialect()))
    op = op->getParentOp();
  return op;
}

/// A `loop` inside `teams` reduces across the teams, which only that construct
/// can do.
static void checkTeamsReduce(AbstractConverter &converter,
                             const List<Clause> &clauses) {
  for (const Clause &clause : clauses) {
    const auto *reduction = std::get_if<clause::Reduction>(&clause.u);
    if (!reduction)
      continue;
    for (const Object &object : std::get<ObjectList>(reduction->t)) {
      mlir::Value variable = converter.getSymbolAddress(*object.sym());
      if (auto declare = variable.getDefiningOp<hlfir::DeclareOp>())
        variable = declare.getMemref();
      mlir::Operation *teams = getEnclosingConstruct(converter);
      if (!teams ||
          !llvm::is_contained(teams->getRegion(0).getArguments(), variable))
        refuse(converter.genLocation(clause.source),
               "a LOOP construct cannot reduce across teams by itself; put "
               "the same REDUCTION on the TEAMS construct");
    }
  }
}

static bool belongsToParallel(const Clause &clause) {
  return llvm::is_contained({ClauseId::OMPC_copyin, ClauseId::OMPC_default,
                             ClauseId::OMPC_num_threads,
                             ClauseId::OMPC_proc_bind, ClauseId::OMPC_shared},
                            clause.id);
}

ConstructQueue buildLoopQueue(AbstractConverter &converter,
                              semantics::SemanticsContext &semaCtx,
                              pft::Evaluation &eval,
                              const parser::CharBlock &source,
                              Directive directive,
                              const List<Clause> &clauses) {
  const Directive bound =
      bindLoop(getEnclosingConstruct(converter), eval, directive);
  if (directive == Directive::OMPD_loop &&
      llvm::omp::getLeafConstructsOrSelf(bound).front() ==
          Directive::OMPD_distribute)
    checkTeamsReduce(converter, clauses);

  List<Clause> kept;
  for (const Clause &clause : clauses) {
    // The leaves that replace `loop` may not take its `order`, which only
    // permits what they do anyway. `distribute` takes no `reduction`, and
    // checkTeamsReduce has found the same one on the enclosing `teams`.
    if (bound != directive && (clause.id == ClauseId::OMPC_order ||
                               (clause.id == ClauseId::OMPC_reduction &&
                                bound == Directive::OMPD_distribute)))
      continue;
    kept.push_back(clause);
  }
  fitClausesToNest(eval, directive, kept);
  ConstructQueue queue = buildConstructQueue(converter.getModuleOp(), semaCtx,
                                             eval, source, bound, kept);

  const Directive last = queue.back().id;
  if (last != Directive::OMPD_distribute_parallel_do &&
      last != Directive::OMPD_distribute_parallel_do_simd)
    return queue;
  UnitConstruct parallel{Directive::OMPD_parallel, {}};
  UnitConstruct loop{last, {}};
  for (const Clause &clause : queue.back().clauses) {
    if (belongsToParallel(clause) || clause.id == ClauseId::OMPC_if)
      parallel.clauses.push_back(clause);
    if (!belongsToParallel(clause))
      loop.clauses.push_back(clause);
  }
  queue.pop_back();
  queue.push_back(std::move(parallel));
  queue.push_back(std::move(loop));
  return queue;
}

void hidePrivatePointers(AbstractConverter &converter,
                         const ConstructQueue &queue, mlir::Location loc) {
  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  for (const UnitConstruct &leaf : queue)
    for (const Clause &clause : leaf.clauses)
      if (const auto *list = std::get_if<clause::Private>(&clause.u))
        for (const Object &object : list->v) {
          if (!semantics::IsObjectPointer(&object.sym()->GetUltimate()))
            continue;
          const mlir::Type type = fir::unwrapRefType(
              converter.getSymbolAddress(*object.sym()).getType());
          const fir::MutableBoxValue pointer(builder.createTemporary(loc, type),
                                             {}, {});
          fir::factory::disassociateMutableBox(builder, loc, pointer);
          converter.bindSymbol(*object.sym(), pointer);
        }
}

template <typename ClauseTy>
static bool isListedIn(const ConstructQueue &queue,
                       const semantics::Symbol &symbol) {
  for (const UnitConstruct &leaf : queue)
    for (const Clause &clause : leaf.clauses)
      if (const auto *list = std::get_if<ClauseTy>(&clause.u))
        for (const Object &object : list->v)
          if (&object.sym()->GetUltimate() == &symbol)
            return true;
  return false;
}

using Behavior = clause::Defaultmap::ImplicitBehavior;

static clause::Defaultmap::VariableCategory
getCategory(const semantics::Symbol &symbol) {
  using Category = clause::Defaultmap::VariableCategory;
  if (semantics::IsAllocatable(symbol))
    return Category::Allocatable;
  if (semantics::IsPointer(symbol))
    return Category::Pointer;
  const semantics::DeclTypeSpec *type = symbol.GetType();
  return !symbol.Rank() && type && type->AsIntrinsic() &&
                 type->category() != semantics::DeclTypeSpec::Character
             ? Category::Scalar
             : Category::Aggregate;
}

/// What the DEFAULTMAP clauses of \p queue say of \p variable, an ultimate
/// symbol.
static Behavior getBehavior(const ConstructQueue &queue,
                            const semantics::Symbol &variable) {
  if (semantics::IsNamedConstant(variable) ||
      variable.test(semantics::Symbol::Flag::OmpDeclareTarget) ||
      isListedIn<clause::Private>(queue, variable) ||
      isListedIn<clause::Firstprivate>(queue, variable) ||
      isListedIn<clause::IsDevicePtr>(queue, variable) ||
      isListedIn<clause::HasDeviceAddr>(queue, variable))
    return Behavior::Default;
  for (const Clause &clause : queue.front().clauses)
    if (const auto *defaultmap = std::get_if<clause::Defaultmap>(&clause.u)) {
      const auto &[behavior, category] = defaultmap->t;
      if (!category || *category == getCategory(variable))
        return parser::OmpDataModifiers(clause.source).present
                   ? Behavior::Present
                   : behavior;
    }
  return Behavior::Default;
}

bool needsClause(const ConstructQueue &queue, const semantics::Symbol &symbol) {
  return getBehavior(queue, symbol.GetUltimate()) == Behavior::None &&
         !symbol.test(semantics::Symbol::Flag::OmpPreDetermined) &&
         !isListedIn<clause::Shared>(queue, symbol.GetUltimate());
}

List<Clause> getPrivatizingClauses(AbstractConverter &converter,
                                   const ConstructQueue &queue,
                                   pft::Evaluation &eval) {
  List<Clause> clauses;
  llvm::SmallPtrSet<const semantics::Symbol *, 8> seen;
  for (const Clause &clause : queue.front().clauses) {
    if (clause.id == ClauseId::OMPC_private ||
        clause.id == ClauseId::OMPC_firstprivate)
      clauses.push_back(clause);
    if (const auto *map = std::get_if<clause::Map>(&clause.u))
      for (const Object &object : std::get<ObjectList>(map->t))
        seen.insert(&(object.ref() ? evaluate::GetFirstSymbol(*object.ref())
                                   : object.sym())
                         ->GetUltimate());
  }

  ObjectList implied;
  pft::visitAllSymbols(eval, [&](const semantics::Symbol &symbol) {
    const semantics::Symbol &variable = symbol.GetUltimate();
    // Scalars and pointers go by value anyway.
    if (!variable.has<semantics::ObjectEntityDetails>() ||
        getBehavior(queue, variable) != Behavior::Firstprivate ||
        getCategory(variable) == clause::Defaultmap::VariableCategory::Scalar ||
        semantics::IsPointer(variable) || !converter.getSymbolAddress(symbol) ||
        !seen.insert(&variable).second)
      return;
    // This is the symbol that semantics would have made for a clause.
    semantics::Symbol &copy =
        const_cast<semantics::Scope &>(variable.owner())
            .MakeSymbol(variable.name(), variable.attrs(),
                        semantics::HostAssocDetails{variable});
    copy.set(semantics::Symbol::Flag::OmpFirstPrivate);
    implied.push_back(Object{{&copy, std::nullopt}});
  });
  if (!implied.empty())
    clauses.push_back(
        makeClause(ClauseId::OMPC_firstprivate, clause::Firstprivate{implied}));
  return clauses;
}

std::optional<MapFlags> getImplicitMapType(const ConstructQueue &queue,
                                           const semantics::Symbol &symbol,
                                           bool isScalar) {
  const semantics::Symbol &variable = symbol.GetUltimate();
  const Behavior behavior = getBehavior(queue, variable);
  const bool isFirstprivate = behavior == Behavior::Firstprivate ||
                              isListedIn<clause::Firstprivate>(queue, variable);
  if (isFirstprivate || isListedIn<clause::Private>(queue, variable)) {
    if (isScalar)
      return std::nullopt;
    return isFirstprivate ? MapFlags::OMP_MAP_TO : MapFlags::OMP_MAP_NONE;
  }

  // These may be in read-only memory, so they must not be copied back.
  const bool isReadOnly =
      semantics::IsNamedConstant(variable) ||
      (semantics::IsIntentIn(variable) && !semantics::IsPointer(variable));
  const MapFlags from =
      isReadOnly ? MapFlags::OMP_MAP_NONE : MapFlags::OMP_MAP_FROM;
  switch (behavior) {
  case Behavior::Alloc:
    return MapFlags::OMP_MAP_NONE;
  case Behavior::Present:
    return MapFlags::OMP_MAP_PRESENT;
  case Behavior::To:
    return MapFlags::OMP_MAP_TO;
  case Behavior::From:
    return from;
  case Behavior::Tofrom:
    return MapFlags::OMP_MAP_TO | from;
  default:
    break;
  }
  // A member of a DECLARE TARGET block has no global that would say so. If it
  // is present, nothing is copied for it.
  if ((isReadOnly && !isScalar) ||
      (variable.test(semantics::Symbol::Flag::OmpDeclareTarget) &&
       semantics::FindCommonBlockContaining(variable)))
    return MapFlags::OMP_MAP_TO | from;
  return std::nullopt;
}

void markIntentInArguments(AbstractConverter &converter,
                           pft::Evaluation &eval) {
  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  llvm::SmallPtrSet<const semantics::Symbol *, 8> seen;
  pft::visitAllSymbols(eval, [&](const semantics::Symbol &symbol) {
    const semantics::Symbol &procedure = symbol.GetUltimate();
    const auto *details = procedure.detailsIf<semantics::SubprogramDetails>();
    if (!details || details->stmtFunction() || details->isDummy() ||
        !seen.insert(&procedure).second)
      return;
    mlir::func::FuncOp function =
        builder.getNamedFunction(converter.mangleName(procedure));
    // Hidden arguments, as for a character result, shift the others.
    if (!function || function.getNumArguments() != details->dummyArgs().size())
      return;
    for (auto [index, dummy] : llvm::enumerate(details->dummyArgs()))
      if (dummy && semantics::IsIntentIn(*dummy) &&
          !semantics::IsPointer(*dummy))
        function.setArgAttr(index, fir::kIntentInAttrName,
                            builder.getUnitAttr());
  });
}

} // namespace Fortran::lower::omp
