//===- Primitives.cpp - Parts of GPU loops and reductions -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The compiler builds loops and reductions from these, with direct calls to its
// combiners in between. See llvm/Frontend/OpenMP/OMPGPUPrimitives.def.
//
//===----------------------------------------------------------------------===//

#include "Shared/Environment.h"

#include "Interface.h"
#include "Mapping.h"
#include "State.h"
#include "Synchronization.h"
#include "Ticket.h"
#include "Types.h"
#include "Utils.h"

using namespace ompx;

#pragma omp begin declare target device_type(nohost)

static uint32_t getFirstLanes(uint32_t Count) {
  // Only NVPTX takes a mask, and its warps have 32 lanes.
  return Count < 32 ? (1U << Count) - 1 : ~0U;
}

#ifdef __AMDGCN__
/// DPP reads another lane of the same row of 16 without a trip through LDS. For
/// a chip that lacks it, the link replaces the intrinsic.
template <int Distance>
[[gnu::target("dpp")]] static int32_t shiftInRow(int32_t Word) {
  constexpr int RowShiftLeft = 0x100;
  return __builtin_amdgcn_update_dpp(0, Word, RowShiftLeft + Distance,
                                     /*row_mask=*/0xF, /*bank_mask=*/0xF,
                                     /*bound_ctrl=*/true);
}
#endif

extern "C" {

// A parallel kernel may call the following without having set up any state.

uint32_t __kmpc_gpu_thread_id() { return mapping::getThreadIdInBlock(); }

uint32_t __kmpc_gpu_block_size() {
  return mapping::getNumberOfThreadsInBlock();
}

uint32_t __kmpc_gpu_team_id() { return mapping::getBlockIdInKernel(); }

uint32_t __kmpc_gpu_num_teams() { return mapping::getNumberOfBlocksInKernel(); }

/// The first \p NumLanes lanes of a warp call this together. The first
/// \p Distance of them get the \p Word of the lane that much further up, if
/// that is one of the callers.
int32_t __kmpc_gpu_shuffle_down(int32_t Word, uint32_t Distance,
                                uint32_t NumLanes) {
#ifdef __AMDGCN__
  switch (Distance) {
  case 1:
    return shiftInRow<1>(Word);
  case 2:
    return shiftInRow<2>(Word);
  case 4:
    return shiftInRow<4>(Word);
  case 8:
    return shiftInRow<8>(Word);
  }
#endif
  return utils::shuffleDown(getFirstLanes(NumLanes), Word, Distance,
                            static_cast<int32_t>(mapping::getWarpSize()));
}

/// Likewise, but each gets the \p Word of a \p Lane of its choice.
int32_t __kmpc_gpu_shuffle_from(int32_t Word, int32_t Lane, uint32_t NumLanes) {
  return utils::shuffle(getFirstLanes(NumLanes), Word, Lane);
}

/// Orders the memory accesses of the first \p NumLanes lanes of a warp, which a
/// shuffle does not.
void __kmpc_gpu_warp_barrier(uint32_t NumLanes) {
  synchronize::warp(getFirstLanes(NumLanes));
}

void __kmpc_gpu_block_barrier() {
  synchronize::threadsAligned(atomic::acq_rel);
}

void *__kmpc_gpu_reduction_slots(KernelLaunchEnvironmentTy &Launch) {
  return Launch.ReductionBuffer;
}

/// One thread of each team calls this once, having filled the team's slot. It
/// returns true for the last, which may then read all slots, as may its team
/// after a barrier.
int32_t __kmpc_gpu_arrive_is_last(KernelLaunchEnvironmentTy &Launch) {
  return takeTicketIsLast(Launch.ReductionCnt);
}

/// Likewise, with one ordered atomic in place of the fences. It needs sm_70.
int32_t __kmpc_gpu_arrive_ordered_is_last(KernelLaunchEnvironmentTy &Launch) {
  const uint32_t LastTicket = mapping::getNumberOfBlocksInKernel() - 1;
#ifdef __NVPTX__
  uint32_t Ticket = 0;
  asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
               : "=r"(Ticket)
               : "l"(&Launch.ReductionCnt), "r"(LastTicket)
               : "memory");
#else
  const uint32_t Ticket =
      atomic::inc(&Launch.ReductionCnt, LastTicket, atomic::acq_rel,
                  atomic::MemScopeTy::device);
#endif
  return Ticket == LastTicket;
}

// The rest need the state.

uint32_t __kmpc_gpu_region_thread_id() { return omp_get_thread_num(); }

uint32_t __kmpc_gpu_region_size() { return omp_get_num_threads(); }

int32_t __kmpc_gpu_region_level() { return omp_get_level(); }

void __kmpc_gpu_region_barrier() { __kmpc_barrier(nullptr, 0); }

void __kmpc_gpu_leave_region() {
  state::resetStateForThread(mapping::getThreadIdInBlock());
}

/// The threads of a kernel that is a `teams loop` are in a parallel region that
/// the program never asked for, each with iterations of its own. So a `loop`
/// that would bind to that region gets a nested one.
uint32_t __kmpc_gpu_enter_orphaned_loop() {
  constexpr int32_t WorkLoopFlag = 0x200; // KMP_IDENT_WORK_LOOP
  const uint32_t Outer = state::getThreadStatus();
  const IdentTy *Kernel = state::getKernelEnvironment().Ident;
  if (Kernel && (Kernel->flags & WorkLoopFlag))
    state::enterDataEnvironment(/*IsParallel=*/true);
  return Outer;
}

/// No iteration of a `loop` may set an ICV.
void __kmpc_gpu_leave_orphaned_loop(uint32_t Outer) {
  if (config::mayUseThreadStates())
    state::ThreadStatus[mapping::getThreadIdInBlock()] = Outer;
}

int32_t __kmpc_gpu_is_initial_thread() {
  return mapping::isInitialThreadInLevel0(mapping::isSPMDMode());
}

KernelLaunchEnvironmentTy *__kmpc_gpu_launch_environment() {
  return &state::getKernelLaunchEnvironment();
}
}

#pragma omp end declare target
