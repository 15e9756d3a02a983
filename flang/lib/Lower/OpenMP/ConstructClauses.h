//===- ConstructClauses.h - The clauses that take effect --------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_LOWER_OPENMP_CONSTRUCTCLAUSES_H
#define FORTRAN_LOWER_OPENMP_CONSTRUCTCLAUSES_H

#include "Clauses.h"
#include "flang/Lower/AbstractConverter.h"

namespace Fortran::lower::omp {

/// End the compilation with an error at \p loc.
[[noreturn]] void refuse(mlir::Location loc, const llvm::Twine &message);

/// The clauses in \p list, of the construct \p eval, without those that are
/// only hints, and with task reductions put in terms of other clauses.
List<Clause> makeConstructClauses(AbstractConverter &converter,
                                  semantics::SemanticsContext &semaCtx,
                                  pft::Evaluation &eval,
                                  const parser::OmpClauseList &list);

/// The directive of \p eval and its clauses, if it is a block, loop or sections
/// construct. Otherwise OMPD_unknown and null.
std::pair<llvm::omp::Directive, const parser::OmpClauseList *>
getDirectiveAndClauses(const pft::Evaluation &eval);

/// Whether the code that is being made may run on a device, or will inside the
/// construct \p directive.
bool isDeviceCode(AbstractConverter &converter, llvm::omp::Directive directive);

} // namespace Fortran::lower::omp

#endif // FORTRAN_LOWER_OPENMP_CONSTRUCTCLAUSES_H
