//===- OMPGPUPrimitives.h - Calls to GPU primitives -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The small DeviceRTL functions that GPU loops and reductions are made of. None
// takes a function pointer. They are defined in DeviceRTL's Primitives.cpp and
// ReductionArena.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_FRONTEND_OPENMP_OMPGPUPRIMITIVES_H
#define LLVM_FRONTEND_OPENMP_OMPGPUPRIMITIVES_H

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class CallInst;
class Function;
class IRBuilderBase;
class Module;
class Value;

namespace omp::gpu {

bool isGPU(const Module &M);

enum class Primitive {
  // These work without the runtime's state.
  ThreadId,        ///< i32 (): the thread's number in its block.
  BlockSize,       ///< i32 ()
  TeamId,          ///< i32 ()
  NumTeams,        ///< i32 ()
  ShuffleDown,     ///< i32 (i32 Word, i32 Distance, i32 LanesThatCall)
  ShuffleFrom,     ///< i32 (i32 Word, i32 Lane, i32 LanesThatCall)
  WarpBarrier,     ///< void (i32 LanesThatCall)
  BlockBarrier,    ///< void (): all threads of the block reach this very call.
  ReductionSlots,  ///< ptr (ptr LaunchEnvironment)
  ArriveIsLast,    ///< i32 (ptr LaunchEnvironment)
  AcquireCopies,   ///< ptr (ptr Arena, i64 Bytes)
  ReleaseCopies,   ///< void (ptr Arena, ptr Memory)
  LockOriginals,   ///< void (ptr Arena)
  UnlockOriginals, ///< void (ptr Arena)

  // These read it.
  RegionThreadId,    ///< i32 (): omp_get_thread_num().
  RegionSize,        ///< i32 (): omp_get_num_threads().
  RegionBarrier,     ///< void (): the threads of the innermost parallel region.
  IsInitialThread,   ///< i32 (): true for one thread a team, in any mode.
  LaunchEnvironment, ///< ptr ()
};

Value *emitPrimitive(IRBuilderBase &B, Primitive P,
                     ArrayRef<Value *> Arguments = {});

/// Whether \p F is a primitive that works without the runtime's state.
bool isStatelessPrimitive(const Function &F);

/// Mark \p Call as right whether the main thread of a generic kernel makes it,
/// or all threads do after the kernel was turned into an SPMD one.
void markSPMDAmenable(CallInst &Call);

/// Turn the SPMD kernel \p Kernel into a parallel kernel: one whose threads are
/// in a parallel region from start to end, and so never fork or join. Call this
/// between OpenMPIRBuilder's createTargetInit and createTargetDeinit.
///
/// \returns false, having changed nothing, if \p Kernel is no SPMD kernel.
bool makeParallelKernel(Function &Kernel);

bool isParallelKernel(const Function &F);

/// The function that a parallel kernel calls in place of __kmpc_target_init.
inline constexpr char ParallelKernelInitName[] =
    "__kmpc_gpu_parallel_kernel_init";

} // namespace omp::gpu
} // namespace llvm

#endif // LLVM_FRONTEND_OPENMP_OMPGPUPRIMITIVES_H
