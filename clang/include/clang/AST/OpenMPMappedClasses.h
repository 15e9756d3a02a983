//===- OpenMPMappedClasses.h - Classes that a device sees -------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_INCLUDE_CLANG_AST_OPENMPMAPPEDCLASSES_H
#define LLVM_CLANG_INCLUDE_CLANG_AST_OPENMPMAPPEDCLASSES_H

#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"

namespace clang {

/// Sema puts this on a class with a virtual table if a target construct maps or
/// captures one of its objects.
inline constexpr llvm::StringLiteral OMPMappedClassAnnotation = "omp.mapped";

inline bool isOMPMappedClass(const CXXRecordDecl &Class) {
  return llvm::any_of(Class.specific_attrs<AnnotateAttr>(),
                      [](const AnnotateAttr *A) {
                        return A->getAnnotation() == OMPMappedClassAnnotation;
                      });
}

} // namespace clang

#endif // LLVM_CLANG_INCLUDE_CLANG_AST_OPENMPMAPPEDCLASSES_H
