//===- LoopNests.h - The loops of a loop construct --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_LOWER_OPENMP_LOOPNESTS_H
#define FORTRAN_LOWER_OPENMP_LOOPNESTS_H

#include "Clauses.h"
#include "flang/Lower/AbstractConverter.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

namespace Fortran::lower::omp {

/// The loops of the loop construct \p eval that can become one iteration space,
/// at most \p depth of them. The others run inside each iteration.
llvm::SmallVector<pft::Evaluation *> getSharedLoops(pft::Evaluation &eval,
                                                    std::int64_t depth);

/// The position in \p outer of the loop that a bound of \p loop depends on.
std::optional<size_t> findOuterLoop(pft::Evaluation &loop,
                                    llvm::ArrayRef<pft::Evaluation *> outer);

/// Fit COLLAPSE in \p clauses to getSharedLoops, and make the DO variables of a
/// `loop` or `simd` construct LASTPRIVATE if later statements read them.
void fitClausesToNest(pft::Evaluation &eval, llvm::omp::Directive directive,
                      List<Clause> &clauses);

/// \p nest, the complete operation for \p eval, has the bounds that each loop
/// has before the nest starts. Correct those that depend on an outer loop.
void fitNonRectangularNest(AbstractConverter &converter, pft::Evaluation &eval,
                           mlir::omp::LoopNestOp nest);

} // namespace Fortran::lower::omp

#endif // FORTRAN_LOWER_OPENMP_LOOPNESTS_H
