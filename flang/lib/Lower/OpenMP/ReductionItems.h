//===- ReductionItems.h - Sections, and DECLARE REDUCTION -------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_LOWER_OPENMP_REDUCTIONITEMS_H
#define FORTRAN_LOWER_OPENMP_REDUCTIONITEMS_H

#include "Decomposer.h"
#include "flang/Lower/AbstractConverter.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

namespace Fortran::lower::omp {

// ReductionSections.cpp

/// Bind each array of which \p item, first of the leaves in \p queue, reduces a
/// section, to that section. It can then be reduced as a whole.
void bindReducedSections(AbstractConverter &converter,
                         const ConstructQueue &queue,
                         ConstructQueue::const_iterator item);

// DeclaredReductions.cpp

/// Lower the DECLARE REDUCTION directives that \p clauses use.
void genDeclaredReductions(AbstractConverter &converter, SymMap &symTable,
                           const List<Clause> &clauses);

/// The declaration for an operand of \p type, if a DECLARE REDUCTION directive
/// applies to \p variable in \p reduction. A descriptor goes by reference, and
/// a scalar by value.
mlir::omp::DeclareReductionOp
getDeclaredReduction(AbstractConverter &converter,
                     const clause::Reduction &reduction,
                     const semantics::Symbol &variable, mlir::Type type);

} // namespace Fortran::lower::omp

#endif // FORTRAN_LOWER_OPENMP_REDUCTIONITEMS_H
