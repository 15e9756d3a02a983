//===- SumAccumulators.h - Reproducible sums in LLVM IR ---------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_LIB_FRONTEND_SUMACCUMULATORS_H
#define FORTRAN_LIB_FRONTEND_SUMACCUMULATORS_H

namespace clang {
class DiagnosticsEngine;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace Fortran::frontend {

/// If sums are to be reproducible, give those of \p module their accumulators.
/// No library may have been linked in: its arithmetic is to stay as it is.
///
/// \returns false if a sum cannot be reproducible, which \p diags is told.
bool giveSumsAccumulators(llvm::Module &module,
                          clang::DiagnosticsEngine &diags);

} // namespace Fortran::frontend

#endif // FORTRAN_LIB_FRONTEND_SUMACCUMULATORS_H
