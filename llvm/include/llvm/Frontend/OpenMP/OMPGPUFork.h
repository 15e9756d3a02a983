//===- OMPGPUFork.h - Parallel regions that fork ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In a generic kernel, the main thread hands a parallel region to the workers.
// These cannot read its stack, so what they share must be somewhere else.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_FRONTEND_OPENMP_OMPGPUFORK_H
#define LLVM_FRONTEND_OPENMP_OMPGPUFORK_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class Function;
class IRBuilderBase;
class Module;
class OpenMPIRBuilder;
class Value;

namespace omp::gpu {

/// Give \p F, which will hold the code of the construct at the debug location
/// of \p B, a subprogram of its own, and move that location into it.
///
/// If the unit describes variables, \p F gets no subprogram and \p B no
/// location, since the variables have their scopes in the original function.
/// Reproducible sums need their lines, so then the caller must describe none.
void enterOutlinedScope(IRBuilderBase &B, Function &F);

/// Emit a parallel region in a function of its own. Of the values from outside,
/// \p Body may use \p Captured. \p Condition and \p NumThreads may be null.
///
/// \p B is at the end of a block without a terminator: on entry, around the
/// call of \p Body, and on return.
void emitFork(OpenMPIRBuilder &OMPBuilder, IRBuilderBase &B,
              ArrayRef<Value *> Captured, Value *Condition, Value *NumThreads,
              function_ref<void()> Body);

/// Move the variables that a parallel region may reach off the stacks of the
/// functions that may start one. A front end calls this once \p M is complete,
/// with all allocas in entry blocks. OpenMPOpt moves back what it can.
void shareStackVariables(Module &M);

} // namespace omp::gpu
} // namespace llvm

#endif // LLVM_FRONTEND_OPENMP_OMPGPUFORK_H
