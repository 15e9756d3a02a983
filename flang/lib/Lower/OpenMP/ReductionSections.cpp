//===- ReductionSections.cpp - Reductions of array sections ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A region may access no element outside the section that it reduces. So the
// array's name can stand for the section, if that keeps the array's subscripts.
//
//===----------------------------------------------------------------------===//

#include "ReductionItems.h"

#include "ConstructClauses.h"
#include "flang/Lower/StatementContext.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/Builder/Runtime/Inquiry.h"
#include "flang/Optimizer/Builder/Runtime/Stop.h"
#include "flang/Semantics/tools.h"

namespace Fortran::lower::omp {

static llvm::SmallVector<std::pair<const Object *, parser::CharBlock>>
getReduced(const UnitConstruct &leaf) {
  llvm::SmallVector<std::pair<const Object *, parser::CharBlock>> result;
  for (const Clause &clause : leaf.clauses)
    if (const auto *reduction = std::get_if<clause::Reduction>(&clause.u))
      for (const Object &object : std::get<ObjectList>(reduction->t))
        result.emplace_back(&object, clause.source);
  return result;
}

static void bindSection(AbstractConverter &converter,
                        const semantics::Symbol &array, const SomeExpr &part,
                        const evaluate::ArrayRef &reference,
                        mlir::Location loc) {
  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  const mlir::Type index = builder.getIndexType();
  StatementContext context;
  const fir::ExtendedValue whole =
      converter.genExprAddr(loc, *evaluate::AsGenericExpr(array), context);
  mlir::Value box = fir::getBase(converter.genExprBox(loc, part, context));
  const auto known = mlir::dyn_cast<fir::SequenceType>(
      fir::dyn_cast_ptrOrBoxEleTy(box.getType()));
  if (!evaluate::IsContiguous(part, converter.getFoldingContext())
           .value_or(false))
    builder
        .genIfThen(loc, builder.genNot(loc, fir::runtime::genIsContiguous(
                                                builder, loc, box)))
        .genThen([&] {
          fir::runtime::genReportFatalUserError(
              builder, loc, "cannot reduce a section that is not contiguous");
        })
        .end();

  // A scalar subscript stays, as a dimension with one element.
  mlir::Value one = builder.createIntegerConstant(loc, index, 1);
  llvm::SmallVector<mlir::Value> bounds;
  fir::SequenceType::Shape shape;
  unsigned rank = 0;
  for (const evaluate::Subscript &subscript : reference.subscript()) {
    const auto *triplet = std::get_if<evaluate::Triplet>(&subscript.u);
    const evaluate::MaybeExtentExpr lower =
        triplet ? triplet->lower()
                : std::get<evaluate::IndirectSubscriptIntegerExpr>(subscript.u)
                      .value();
    bounds.push_back(builder.createConvert(
        loc, index,
        lower
            ? fir::getBase(converter.genExprValue(
                  loc, evaluate::AsGenericExpr(common::Clone(*lower)), context))
            : fir::factory::readLowerBound(builder, loc, whole, shape.size(),
                                           one)));
    shape.push_back(triplet ? known.getShape()[rank] : 1);
    bounds.push_back(
        triplet ? builder
                      .create<fir::BoxDimsOp>(
                          loc, index, index, index, box,
                          builder.createIntegerConstant(loc, index, rank++))
                      .getExtent()
                : one);
  }

  // The declaration of an allocatable or pointer needs a descriptor of its
  // kind.
  const mlir::Type declared =
      fir::unwrapRefType(converter.getSymbolAddress(array).getType());
  const mlir::Type address =
      semantics::IsAllocatableOrPointer(array.GetUltimate())
          ? mlir::cast<fir::BaseBoxType>(declared).getEleTy()
          : builder.getRefType(fir::SequenceType::get(
                shape, fir::unwrapSequenceType(
                           fir::dyn_cast_ptrOrBoxEleTy(box.getType()))));
  const auto type = fir::BoxType::get(mlir::isa<fir::ReferenceType>(address)
                                          ? fir::unwrapRefType(address)
                                          : address);
  mlir::Value descriptor = builder.createTemporary(loc, type);
  builder.create<fir::StoreOp>(
      loc,
      builder.create<fir::EmboxOp>(
          loc, type,
          builder.createConvert(loc, address,
                                builder.create<fir::BoxAddrOp>(loc, box)),
          builder.create<fir::ShapeShiftOp>(
              loc, builder.getType<fir::ShapeShiftType>(shape.size()), bounds)),
      descriptor);
  converter.bindSymbol(array, descriptor);
}

void bindReducedSections(AbstractConverter &converter,
                         const ConstructQueue &queue,
                         ConstructQueue::const_iterator item) {
  // One thread runs these loops, on the variable itself.
  if (llvm::is_contained({llvm::omp::OMPD_simd, llvm::omp::OMPD_distribute_simd,
                          llvm::omp::OMPD_taskloop,
                          llvm::omp::OMPD_taskloop_simd},
                         item->id))
    return;
  llvm::SmallPtrSet<const semantics::Symbol *, 4> bound, seen;
  for (const UnitConstruct &outer : llvm::make_range(queue.begin(), item))
    for (auto [object, source] : getReduced(outer))
      bound.insert(&object->sym()->GetUltimate());

  for (auto [object, source] : getReduced(*item)) {
    const mlir::Location loc = converter.genLocation(source);
    const semantics::Symbol &symbol = *object->sym();
    if (!seen.insert(&symbol.GetUltimate()).second)
      refuse(loc, "a construct can reduce only one section of '" +
                      symbol.name().ToString() +
                      "'; name one that covers them all");
    if (!object->ref() || evaluate::UnwrapWholeSymbolDataRef(object->ref()) ||
        bound.contains(&symbol.GetUltimate()))
      continue;
    const std::optional<evaluate::DataRef> part =
        evaluate::ExtractDataRef(*object->ref());
    const auto *reference =
        part ? std::get_if<evaluate::ArrayRef>(&part->u) : nullptr;
    if (!reference || !reference->base().IsSymbol() ||
        evaluate::HasVectorSubscript(*object->ref()))
      refuse(loc, "REDUCTION takes a variable, or an element or section of "
                  "one; reduce a variable, and assign that to the part");
    bindSection(converter, symbol, *object->ref(), *reference, loc);
  }
}

} // namespace Fortran::lower::omp
