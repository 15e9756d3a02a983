//===- SumClauses.cpp - Clauses with reproducible sums --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SumClauses.h"

#include "ConstructClauses.h"
#include "flang/Semantics/tools.h"
#include "mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h"
#include "llvm/Frontend/OpenMP/OMPOptions.h"

namespace Fortran::lower::omp {

static bool isAddition(const clause::ReductionOperator &op) {
  using Operator = clause::DefinedOperator::IntrinsicOperator;
  const auto *defined = std::get_if<clause::DefinedOperator>(&op.u);
  const auto *intrinsic =
      defined ? std::get_if<Operator>(&defined->u) : nullptr;
  return intrinsic &&
         (*intrinsic == Operator::Add || *intrinsic == Operator::Subtract);
}

static bool isFloatingPoint(const semantics::Symbol &symbol) {
  const semantics::DeclTypeSpec *type = symbol.GetType();
  return type && (type->IsNumeric(common::TypeCategory::Real) ||
                  type->IsNumeric(common::TypeCategory::Complex));
}

static bool hasFloatingPointComponent(const semantics::Symbol &symbol) {
  const semantics::DeclTypeSpec *type = symbol.GetType();
  const semantics::DerivedTypeSpec *derived =
      type ? type->AsDerived() : nullptr;
  if (derived)
    for (const semantics::Symbol &component :
         semantics::UltimateComponentIterator(*derived))
      if (isFloatingPoint(component))
        return true;
  return false;
}

template <typename ClauseTy>
static void checkItems(AbstractConverter &converter, const Clause &clause,
                       bool hasTasks) {
  const auto *list = std::get_if<ClauseTy>(&clause.u);
  if (!list ||
      !isAddition(
          std::get<typename ClauseTy::ReductionIdentifiers>(list->t).front()))
    return;
  for (const Object &object : std::get<ObjectList>(list->t)) {
    const semantics::Symbol &symbol = *object.sym();
    const std::string start =
        "the sum '" + symbol.name().ToString() + "' cannot be reproducible: ";
    if (hasFloatingPointComponent(symbol))
      refuse(converter.genLocation(clause.source),
             start + "it has a derived type; reduce an array of numbers");
    if (hasTasks && isFloatingPoint(symbol))
      refuse(converter.genLocation(clause.source),
             start + "tasks take part in it; use a worksharing loop");
  }
}

void checkSums(AbstractConverter &converter, llvm::omp::Directive directive,
               const Clause &clause) {
  if (!llvm::omp::wantsReproducibleSums())
    return;
  checkItems<clause::InReduction>(converter, clause, /*hasTasks=*/true);
  checkItems<clause::Reduction>(
      converter, clause,
      llvm::is_contained(llvm::omp::getLeafConstructsOrSelf(directive),
                         llvm::omp::Directive::OMPD_taskloop));
}

void moveCopiesToGroup(mlir::omp::SimdOp simd,
                       const mlir::omp::SimdClauseOps &clauses) {
  mlir::omp::TaskgroupClauseOps items;
  items.taskReductionVars = clauses.reductionVars;
  items.taskReductionVarsByRef = clauses.reductionVarsByRef;
  items.taskReductionDeclSymbols = clauses.reductionDeclSymbols;
  mlir::OpBuilder builder(simd);
  const mlir::Location loc = simd.getLoc();
  auto group = builder.create<mlir::omp::TaskgroupOp>(loc, items);
  group->setAttr(mlir::omp::offload::kSumsOfTeam, builder.getBoolAttr(false));
  mlir::Block *body = builder.createBlock(&group.getRegion());
  simd->moveBefore(builder.create<mlir::omp::TerminatorOp>(loc));

  mlir::Block &wrapper = simd.getRegion().front();
  for (mlir::BlockArgument copy : wrapper.getArguments())
    copy.replaceAllUsesWith(body->addArgument(copy.getType(), loc));
  wrapper.eraseArguments(0, wrapper.getNumArguments());
}

} // namespace Fortran::lower::omp
