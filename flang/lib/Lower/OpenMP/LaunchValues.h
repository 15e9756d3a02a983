//===- LaunchValues.h - The grid of a target region -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_LOWER_OPENMP_LAUNCHVALUES_H
#define FORTRAN_LOWER_OPENMP_LAUNCHVALUES_H

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace Fortran::semantics {
class Symbol;
} // namespace Fortran::semantics

namespace Fortran::lower {
class AbstractConverter;
namespace pft {
struct Evaluation;
} // namespace pft
} // namespace Fortran::lower

namespace Fortran::lower::omp {

/// What the host must know to launch one target construct: the values of the
/// clauses that size its grid, and the trip count of the loop that its teams
/// share. Each reaches the region as a map by copy that has an attribute from
/// mlir/Dialect/OpenMP/OpenMPOffloadAttrs.h, its "role".
class LaunchValues {
public:
  /// Evaluate the clauses of the target construct \p eval and of a `teams`
  /// construct in it. \p target has the operands of the `target` leaf. This
  /// must precede privatization, since the clauses see the original variables.
  LaunchValues(AbstractConverter &converter, pft::Evaluation &eval,
               const mlir::omp::TargetClauseOps &target, mlir::Location loc);

  /// Whether only those clauses name \p symbol, which then needs no map.
  bool isOnlyForLaunch(const semantics::Symbol &symbol) const;

  /// Append a map for each value to \p maps. \p mapped has the symbols of the
  /// maps that are there already.
  void addMaps(llvm::ArrayRef<const semantics::Symbol *> mapped,
               llvm::SmallVectorImpl<mlir::Value> &maps,
               llvm::SmallVectorImpl<mlir::Type> &types,
               llvm::SmallVectorImpl<mlir::Location> &locs);

  /// Give \p target, whose region is complete, its trip count and the largest
  /// size of a team.
  void finish(mlir::omp::TargetOp target);

private:
  void limitThreads(mlir::Value limit);
  void addThreadLimit(mlir::Value limit, llvm::StringRef role);
  mlir::Value createMap(mlir::Value value, llvm::StringRef role);

  AbstractConverter &converter;
  pft::Evaluation &eval;
  mlir::Location loc;
  llvm::SmallVector<std::pair<mlir::Value, llvm::StringRef>> valuesAndRoles;
  llvm::SmallPtrSet<const semantics::Symbol *, 4> onlyForLaunch;
  /// As for mlir::omp::offload::kMaxThreads.
  int32_t maxThreads = -1;
};

/// For the `teams` or `parallel` construct that is being lowered: if the host
/// has evaluated its clause with \p role, load the value into \p operand.
bool loadLaunchValue(AbstractConverter &converter, llvm::StringRef role,
                     mlir::Value &operand);

} // namespace Fortran::lower::omp

#endif // FORTRAN_LOWER_OPENMP_LAUNCHVALUES_H
