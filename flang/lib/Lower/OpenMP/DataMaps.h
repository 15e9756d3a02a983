//===- DataMaps.h - Lowering the maps of device constructs ------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_LOWER_OPENMP_DATAMAPS_H
#define FORTRAN_LOWER_OPENMP_DATAMAPS_H

#include "Decomposer.h"
#include "flang/Optimizer/Transforms/OMPMapItems.h"

namespace Fortran::lower {
class StatementContext;
} // namespace Fortran::lower

namespace Fortran::lower::omp {

using fir::offload::MapFlags;

/// The maps of one device construct. A whole variable of constant size without
/// descriptors gets a plain map, and anything else an item (see OMPMapItems.h).
class DataMaps {
public:
  DataMaps(AbstractConverter &converter, semantics::SemanticsContext &semaCtx,
           StatementContext &stmtCtx, llvm::omp::Directive directive,
           mlir::omp::MapClauseOps &result)
      : converter(converter), semaCtx(semaCtx), stmtCtx(stmtCtx),
        directive(directive), result(result) {}

  /// Lower the clauses that name data: `map`, `to`, `from`, `has_device_addr`,
  /// and `is_device_ptr` of anything but a C pointer.
  void addClauses(const List<Clause> &clauses);

  /// Map \p symbol, which the target construct \p eval uses and no clause names
  /// as a whole, if it needs an item. Else return false.
  bool addImplicitItem(const semantics::Symbol &symbol,
                       const ConstructQueue &queue, pft::Evaluation &eval,
                       mlir::Location loc);

  /// Mark the implicit maps that DEFAULTMAP(NONE) on \p queue forbids.
  void markUnlisted(const ConstructQueue &queue);

  /// Append the maps that bind no symbol. Those that do must come first.
  void finish();

  /// For each map in `result`, the region's argument. Not all have a symbol.
  llvm::SmallVector<const semantics::Symbol *> symbols;
  llvm::SmallVector<mlir::Type> types;
  llvm::SmallVector<mlir::Location> locs;

private:
  void addObject(const Object &object, MapFlags flags, mlir::Location loc);
  void addPlain(const Object &object, MapFlags flags, mlir::Location loc);
  void addVariable(const semantics::Symbol &symbol, MapFlags flags,
                   mlir::Location loc);
  void addPart(const SomeExpr &part, MapFlags flags, mlir::Location loc);
  MapFlags addStorage(const semantics::Symbol &symbol, MapFlags flags,
                      mlir::Location loc);
  void bind(const semantics::Symbol &symbol, mlir::omp::MapInfoOp map);
  mlir::omp::MapInfoOp findMap(const semantics::Symbol &symbol) const;
  bool arePartsEnough(const semantics::Symbol &symbol,
                      pft::Evaluation &eval) const;

  AbstractConverter &converter;
  semantics::SemanticsContext &semaCtx;
  StatementContext &stmtCtx;
  llvm::omp::Directive directive;
  mlir::omp::MapClauseOps &result;
  llvm::SmallVector<mlir::Value> unbound;
  /// For each part that a clause names, its variable and then its components.
  llvm::SmallVector<semantics::SymbolVector> parts;
};

/// The item of \p part, or of all of \p variable if that is null.
mlir::Value genItem(AbstractConverter &converter,
                    const semantics::Symbol &variable, const SomeExpr *part,
                    StatementContext &stmtCtx, mlir::Location loc);

/// Pass an empty set of the host's variables to the internal procedures that
/// \p construct calls, whose regions cannot see the real one.
void isolateInternalCalls(mlir::Operation *construct);

} // namespace Fortran::lower::omp

#endif // FORTRAN_LOWER_OPENMP_DATAMAPS_H
