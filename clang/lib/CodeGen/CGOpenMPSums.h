//===- CGOpenMPSums.h - Which items are reproducible sums -------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGOPENMPSUMS_H
#define LLVM_CLANG_LIB_CODEGEN_CGOPENMPSUMS_H

#include "CGOpenMPGPUItems.h"

namespace clang::CodeGen {

/// If the item with the private variable \p Private and the combiner
/// \p Operation is to be a reproducible sum: the type of its real numbers.
QualType getSumNumberType(const ASTContext &C, const Expr *Private,
                          const Expr *Operation);

/// Remove those items from the lists for the runtime's own reductions.
void removeSums(const ASTContext &C, SmallVectorImpl<const Expr *> &Privates,
                SmallVectorImpl<const Expr *> &Operations,
                ArrayRef<SmallVectorImpl<const Expr *> *> Others);

/// Report the floating-point sums of \p S that are to be reproducible, and
/// whose clause or type rules that out.
void checkSums(CodeGenModule &CGM, const OMPExecutableDirective &S);

} // namespace clang::CodeGen

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPSUMS_H
