//===- openmp-modifiers.h - Modifiers of data clauses -----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_PARSER_OPENMP_MODIFIERS_H_
#define FORTRAN_PARSER_OPENMP_MODIFIERS_H_

#include "char-block.h"
#include "llvm/ADT/StringRef.h"

namespace Fortran::parser {

// The CLOSE and PRESENT modifiers of a MAP, TO or FROM clause, and the PRESENT
// behavior of DEFAULTMAP. The parser checks their syntax, but the parse tree
// has no nodes for them, so they are read from the clause's cooked source.
struct OmpDataModifiers {
  explicit OmpDataModifiers(CharBlock clause) {
    const auto [name, arguments]{
        llvm::StringRef{clause.begin(), clause.size()}.split('(')};
    const auto [head, rest]{arguments.split(':')};
    const llvm::StringRef keyword{name.trim()};
    // A colon after a parenthesis is that of an array section.
    const bool hasModifiers{
        (keyword == "map" || keyword == "to" || keyword == "from") &&
        !rest.empty() && !head.contains('(')};
    if (hasModifiers || keyword == "defaultmap") {
      close = head.contains("close");
      present = head.contains("present");
    }
  }

  bool close{false};
  bool present{false};
};

} // namespace Fortran::parser

#endif // FORTRAN_PARSER_OPENMP_MODIFIERS_H_
