//===- LoopBinding.cpp - Who runs a loop construct ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Describes a `loop` construct to the planner, and names the constructs that do
// what it chooses.
//
//===----------------------------------------------------------------------===//

#include "LoopBinding.h"

#include "ConstructClauses.h"
#include "flang/Lower/PFTBuilder.h"
#include "flang/Semantics/tools.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "llvm/Frontend/OpenMP/OMPGPUPlan.h"

namespace Fortran::lower::omp {

namespace gpu = llvm::omp::gpu;
using llvm::omp::Directive;
using parser::OmpClause;

static Directive getDirective(const pft::Evaluation &eval) {
  return getDirectiveAndClauses(eval).first;
}

/// The argument of the BIND clause of \p eval, or nothing. The parser checks
/// it, but the clause's node has no place for it.
static llvm::StringRef getBinding(const pft::Evaluation &eval) {
  for (const OmpClause &clause : getDirectiveAndClauses(eval).second->v)
    if (std::holds_alternative<OmpClause::Bind>(clause.u))
      return llvm::StringRef(clause.source.begin(), clause.source.size())
          .split('(')
          .second.trim(" )");
  return "";
}

static const parser::LoopControl::Bounds *getBounds(pft::Evaluation &eval) {
  const auto *loop = eval.getIf<parser::DoConstruct>();
  return loop && loop->IsDoNormal()
             ? &std::get<parser::LoopControl::Bounds>(loop->GetLoopControl()->u)
             : nullptr;
}

namespace {
/// Looks for a write to a place that does not depend on the iteration.
class ReuseFinder {
public:
  /// \p eval is a `loop` construct.
  bool run(pft::Evaluation &eval) {
    const auto &construct = std::get<parser::OpenMPLoopConstruct>(
        eval.get<parser::OpenMPConstruct>().u);
    for (const OmpClause &clause : std::get<1>(std::get<0>(construct.t).t).v) {
      if (const auto *list = std::get_if<OmpClause::Private>(&clause.u))
        addOwn(list->v);
      if (const auto *list = std::get_if<OmpClause::Reduction>(&clause.u))
        addOwn(std::get<parser::OmpObjectList>(list->v.t));
      if (const auto *depth = std::get_if<OmpClause::Collapse>(&clause.u))
        numLoopsLeft = semantics::GetIntValue(depth->v).value_or(1);
    }
    return visit(eval);
  }

private:
  void addOwn(const parser::OmpObjectList &list) {
    for (const parser::OmpObject &object : list.v)
      if (const auto *name = parser::Unwrap<parser::Name>(object))
        own.insert(&name->symbol->GetUltimate());
  }

  bool isReused(const semantics::SomeExpr &place) const {
    const evaluate::SymbolVector parts = evaluate::GetSymbolVector(place);
    return parts.empty() ||
           (!own.contains(&parts.front()->GetUltimate()) &&
            llvm::none_of(evaluate::CollectSymbols(place),
                          [&](const semantics::Symbol &symbol) {
                            return counters.contains(&symbol.GetUltimate());
                          }));
  }

  bool visit(pft::Evaluation &eval) {
    if (const auto *statement = eval.getIf<parser::AssignmentStmt>())
      return isReused(statement->typedAssignment->v->lhs);
    if (eval.isA<parser::CallStmt>() ||
        eval.isA<parser::PointerAssignmentStmt>())
      return true;
    if (const parser::LoopControl::Bounds *bounds = getBounds(eval)) {
      const semantics::Symbol *counter =
          &bounds->name.thing.symbol->GetUltimate();
      if (numLoopsLeft-- > 0)
        counters.insert(counter);
      else if (!own.contains(counter))
        return true;
    }
    return eval.hasNestedEvaluations() &&
           llvm::any_of(eval.getNestedEvaluations(),
                        [&](pft::Evaluation &nested) { return visit(nested); });
  }

  llvm::SmallPtrSet<const semantics::Symbol *, 8> own;
  llvm::SmallPtrSet<const semantics::Symbol *, 4> counters;
  std::int64_t numLoopsLeft = 1;
};
} // namespace

/// The trip count of the `loop` construct \p eval, if that is one loop with
/// constant bounds and no other inside.
static std::optional<std::uint64_t> getTripCount(pft::Evaluation &eval) {
  pft::Evaluation &loop = eval.getFirstNestedEvaluation();
  const parser::LoopControl::Bounds *bounds = getBounds(loop);
  if (!bounds || bounds->step ||
      llvm::any_of(loop.getNestedEvaluations(), getBounds))
    return std::nullopt;
  const auto first = semantics::GetIntValue(bounds->lower);
  const auto last = semantics::GetIntValue(bounds->upper);
  if (!first || !last)
    return std::nullopt;
  return std::max<std::int64_t>(*last - *first + 1, 0);
}

static gpu::LoopBinding bind(pft::Evaluation &eval, gpu::LoopParent parent);

/// Whether a construct inside \p eval takes the threads of a team. A `loop`
/// that is directly inside has \p parent.
static bool usesThreads(pft::Evaluation &eval, gpu::LoopParent parent) {
  auto takesThem = [&](pft::Evaluation &nested) {
    const Directive directive = getDirective(nested);
    if (llvm::omp::getLeafConstructsOrSelf(directive).front() ==
            Directive::OMPD_parallel ||
        (directive == Directive::OMPD_loop &&
         bind(nested, parent) == gpu::LoopBinding::Threads))
      return true;
    return usesThreads(nested, directive == Directive::OMPD_unknown
                                   ? parent
                                   : gpu::LoopParent::Other);
  };
  return eval.hasNestedEvaluations() &&
         llvm::any_of(eval.getNestedEvaluations(), takesThem);
}

static gpu::LoopBinding bind(pft::Evaluation &eval, gpu::LoopParent parent) {
  const llvm::StringRef binding = getBinding(eval);
  if (binding == "thread" ||
      (binding == "parallel" &&
       (parent == gpu::LoopParent::Target || parent == gpu::LoopParent::Teams)))
    return gpu::LoopBinding::Nobody;
  gpu::GenericLoopDescription loop;
  loop.Parent = parent;
  loop.BodyMayUseThreads = usesThreads(eval, parent == gpu::LoopParent::Teams
                                                 ? gpu::LoopParent::Distribute
                                                 : gpu::LoopParent::Other);
  if (parent == gpu::LoopParent::Distribute) {
    loop.ReusesVariables = ReuseFinder().run(eval);
    loop.TripCount = getTripCount(eval);
  }
  return gpu::bindLoop(loop);
}

/// For a `loop` on a line of its own.
static gpu::LoopParent getParent(mlir::Operation *around,
                                 pft::Evaluation &eval) {
  // In a procedure of its own, only the clause says what runs the loop.
  if (!around && getBinding(eval) == "parallel")
    return gpu::LoopParent::Parallel;
  if (mlir::isa_and_present<mlir::omp::TeamsOp>(around) ||
      (!around && getBinding(eval) == "teams"))
    return gpu::LoopParent::Teams;
  if (mlir::isa_and_present<mlir::omp::ParallelOp>(around))
    return gpu::LoopParent::Parallel;
  if (mlir::isa_and_present<mlir::omp::LoopNestOp>(around) &&
      mlir::isa<mlir::omp::DistributeOp>(around->getParentOp()))
    return gpu::LoopParent::Distribute;
  auto isOther = [&](const pft::Evaluation &sibling) {
    return &sibling != &eval && !sibling.isA<parser::ContinueStmt>();
  };
  return mlir::isa_and_present<mlir::omp::TargetOp>(around) &&
                 getDirective(*eval.parentConstruct) ==
                     Directive::OMPD_target &&
                 llvm::none_of(eval.parentConstruct->getNestedEvaluations(),
                               isOther)
             ? gpu::LoopParent::Target
             : gpu::LoopParent::Other;
}

Directive bindLoop(mlir::Operation *around, pft::Evaluation &eval,
                   Directive directive) {
  llvm::SmallVector<Directive> leaves(
      llvm::omp::getLeafConstructsOrSelf(directive));
  if (leaves.pop_back_val() != Directive::OMPD_loop)
    return directive;

  gpu::LoopParent parent = gpu::LoopParent::Parallel;
  if (leaves.empty())
    parent = getParent(around, eval);
  else if (leaves.back() == Directive::OMPD_teams)
    parent = gpu::LoopParent::Teams;

  switch (bind(eval, parent)) {
  case gpu::LoopBinding::TeamsAndThreads:
    if (parent == gpu::LoopParent::Target)
      leaves.push_back(Directive::OMPD_teams);
    leaves.append({Directive::OMPD_distribute, Directive::OMPD_parallel,
                   Directive::OMPD_do});
    break;
  case gpu::LoopBinding::Teams:
    leaves.push_back(Directive::OMPD_distribute);
    break;
  case gpu::LoopBinding::Threads:
    if (parent == gpu::LoopParent::Distribute)
      leaves.push_back(Directive::OMPD_parallel);
    leaves.push_back(Directive::OMPD_do);
    break;
  case gpu::LoopBinding::Nobody:
    leaves.push_back(Directive::OMPD_simd);
    break;
  }
  return llvm::omp::getCompoundConstruct(leaves);
}

} // namespace Fortran::lower::omp
