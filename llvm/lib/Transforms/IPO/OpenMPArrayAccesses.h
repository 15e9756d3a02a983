//===- OpenMPArrayAccesses.h - Follow a private array -----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPARRAYACCESSES_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPARRAYACCESSES_H

#include "llvm/ADT/SetVector.h"
#include "llvm/Frontend/OpenMP/OMPGPUConstruct.h"
#include "llvm/IR/PassManager.h"

namespace llvm::omp::gpu {

/// Everything that a construct does with its private copy of an item.
struct ArrayAccesses {
  SetVector<LoadInst *> Loads;
  SetVector<StoreInst *> Stores;
  /// The items of constructs inside that reduce into it in the same way.
  SetVector<ItemCall *> InnerItems;
  /// The parallel regions that can reach it.
  SetVector<ForkCall *> Forks;
  /// Anything else that gets its address, and so may do anything.
  SetVector<Instruction *> Escapes;
};

ArrayAccesses findAccesses(ItemCall &Item);

/// Bring the code that uses an item that may get bins into the form in which
/// findAccesses and findUpdates understand it: inline the functions that it is
/// passed to, put variables in registers, and merge equal addresses. This
/// changes no other function, and is done at every optimization level.
void exposeAccesses(Module &M, FunctionAnalysisManager &FAM);

/// Whether the array may be written on the way from \p From to \p To.
bool mayBeWrittenBetween(const Instruction &From, const Instruction &To,
                         const ArrayAccesses &Accesses);

} // namespace llvm::omp::gpu

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPARRAYACCESSES_H
