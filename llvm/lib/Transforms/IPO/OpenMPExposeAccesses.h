//===- OpenMPExposeAccesses.h - Code that can be followed -------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPEXPOSEACCESSES_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPEXPOSEACCESSES_H

#include "llvm/Frontend/OpenMP/OMPGPUConstruct.h"
#include "llvm/IR/PassManager.h"

namespace llvm::omp::gpu {

/// Whose accesses are wanted. A sum has no fallback, so it is worth more code.
enum class Wanted { Bins, Sums };

bool isWanted(const ItemCall &Item, Wanted Kind);
SmallVector<ItemCall *> getWantedItems(const Module &M, Wanted Kind);

/// Bring the code that uses such items into the form in which findAccesses and
/// the searches for updates understand it: inline the functions that they are
/// passed to, put variables in registers, and merge equal addresses. This
/// changes no other function, and is done at every optimization level.
void exposeAccesses(Module &M, FunctionAnalysisManager &FAM, Wanted Kind);

/// Undo a front end's globalization of the variable that \p Call allocates, if
/// it has a constant size. No other thread may reach it.
void moveToStack(CallBase &Call);

} // namespace llvm::omp::gpu

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPEXPOSEACCESSES_H
