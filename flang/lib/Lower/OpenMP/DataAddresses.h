//===- DataAddresses.h - Clauses that take addresses ------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_LOWER_OPENMP_DATAADDRESSES_H
#define FORTRAN_LOWER_OPENMP_DATAADDRESSES_H

#include "Clauses.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

namespace Fortran::lower {
class AbstractConverter;
class StatementContext;
} // namespace Fortran::lower

namespace Fortran::lower::omp {

/// Lower `depend`. A dependence is on the address of an item's first element.
void genDependences(AbstractConverter &converter, const List<Clause> &clauses,
                    StatementContext &stmtCtx,
                    mlir::omp::DependClauseOps &result);

/// At the start of the region of \p data, bind the variables of
/// `use_device_addr` and `use_device_ptr` to the device's addresses.
void bindDeviceAddresses(AbstractConverter &converter,
                         const List<Clause> &clauses,
                         mlir::omp::TargetDataOp data);

} // namespace Fortran::lower::omp

#endif // FORTRAN_LOWER_OPENMP_DATAADDRESSES_H
