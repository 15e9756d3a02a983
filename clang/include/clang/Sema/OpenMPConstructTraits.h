//===- OpenMPConstructTraits.h - The enclosing constructs -------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_INCLUDE_CLANG_SEMA_OPENMPCONSTRUCTTRAITS_H
#define LLVM_CLANG_INCLUDE_CLANG_SEMA_OPENMPCONSTRUCTTRAITS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Frontend/OpenMP/OMPContext.h"

namespace clang {

/// The `construct` traits of the code that is being parsed. \p Stack is
/// SemaOpenMP's stack of data-sharing attributes.
llvm::ArrayRef<llvm::omp::TraitProperty> getOMPConstructTraits(void *Stack);

} // namespace clang

#endif // LLVM_CLANG_INCLUDE_CLANG_SEMA_OPENMPCONSTRUCTTRAITS_H
