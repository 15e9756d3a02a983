//===- openmp-copy.h - Copies of OpenMP directives --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_PARSER_OPENMP_COPY_H_
#define FORTRAN_PARSER_OPENMP_COPY_H_

namespace Fortran::parser {

class AllCookedSources;
struct OpenMPDeclareReductionConstruct;

// A fresh parse tree for the directive. Its combiner means something else for
// each of its types, and a tree can hold the symbols of only one.
OpenMPDeclareReductionConstruct ParseAgain(
    const OpenMPDeclareReductionConstruct &, const AllCookedSources &);

} // namespace Fortran::parser

#endif // FORTRAN_PARSER_OPENMP_COPY_H_
