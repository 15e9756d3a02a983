//===- CGOpenMPGPUReduction.h - Reduction clauses on GPUs -------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUREDUCTION_H
#define LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUREDUCTION_H

#include "clang/Basic/LLVM.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/Frontend/OpenMP/OMPGPUReduction.h"

namespace clang {
class Expr;
class OMPExecutableDirective;
class RecordDecl;
class ValueDecl;

namespace CodeGen {
class CodeGenFunction;
class CodeGenModule;
struct GPUListItem;

/// Emit `void (T *Out, T *In)`, which folds one element of \p Item into
/// another.
llvm::Function *emitGPUCombiner(CodeGenModule &CGM, const GPUListItem &Item);

/// \p Item, whose size is a constant, in the terms of the lowering.
llvm::omp::gpu::ReductionItem describeGPUItem(CodeGenModule &CGM,
                                              const GPUListItem &Item,
                                              llvm::Value *Original,
                                              llvm::Value *Private);

/// Combine the private copies of a construct's reduction items. The four lists
/// are those of CGOpenMPRuntime::emitReduction.
///
/// \returns a record as large as the slot that each team needs, or null if the
/// reduction stays within a team.
const RecordDecl *emitGPUReduction(CodeGenFunction &CGF, SourceLocation Loc,
                                   ArrayRef<const Expr *> Privates,
                                   ArrayRef<const Expr *> LHSExprs,
                                   ArrayRef<const Expr *> RHSExprs,
                                   ArrayRef<const Expr *> ReductionOps,
                                   llvm::omp::gpu::ReductionScope Scope);

/// On the host: whether the target construct \p S may run on a GPU, and all of
/// it is under a reduction of \p Variable whose size is a constant.
bool isGPUReductionResult(CodeGenModule &CGM, const OMPExecutableDirective &S,
                          const ValueDecl *Variable);

} // namespace CodeGen
} // namespace clang

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUREDUCTION_H
