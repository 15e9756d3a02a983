//===- ConstructClauses.cpp - The clauses that take effect ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A task with IN_REDUCTION is undeferred, and updates the variable itself. The
// thread that has the variable then waits for each such task, so the reduction
// needs no private copies.
//
//===----------------------------------------------------------------------===//

#include "ConstructClauses.h"

#include "SumClauses.h"
#include "flang/Lower/PFTBuilder.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/Support/FatalError.h"
#include "flang/Parser/tools.h"
#include "flang/Semantics/tools.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

namespace Fortran::lower::omp {

using llvm::omp::Directive;
using parser::OmpClause;

void refuse(mlir::Location loc, const llvm::Twine &message) {
  fir::emitFatalError(loc, message, /*genCrashDiag=*/false);
}

std::pair<Directive, const parser::OmpClauseList *>
getDirectiveAndClauses(const pft::Evaluation &eval) {
  auto describe = [](const auto &construct) {
    const auto &[directive, clauses] = std::get<0>(construct.t).t;
    return std::pair(directive.v, &clauses);
  };
  if (const auto *construct = eval.getIf<parser::OpenMPConstruct>()) {
    const auto &form = construct->u;
    if (const auto *loop = std::get_if<parser::OpenMPLoopConstruct>(&form))
      return describe(*loop);
    if (const auto *block = std::get_if<parser::OpenMPBlockConstruct>(&form))
      return describe(*block);
    if (const auto *list = std::get_if<parser::OpenMPSectionsConstruct>(&form))
      return describe(*list);
  }
  return {Directive::OMPD_unknown, nullptr};
}

static bool hasLeaf(Directive directive, Directive leaf) {
  return llvm::is_contained(llvm::omp::getLeafConstructsOrSelf(directive),
                            leaf);
}

bool isDeviceCode(AbstractConverter &converter, Directive directive) {
  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  auto procedure = mlir::cast<mlir::omp::DeclareTargetInterface>(
      builder.getFunction().getOperation());
  return hasLeaf(directive, Directive::OMPD_target) ||
         builder.getRegion().getParentOfType<mlir::omp::TargetOp>() ||
         (procedure.isDeclareTarget() &&
          procedure.getDeclareTargetDeviceType() !=
              mlir::omp::DeclareTargetDeviceType::host);
}

/// Whether a clause of type \p ClauseTy in \p clauses reduces \p variable.
template <typename ClauseTy>
static bool reduces(const parser::OmpClauseList &clauses,
                    const semantics::Symbol &variable) {
  for (const OmpClause &clause : clauses.v)
    if (const auto *found = std::get_if<ClauseTy>(&clause.u))
      for (const auto &object : std::get<parser::OmpObjectList>(found->v.t).v)
        if (const auto *designator = parser::Unwrap<parser::Designator>(object);
            designator &&
            parser::GetLastName(*designator).symbol->GetUltimate() == variable)
          return true;
  return false;
}

/// Whether the thread that meets \p eval surely is the one that has the copy of
/// \p variable for a task reduction.
static bool runsInReducingThread(const pft::Evaluation &eval,
                                 const semantics::Symbol &variable) {
  for (const pft::Evaluation *outer = eval.parentConstruct; outer;
       outer = outer->parentConstruct) {
    const auto [directive, clauses] = getDirectiveAndClauses(*outer);
    if (!clauses)
      continue;
    if (reduces<OmpClause::Reduction>(*clauses, variable) ||
        reduces<OmpClause::TaskReduction>(*clauses, variable) ||
        reduces<OmpClause::InReduction>(*clauses, variable))
      return true;
    if (hasLeaf(directive, Directive::OMPD_parallel) ||
        directive == Directive::OMPD_task)
      return false;
  }
  return false;
}

/// Let the task of \p eval update \p objects at once.
static void runAtOnce(AbstractConverter &converter, pft::Evaluation &eval,
                      const ObjectList &objects, parser::CharBlock source,
                      List<Clause> &clauses) {
  for (const Object &object : objects)
    if (!runsInReducingThread(eval, object.sym()->GetUltimate()))
      refuse(converter.genLocation(source),
             "IN_REDUCTION is supported only inside the construct that starts "
             "the reduction, with no other task or parallel region between; "
             "use ATOMIC UPDATE here");
  const Directive directive = getDirectiveAndClauses(eval).first;
  auto drop = [&](llvm::omp::Clause id) {
    llvm::erase_if(clauses,
                   [&](const Clause &other) { return other.id == id; });
  };
  if (hasLeaf(directive, Directive::OMPD_target)) {
    drop(llvm::omp::OMPC_nowait);
    clauses.push_back(
        makeClause(llvm::omp::OMPC_map,
                   clause::Map{{clause::Map::MapType::Tofrom, std::nullopt,
                                std::nullopt, std::nullopt, objects}},
                   source));
  } else if (directive == Directive::OMPD_task) {
    drop(llvm::omp::OMPC_if);
    clauses.push_back(makeClause(
        llvm::omp::OMPC_if,
        clause::If{{std::nullopt,
                    evaluate::AsGenericExpr(
                        evaluate::Constant<evaluate::LogicalResult>(false))}},
        source));
  }
}

/// A predefined allocator may fall back on the default memory, and on a device
/// a private variable is in the fastest memory as it is.
static void checkAllocator(AbstractConverter &converter, const Clause &clause) {
  const auto &[simple, complex, align, objects] =
      std::get<clause::Allocate>(clause.u).t;
  if (align || (simple && !evaluate::IsConstantExpr(*simple)) ||
      (complex && !evaluate::IsConstantExpr(complex->v)))
    refuse(converter.genLocation(clause.source),
           "on a device, the ALLOCATE clause takes only a predefined allocator "
           "and no ALIGN; call omp_aligned_alloc for other memory");
}

List<Clause> makeConstructClauses(AbstractConverter &converter,
                                  semantics::SemanticsContext &semaCtx,
                                  pft::Evaluation &eval,
                                  const parser::OmpClauseList &list) {
  const Directive directive = getDirectiveAndClauses(eval).first;
  List<Clause> clauses;
  ObjectList joined;
  for (const OmpClause &given : list.v) {
    // bindLoop reads BIND.
    if (std::holds_alternative<OmpClause::Affinity>(given.u) ||
        std::holds_alternative<OmpClause::Bind>(given.u) ||
        std::holds_alternative<OmpClause::Nontemporal>(given.u) ||
        std::holds_alternative<OmpClause::TaskReduction>(given.u) ||
        std::holds_alternative<OmpClause::UsesAllocators>(given.u))
      continue;
    Clause clause = makeClause(given, semaCtx);
    checkSums(converter, directive, clause);
    // The tasks that the TASK modifier allows need nothing of the reduction.
    if (auto *reduction = std::get_if<clause::Reduction>(&clause.u))
      if (auto &modifier = std::get<0>(reduction->t);
          modifier != clause::Reduction::ReductionModifier::Inscan)
        modifier.reset();
    if (const auto *device = std::get_if<clause::Device>(&clause.u);
        device &&
        std::get<0>(device->t) == clause::Device::DeviceModifier::Ancestor)
      refuse(converter.genLocation(clause.source),
             "DEVICE(ANCESTOR:) is not supported; end the target region, and "
             "run this code on the host");
    if (const auto *reduction = std::get_if<clause::InReduction>(&clause.u))
      joined.append(std::get<ObjectList>(reduction->t));
    else if (clause.id == llvm::omp::OMPC_allocate &&
             isDeviceCode(converter, directive))
      checkAllocator(converter, clause);
    else
      clauses.push_back(std::move(clause));
  }
  if (!joined.empty())
    runAtOnce(converter, eval, joined, list.source, clauses);
  return clauses;
}

} // namespace Fortran::lower::omp
