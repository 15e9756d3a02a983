//===- CompoundConstructs.h - What the leaves of a construct do -*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_LOWER_OPENMP_COMPOUNDCONSTRUCTS_H
#define FORTRAN_LOWER_OPENMP_COMPOUNDCONSTRUCTS_H

#include "Decomposer.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"

#include <optional>

namespace Fortran::lower {
class AbstractConverter;
} // namespace Fortran::lower

namespace Fortran::lower::omp {

/// Like buildConstructQueue, for a construct that is associated with a loop.
///
/// `loop` is replaced by the leaves that suit its binding. The `parallel` of
/// `distribute parallel do` becomes an item of its own, before the composite,
/// so that private variables are made inside it.
ConstructQueue buildLoopQueue(AbstractConverter &converter,
                              semantics::SemanticsContext &semaCtx,
                              pft::Evaluation &eval,
                              const parser::CharBlock &source,
                              llvm::omp::Directive directive,
                              const List<Clause> &clauses);

/// The `private` and `firstprivate` clauses of the target construct \p queue,
/// with one for what DEFAULTMAP(FIRSTPRIVATE) says of the variables in \p eval.
List<Clause> getPrivatizingClauses(AbstractConverter &converter,
                                   const ConstructQueue &queue,
                                   pft::Evaluation &eval);

/// Bind the pointers that the target construct \p queue makes private to null
/// ones. They may be undefined, and mapping a pointer maps its target.
void hidePrivatePointers(AbstractConverter &converter,
                         const ConstructQueue &queue, mlir::Location loc);

/// How the target construct \p queue maps \p symbol, which no `map` clause
/// names, if the clauses or a module file say. \p isScalar is whether it would
/// be passed by value otherwise.
std::optional<llvm::omp::OpenMPOffloadMappingFlags>
getImplicitMapType(const ConstructQueue &queue, const semantics::Symbol &symbol,
                   bool isScalar);

/// Whether DEFAULTMAP(NONE) on \p queue applies to \p symbol, which has no map.
bool needsClause(const ConstructQueue &queue, const semantics::Symbol &symbol);

/// Put fir::kIntentInAttrName on the arguments of the procedures that the
/// target construct \p eval calls. Its body must have been lowered.
void markIntentInArguments(AbstractConverter &converter, pft::Evaluation &eval);

} // namespace Fortran::lower::omp

#endif // FORTRAN_LOWER_OPENMP_COMPOUNDCONSTRUCTS_H
