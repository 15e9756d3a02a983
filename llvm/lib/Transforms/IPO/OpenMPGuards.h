//===- OpenMPGuards.h - Writes in sequential GPU code -----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// When OpenMPOpt turns a generic kernel into an SPMD one, all threads of a team
// run the code that only the main thread did. A write to memory that they share
// is then guarded: thread 0 does it, and a barrier follows.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPGUARDS_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPGUARDS_H

namespace llvm {
struct AbstractAttribute;
struct Attributor;
class Instruction;

namespace omp {

enum class WrittenMemory {
  /// None that the team shares. Each thread does what the instruction says.
  Own,
  /// The write needs a guard.
  Shared,
  /// Either, so the write is right neither with a guard nor without.
  Mixed,
};

/// What \p I writes to. Calls other than memcpy, memmove and memset are left to
/// the analysis of their callees.
WrittenMemory classifyWrite(Attributor &A, const AbstractAttribute &QueryingAA,
                            Instruction &I, bool &UsedAssumedInformation);

} // namespace omp
} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPGUARDS_H
