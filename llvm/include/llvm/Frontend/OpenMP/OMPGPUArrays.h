//===- OMPGPUArrays.h - Reductions that do not fit a thread -----*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OMPGPUReduction.h gives each thread a copy of an item on its stack, and moves
// it as bytes. There are two ways to do without that:
//
//  bins    If a construct only ever updates elements, by an operator that has
//          an atomic instruction, its threads can share one copy. A team has
//          it in shared memory if it fits, and else updates the original.
//  copies  Otherwise each thread has a copy in global memory, and the copies
//          are combined where they are. A team takes the memory from an arena
//          of fixed size, and waits while other teams fill it.
//
// With both, teams reach the original in no fixed order.
//
// In each function, the builder is at the end of a block without a terminator,
// on entry and on return, and all threads of the scope must get there.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_FRONTEND_OPENMP_OMPGPUARRAYS_H
#define LLVM_FRONTEND_OPENMP_OMPGPUARRAYS_H

#include "llvm/IR/Instructions.h"

namespace llvm {
class IRBuilderBase;

namespace omp::gpu {

/// Who has a private copy. A construct only nests in those listed before it, so
/// with an arena for each, no team waits for memory that waiting teams hold.
enum class ArrayScope {
  /// All threads of all teams of an SPMD kernel.
  Grid,
  /// The main threads of all teams of a generic kernel.
  MainThreads,
  /// The threads of a parallel construct.
  Parallel,
  /// The threads of a worksharing construct, combined with `parallel` or not.
  Worksharing,
  /// One thread, for `simd` or a task.
  Thread,
};

struct ArrayItem {
  Value *Original;
  /// The number of elements, an i64.
  Value *Length;
  uint64_t ElementSize;
  Align Alignment;
  /// For copies: `void (ptr Out, ptr In)`, which folds an element into another.
  Function *Combiner = nullptr;
  /// For bins: the elements' type and operator.
  Type *ElementType = nullptr;
  AtomicRMWInst::BinOp Operation = AtomicRMWInst::BAD_BINOP;
  /// Set by beginBins and beginCopies: what the construct is to use.
  Value *Private = nullptr;
};

/// A team's shared memory takes bins of up to so many bytes, if their length is
/// a constant, and half as many if not.
inline constexpr uint64_t MaxSharedBinBytes = 16 << 10;

/// The metadata of an update of a bin, which nothing else in a loop can read.
inline constexpr char BinUpdateName[] = "omp.reduction";

void beginBins(IRBuilderBase &B, MutableArrayRef<ArrayItem> Items,
               ArrayScope Scope);
void endBins(IRBuilderBase &B, ArrayRef<ArrayItem> Items, ArrayScope Scope);

/// Fold \p Operand into the element at \p Bin. If the original may be on a
/// thread's stack, where atomics do not work, \p MayBeOnStack must be set.
void emitBinUpdate(IRBuilderBase &B, AtomicRMWInst::BinOp Operation, Value *Bin,
                   Value *Operand, bool MayBeOnStack);

/// Get uninitialized memory for the copies. \returns it, for endCopies.
Value *beginCopies(IRBuilderBase &B, MutableArrayRef<ArrayItem> Items,
                   ArrayScope Scope);
/// Fold the copies into the originals. They stay valid objects.
void foldCopies(IRBuilderBase &B, ArrayRef<ArrayItem> Items, ArrayScope Scope);
void endCopies(IRBuilderBase &B, Value *Memory, ArrayScope Scope);

/// Emit \p Body so that no other team folds copies into originals meanwhile.
void withOriginals(IRBuilderBase &B, ArrayScope Scope,
                   function_ref<void()> Body);

} // namespace omp::gpu
} // namespace llvm

#endif // LLVM_FRONTEND_OPENMP_OMPGPUARRAYS_H
