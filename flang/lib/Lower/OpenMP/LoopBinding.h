//===- LoopBinding.h - Who runs a loop construct ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_LOWER_OPENMP_LOOPBINDING_H
#define FORTRAN_LOWER_OPENMP_LOOPBINDING_H

#include "llvm/Frontend/OpenMP/OMP.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace Fortran::lower {
namespace pft {
struct Evaluation;
} // namespace pft

namespace omp {

/// The construct that does what \p directive, which may end in `loop`, asks.
/// \p around is the innermost OpenMP operation around it, or null.
llvm::omp::Directive bindLoop(mlir::Operation *around, pft::Evaluation &eval,
                              llvm::omp::Directive directive);

} // namespace omp
} // namespace Fortran::lower

#endif // FORTRAN_LOWER_OPENMP_LOOPBINDING_H
