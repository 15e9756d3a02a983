//===- OpenMPArrayAccesses.h - Follow a private array -----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPARRAYACCESSES_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPARRAYACCESSES_H

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Frontend/OpenMP/OMPGPUConstruct.h"

namespace llvm::omp::gpu {

/// Everything that a construct does with its private copy of an item.
struct ArrayAccesses {
  SetVector<LoadInst *> Loads;
  SetVector<StoreInst *> Stores;
  /// The items of constructs inside that reduce into it in the same way.
  SetVector<ItemCall *> InnerItems;
  /// The parallel regions that can reach it, and on a host the teams regions.
  MapVector<CallInst *, Function *> Forks;
  /// What computes one of its addresses from another, and what subtracts two.
  SetVector<GetElementPtrInst *> Offsets;
  SetVector<Instruction *> Distances;
  /// Anything else that gets its address, and so may do anything.
  SetVector<Instruction *> Escapes;
};

ArrayAccesses findAccesses(ItemCall &Item);

/// The byte at which extractvalue and insertvalue find the member \p Indices.
int64_t getMemberOffset(const DataLayout &DL, Type *Aggregate,
                        ArrayRef<unsigned> Indices);

/// The region of \p I, if that is a fork.
Function *getForkedRegion(Instruction &I);

/// Whether only \p Fork starts \p Region. One that has been inlined with its
/// fork has others too, and a host calls it directly if an `if` clause is
/// false.
bool isOnlyStart(Instruction &Fork, const Function &Region);

/// Whether the array may be written on the way from \p From to \p To, by other
/// stores than those that \p Spares.
bool mayBeWrittenBetween(const Instruction &From, const Instruction &To,
                         const ArrayAccesses &Accesses,
                         function_ref<bool(StoreInst &)> Spares = nullptr);

} // namespace llvm::omp::gpu

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPARRAYACCESSES_H
