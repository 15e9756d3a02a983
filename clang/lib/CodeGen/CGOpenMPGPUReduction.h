//===- CGOpenMPGPUReduction.h - Reductions on a GPU -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Describes reductions with the calls of
// llvm/Frontend/OpenMP/OMPGPUConstruct.h. Nothing here decides how they are
// done.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUREDUCTION_H
#define LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUREDUCTION_H

#include "CodeGenFunction.h"

namespace clang::CodeGen {

/// Privatize the items of the reduction clauses of \p S: those with the
/// `inscan` modifier for one iteration, or those without it.
void beginGPUReduction(CodeGenFunction &CGF, const OMPExecutableDirective &S,
                       CodeGenFunction::OMPPrivateScope &Scope, bool ForScan);

/// Fold the items without that modifier into their originals.
void endGPUReduction(CodeGenFunction &CGF, const OMPExecutableDirective &S);

/// Privatize all items that the task of \p S takes part in reducing, until
/// \p Scope ends. A GPU runs a task at once, in the thread that meets it.
void beginGPUTaskReduction(CodeGenFunction &CGF,
                           const OMPExecutableDirective &S,
                           CodeGenFunction::OMPPrivateScope &Scope);

/// On the host: likewise for the items that are reproducible sums, and for no
/// others. \p IsAlone is whether one thread runs the construct, as in `simd`.
void beginHostSums(CodeGenFunction &CGF, const OMPExecutableDirective &S,
                   CodeGenFunction::OMPPrivateScope &Scope);
void endHostSums(CodeGenFunction &CGF, const OMPExecutableDirective &S,
                 bool IsAlone);

/// On the host: whether the target construct \p S may run on a GPU, and all of
/// it is under a reduction of \p Variable whose size is a constant.
bool isGPUReductionResult(CodeGenModule &CGM, const OMPExecutableDirective &S,
                          const ValueDecl *Variable);

} // namespace clang::CodeGen

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUREDUCTION_H
