//===- DeclaredReductions.cpp - DECLARE REDUCTION -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A directive becomes an omp.declare_reduction for one value of a type. One for
// an array repeats that one's regions for each element, and names it in an
// attribute, for a GPU that combines single elements.
//
//===----------------------------------------------------------------------===//

#include "ReductionItems.h"

#include "DataMaps.h"
#include "flang/Lower/ConvertCall.h"
#include "flang/Lower/ConvertExprToHLFIR.h"
#include "flang/Lower/StatementContext.h"
#include "flang/Lower/SymbolMap.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/Builder/HLFIRTools.h"
#include "flang/Optimizer/Transforms/OMPOffloadPasses.h"
#include "flang/Semantics/openmp-reductions.h"
#include "mlir/IR/IRMapping.h"

namespace Fortran::lower::omp {

using mlir::omp::DeclareReductionOp;
using semantics::DeclaredReduction;

static std::string getIdentifier(const clause::Reduction &reduction) {
  using From = clause::DefinedOperator::IntrinsicOperator;
  using To = parser::DefinedOperator::IntrinsicOperator;
  static const std::map<From, To> operators = {{From::Add, To::Add},
                                               {From::Subtract, To::Subtract},
                                               {From::Multiply, To::Multiply},
                                               {From::AND, To::AND},
                                               {From::OR, To::OR},
                                               {From::EQV, To::EQV},
                                               {From::NEQV, To::NEQV}};
  const auto &op =
      std::get<clause::Reduction::ReductionIdentifiers>(reduction.t).front().u;
  if (const auto *procedure = std::get_if<clause::ProcedureDesignator>(&op))
    return procedure->v.sym()->name().ToString();
  const auto &defined = std::get<clause::DefinedOperator>(op).u;
  if (const auto *name =
          std::get_if<clause::DefinedOperator::DefinedOpName>(&defined))
    return name->v.sym()->name().ToString();
  const auto found = operators.find(std::get<From>(defined));
  return found == operators.end()
             ? ""
             : DeclaredReduction::GetIdentifier(found->second);
}

/// The directive for \p variable, and the name of its operation.
static std::optional<std::pair<DeclaredReduction, std::string>>
findDirective(AbstractConverter &converter, const clause::Reduction &reduction,
              const semantics::Symbol &variable) {
  const std::string identifier = getIdentifier(reduction);
  const std::optional<DeclaredReduction> found = DeclaredReduction::Find(
      converter.getCurrentScope(), identifier, variable);
  if (!found)
    return std::nullopt;
  const semantics::Symbol &out = found->GetVariable("omp_out");
  return std::pair(*found, fir::getTypeAsString(
                               converter.genType(out), converter.getKindMap(),
                               converter.mangleName(out) + identifier));
}

/// Start \p region, with \p count arguments of \p type.
static void startRegion(fir::FirOpBuilder &builder, mlir::Region &region,
                        mlir::Type type, size_t count) {
  builder.createBlock(
      &region, {}, llvm::SmallVector<mlir::Type>(count, type),
      llvm::SmallVector<mlir::Location>(count, region.getLoc()));
}

static void genForValue(AbstractConverter &converter, SymMap &symTable,
                        const DeclaredReduction &directive,
                        DeclareReductionOp decl) {
  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  const mlir::Location loc = decl.getLoc();
  const mlir::Type type = decl.getType();
  auto bind = [&](const char *name, mlir::Value value) {
    mlir::Value variable = builder.createTemporary(loc, type);
    builder.create<fir::StoreOp>(loc, value, variable);
    converter.bindSymbol(directive.GetVariable(name), variable);
    return variable;
  };
  auto run = [&](const SomeExpr &target, const SomeExpr &value) {
    StatementContext context;
    if (const auto *call = std::get_if<evaluate::ProcedureRef>(&value.u)) {
      convertCallToHLFIR(loc, converter, *call, std::nullopt, symTable,
                         context);
      return;
    }
    const hlfir::Entity result = hlfir::loadTrivialScalar(
        loc, builder,
        convertExprToHLFIR(loc, converter, value, symTable, context));
    builder.create<hlfir::AssignOp>(
        loc, result,
        convertExprToHLFIR(loc, converter, target, symTable, context));
  };
  auto whole = [&](const char *name) {
    return *evaluate::AsGenericExpr(directive.GetVariable(name));
  };
  auto yield = [&](mlir::Value variable) {
    builder.create<mlir::omp::YieldOp>(
        loc, builder.create<fir::LoadOp>(loc, variable).getResult());
  };

  symTable.pushScope();
  startRegion(builder, decl.getInitializerRegion(), type, 1);
  mlir::Value copy = bind("omp_priv", builder.create<fir::ZeroOp>(loc, type));
  if (const SomeExpr *initializer = directive.GetInitializer()) {
    if (evaluate::CollectSymbols(*initializer)
            .count(directive.GetVariable("omp_orig")))
      bind("omp_orig", builder.getBlock()->getArgument(0));
    run(whole("omp_priv"), *initializer);
  }
  yield(copy);

  startRegion(builder, decl.getReductionRegion(), type, 2);
  mlir::Value out = bind("omp_out", builder.getBlock()->getArgument(0));
  bind("omp_in", builder.getBlock()->getArgument(1));
  const SomeExpr *target = directive.GetCombinerTarget();
  run(target ? *target : whole("omp_out"), directive.GetCombiner());
  yield(out);
  symTable.popScope();
  isolateInternalCalls(decl);
}

void genDeclaredReductions(AbstractConverter &converter, SymMap &symTable,
                           const List<Clause> &clauses) {
  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  mlir::OpBuilder::InsertionGuard guard(builder);
  for (const Clause &clause : clauses)
    if (const auto *reduction = std::get_if<clause::Reduction>(&clause.u))
      for (const Object &object : std::get<ObjectList>(reduction->t)) {
        const auto found = findDirective(converter, *reduction, *object.sym());
        if (!found || builder.getModule().lookupSymbol(found->second))
          continue;
        builder.setInsertionPointToStart(builder.getModule().getBody());
        genForValue(
            converter, symTable, found->first,
            builder.create<DeclareReductionOp>(
                converter.genLocation(clause.source), found->second,
                converter.genType(found->first.GetVariable("omp_out"))));
      }
}

/// Repeat \p region for each element of \p to, which gets its result. Its last
/// argument is the same element of \p from, and any other that of \p to.
static void forEachElement(fir::FirOpBuilder &builder, mlir::Region &region,
                           hlfir::Entity to, hlfir::Entity from) {
  const mlir::Location loc = region.getLoc();
  mlir::OpBuilder::InsertionGuard guard(builder);
  mlir::Block *entry = builder.getAllocaBlock();
  llvm::SmallVector<mlir::Value> indices;
  if (to.isArray()) {
    hlfir::LoopNest nest =
        hlfir::genLoopNest(loc, builder, hlfir::genShape(loc, builder, to));
    builder.setInsertionPointToStart(nest.innerLoop.getBody());
    indices = nest.oneBasedIndices;
  }
  auto element = [&](hlfir::Entity array) {
    return hlfir::genVariableRawAddress(
        loc, builder, hlfir::getElementAt(loc, builder, array, indices));
  };
  mlir::IRMapping mapping;
  for (mlir::Value argument : region.getArguments())
    mapping.map(
        argument,
        builder.create<fir::LoadOp>(
            loc,
            element(argument == region.getArguments().back() ? from : to)));
  for (mlir::Operation &op : region.front().without_terminator())
    if (mlir::Operation *copy = builder.clone(op, mapping);
        mlir::isa<fir::AllocaOp>(copy) && !copy->getNumOperands())
      copy->moveBefore(&entry->front());
  builder.create<fir::StoreOp>(
      loc, mapping.lookup(region.front().getTerminator()->getOperand(0)),
      element(to));
}

static void genForDescriptor(fir::FirOpBuilder &builder,
                             DeclareReductionOp element,
                             DeclareReductionOp decl) {
  const mlir::Location loc = decl.getLoc();
  const auto type =
      mlir::cast<fir::BaseBoxType>(fir::unwrapRefType(decl.getType()));
  auto argument = [&](unsigned index) {
    return hlfir::Entity(builder.create<fir::LoadOp>(
        loc, builder.getBlock()->getArgument(index)));
  };

  startRegion(builder, decl.getInitializerRegion(), decl.getType(), 1);
  const hlfir::Entity original = argument(0);
  llvm::SmallVector<mlir::Value> bounds, extents;
  const mlir::Type index = builder.getIndexType();
  for (int rank = 0; rank != original.getRank(); ++rank) {
    auto dimension = builder.create<fir::BoxDimsOp>(
        loc, index, index, index, original,
        builder.createIntegerConstant(loc, index, rank));
    bounds.append({dimension.getLowerBound(), dimension.getExtent()});
    extents.push_back(dimension.getExtent());
  }
  mlir::Value memory = builder.create<fir::AllocMemOp>(
      loc,
      extents.empty()
          ? element.getType()
          : builder.getVarLenSeqTy(element.getType(), extents.size()),
      mlir::ValueRange(), extents);
  const hlfir::Entity copy(builder.create<fir::EmboxOp>(
      loc, type,
      builder.createConvert(loc,
                            fir::isa_ref_type(type.getEleTy())
                                ? type.getEleTy()
                                : builder.getRefType(type.getEleTy()),
                            memory),
      extents.empty()
          ? mlir::Value()
          : builder.create<fir::ShapeShiftOp>(
                loc, builder.getType<fir::ShapeShiftType>(extents.size()),
                bounds)));
  forEachElement(builder, element.getInitializerRegion(), copy, original);
  mlir::Value descriptor = builder.createTemporary(loc, type);
  builder.create<fir::StoreOp>(loc, copy, descriptor);
  builder.create<mlir::omp::YieldOp>(loc, descriptor);

  startRegion(builder, decl.getReductionRegion(), decl.getType(), 2);
  const hlfir::Entity out = argument(0);
  forEachElement(builder, element.getReductionRegion(), out, argument(1));
  builder.create<mlir::omp::YieldOp>(loc, builder.getBlock()->getArgument(0));

  startRegion(builder, decl.getCleanupRegion(), decl.getType(), 1);
  builder.create<fir::FreeMemOp>(
      loc,
      builder.createConvert(loc, memory.getType(),
                            builder.create<fir::BoxAddrOp>(loc, argument(0))));
  builder.create<mlir::omp::YieldOp>(loc);
  decl->setAttr(fir::kElementReductionAttrName,
                mlir::SymbolRefAttr::get(element));
}

DeclareReductionOp getDeclaredReduction(AbstractConverter &converter,
                                        const clause::Reduction &reduction,
                                        const semantics::Symbol &variable,
                                        mlir::Type type) {
  const auto found = findDirective(converter, reduction, variable);
  if (!found)
    return {};
  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  mlir::ModuleOp module = builder.getModule();
  auto element = module.lookupSymbol<DeclareReductionOp>(found->second);
  if (!mlir::isa<fir::BaseBoxType>(fir::unwrapRefType(type)))
    return element;

  const std::string name =
      fir::getTypeAsString(type, builder.getKindMap(), found->second);
  auto decl = module.lookupSymbol<DeclareReductionOp>(name);
  if (!decl) {
    mlir::OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(module.getBody());
    decl = builder.create<DeclareReductionOp>(element.getLoc(), name, type);
    genForDescriptor(builder, element, decl);
  }
  return decl;
}

} // namespace Fortran::lower::omp
