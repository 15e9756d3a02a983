//===- OMPGPUTeam.h - The threads of a construct ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_FRONTEND_OPENMP_OMPGPUTEAM_H
#define LLVM_LIB_FRONTEND_OPENMP_OMPGPUTEAM_H

#include "llvm/Frontend/OpenMP/OMPControlFlow.h"
#include "llvm/Frontend/OpenMP/OMPGPUPlan.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"

namespace llvm::omp::gpu {

/// The threads of one team that are in a scope.
struct Team {
  Team(IRBuilderBase &B, Scope Who)
      : B(B), Who(Who), Thread(B.getInt64(0)), Size(B.getInt64(1)) {
    if (!isOneThread(Who)) {
      Thread = get(isBlock() ? Primitive::ThreadId : Primitive::RegionThreadId);
      Size = get(isBlock() ? Primitive::BlockSize : Primitive::RegionSize);
    }
    IsAlone = B.CreateICmpEQ(Size, B.getInt64(1));
  }

  /// Whether these are all threads of the block.
  bool isBlock() const { return spansTeams(Who) && !isOneThread(Who); }

  Value *get(Primitive P) const {
    return B.CreateZExt(emitPrimitive(B, P), B.getInt64Ty());
  }

  void wait() const {
    if (isBlock())
      emitPrimitive(B, Primitive::BlockBarrier);
    else if (!isOneThread(Who))
      emitIf(B, B.CreateNot(IsAlone), "omp.red.wait",
             [&] { emitPrimitive(B, Primitive::RegionBarrier); });
  }

  void inThreadZero(function_ref<void()> Body) const {
    emitIf(B, B.CreateIsNull(Thread), "omp.red.thread0", Body);
  }

  /// Share the indices below \p Count.
  void forEach(Value *Count, function_ref<void(Value *)> Body) const {
    emitFor(B, Thread, Count, Size, "omp.red.element", Body, Unrolling::Never);
  }

  IRBuilderBase &B;
  Scope Who;
  /// Two i64 and an i1.
  Value *Thread;
  Value *Size;
  Value *IsAlone;
};

} // namespace llvm::omp::gpu

#endif // LLVM_LIB_FRONTEND_OPENMP_OMPGPUTEAM_H
