//===- openmp-reductions.h - DECLARE REDUCTION ------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A DECLARE REDUCTION directive makes one scope for each of its types. The
// scope has the variables omp_in, omp_out, omp_orig and omp_priv, and symbols
// with names that no program can write, which hold the analyzed expressions.
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_SEMANTICS_OPENMP_REDUCTIONS_H_
#define FORTRAN_SEMANTICS_OPENMP_REDUCTIONS_H_

#include "flang/Parser/parse-tree.h"
#include "flang/Semantics/scope.h"

namespace Fortran::semantics {

class DeclaredReduction {
public:
  explicit DeclaredReduction(const Scope &scope) : scope_{&scope} {}

  // Fill the empty scope of a directive for one type.
  static void Declare(
      Scope &, const parser::OmpReductionOperator &, const DeclTypeSpec &);
  // Analyze a copy of the directive whose names were resolved in the scope.
  static void Analyze(Scope &, parser::OpenMPDeclareReductionConstruct &);

  static bool IsScopeOfOne(const Scope &);
  // The one that applies to a variable in a clause in the given scope.
  static std::optional<DeclaredReduction> Find(
      const Scope &, const std::string &identifier, const Symbol &variable);

  static std::string GetIdentifier(const parser::OmpReductionOperator &);
  static std::string GetIdentifier(parser::DefinedOperator::IntrinsicOperator);

  const Symbol &GetVariable(const char *name) const;
  // A subroutine reference, or the value for GetCombinerTarget.
  const SomeExpr &GetCombiner() const;
  // omp_out or a part of it; null if the combiner is a subroutine reference.
  const SomeExpr *GetCombinerTarget() const;
  // The value of omp_priv; null stands for zero.
  const SomeExpr *GetInitializer() const;

private:
  const Scope *scope_;
};

} // namespace Fortran::semantics

#endif // FORTRAN_SEMANTICS_OPENMP_REDUCTIONS_H_
