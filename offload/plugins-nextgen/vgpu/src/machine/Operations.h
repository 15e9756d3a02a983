//===- Operations.h - What device code calls --------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The GPU's instructions that the host lacks, as functions. LowerOperations.cpp
// puts calls to them in place of intrinsics. A Place is a point in the program,
// as numbered by Convergence.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_OPERATIONS_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_OPERATIONS_H

#include <cstdint>

namespace llvm::omp::target::vgpu::ops {

enum class Register : uint32_t {
  ThreadId,
  TeamSize,
  TeamId,
  NumTeams,
  Lane,
  WarpId,
  WarpSize,
  /// The processor that the team runs on.
  Processor,
  NumProcessors,
  LanesBelow,
  LanesUpTo,
  OwnLane,
  LanesFrom,
  LanesAbove,
  Nanoseconds,
  KernelId,
};
uint64_t readRegister(Register Which, uint32_t Dimension);

const void *getDispatchPacket();
const void *getHiddenArguments();

char *getSharedMemory();
uint64_t getArenaBase();

enum class Space : uint32_t { Global, Shared, Private };
uint32_t isInSpace(const void *Address, Space Which);
uint32_t isHostMemory(const void *Address);

[[noreturn]] void fail(const char *Message);
[[noreturn]] void failAssertion(const char *Condition, const char *File,
                                uint32_t Line);

void beforeAtomic(const void *Address, uint32_t Size);
void beforeVolatile(const void *Address, uint32_t Size);
void sleep();

// For the statistics.
void countBlock(uint32_t NumInstructions, uint32_t NumDivisions);
void countAccess(const void *Address, uint64_t Size);

/// Print as CUDA's vprintf does, and return the number of arguments.
int32_t print(const char *Format, const char *Arguments);

// NVPTX.

enum class ShuffleMode : uint32_t { Up, Down, Butterfly, Index };
/// Bit 32 of the result says whether the source lane was in range.
uint64_t shuffle(ShuffleMode Mode, uint32_t Mask, uint32_t Value,
                 uint32_t Operand, uint32_t Control);

enum class VoteMode : uint32_t { Ballot, All, Any, Uniform };
uint32_t vote(VoteMode Mode, uint32_t Mask, uint32_t Predicate);
uint32_t matchAny(uint32_t Mask, uint64_t Value);

enum class Fold : uint32_t { Add, Min, Max, UMin, UMax, And, Or, Xor };
uint32_t foldWarp(Fold Operation, uint32_t Value, uint32_t Mask);

void syncWarp(uint32_t Mask);

/// Return null once the heap is full.
void *allocate(uint64_t Size);
void deallocate(void *Address);

/// All threads of the team must come to this very instruction.
void alignedBarrier(uint32_t Id);
/// \p NumThreads is zero for the whole team.
void barrier(uint32_t Id, uint32_t NumThreads);
/// A barrier that returns for how many threads \p Predicate is not zero.
uint32_t countAtBarrier(uint32_t Predicate);

// Operations on the active lanes. All but ballot are AMDGPU's.

uint64_t ballot(uint32_t Place, uint32_t Predicate);
uint32_t permuteBackward(uint32_t Place, uint32_t ByteAddress, uint32_t Value);
/// Read from the lane \p Distance further up in the caller's row of 16.
uint32_t shiftInRow(uint32_t Place, uint32_t Value, uint32_t Distance,
                    uint32_t Otherwise);
uint64_t readLane(uint32_t Place, uint64_t Value, uint32_t Lane);
uint64_t readFirstLane(uint32_t Place, uint64_t Value);
void syncWave(uint32_t Place);
void waveBarrier(uint32_t Place);

// Keeping track of where each lane is.

void reconverge(uint32_t Place);
void enterCall(uint32_t Place);
void leaveCall();

} // namespace llvm::omp::target::vgpu::ops

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_OPERATIONS_H
