//===- OpenMPLostReductions.h - Reductions into a copy ----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_SEMA_OPENMPLOSTREDUCTIONS_H
#define LLVM_CLANG_LIB_SEMA_OPENMPLOSTREDUCTIONS_H

namespace clang {
class OMPExecutableDirective;
class Sema;

/// Warn of each reduction in \p Target whose result nothing can read, since its
/// scalar is firstprivate on that construct.
void diagnoseLostOMPReductions(Sema &S, const OMPExecutableDirective &Target);

} // namespace clang

#endif // LLVM_CLANG_LIB_SEMA_OPENMPLOSTREDUCTIONS_H
