//===- SumClauses.h - Clauses with reproducible sums ------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_LIB_LOWER_OPENMP_SUMCLAUSES_H
#define FORTRAN_LIB_LOWER_OPENMP_SUMCLAUSES_H

#include "Clauses.h"
#include "flang/Lower/AbstractConverter.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

namespace Fortran::lower::omp {

/// If sums are to be reproducible, refuse those in \p clause, a clause of
/// \p directive, that tasks take part in or that have a derived type.
void checkSums(AbstractConverter &converter, llvm::omp::Directive directive,
               const Clause &clause);

/// omp.simd has no operands for reductions. So put an omp.taskgroup around
/// \p simd that has those of \p clauses, and takes over its block arguments.
void moveCopiesToGroup(mlir::omp::SimdOp simd,
                       const mlir::omp::SimdClauseOps &clauses);

} // namespace Fortran::lower::omp

#endif // FORTRAN_LIB_LOWER_OPENMP_SUMCLAUSES_H
