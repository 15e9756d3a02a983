//===- offload-do-concurrent.h - DO CONCURRENT on a device ------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_SEMANTICS_OFFLOAD_DO_CONCURRENT_H_
#define FORTRAN_SEMANTICS_OFFLOAD_DO_CONCURRENT_H_

namespace Fortran::parser {
struct Program;
struct ProgramUnit;
} // namespace Fortran::parser

namespace Fortran::semantics {

class SemanticsContext;

// Both do nothing without -mllvm -openmp-offload-do-concurrent.

// Before names are resolved: put each DO CONCURRENT construct that the host
// would run into an OpenMP loop construct.
void OffloadDoConcurrent(SemanticsContext &, parser::Program &);

// Once Fortran's names are resolved, and before OpenMP's are: give those
// constructs their clauses, or take them out again.
void SettleOffloadedLoops(SemanticsContext &, parser::ProgramUnit &);

} // namespace Fortran::semantics

#endif // FORTRAN_SEMANTICS_OFFLOAD_DO_CONCURRENT_H_
