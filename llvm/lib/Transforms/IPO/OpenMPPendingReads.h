//===- OpenMPPendingReads.h - Reads before a guarded write ------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPPENDINGREADS_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPPENDINGREADS_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class Instruction;

namespace omp {

/// In a kernel that OpenMPOpt has made SPMD, only thread 0 does \p Write.
/// Return whether another thread may have yet to do a read of shared memory by
/// then. The guard around the write then needs a barrier before it too.
bool mayOvertakeRead(Instruction &Write,
                     function_ref<bool(Instruction &)> IsGuarded);

} // namespace omp
} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPPENDINGREADS_H
