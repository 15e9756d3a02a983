//===- openmp-refusals.h - OpenMP that is not parsed ------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_PARSER_OPENMP_REFUSALS_H_
#define FORTRAN_PARSER_OPENMP_REFUSALS_H_

#include "flang/Parser/char-block.h"

namespace Fortran::parser {

class Messages;

// Report each directive in the cooked source for which the parse tree has no
// node, with what to write in its place. Returns whether there was one.
bool RefuseUnsupportedOpenMP(CharBlock cooked, Messages &);

} // namespace Fortran::parser

#endif // FORTRAN_PARSER_OPENMP_REFUSALS_H_
