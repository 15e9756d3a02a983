//===- OpenMPSerialCode.h - Serial code on all threads ----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPSERIALCODE_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPSERIALCODE_H

#include "OpenMPTeamVariables.h"

namespace llvm::omp::gpu {

/// Why all threads of a team cannot run the serial instruction \p I as if one
/// did, or an empty string. \p IsGeneric is false if they do already.
StringRef findReasonToFork(const Instruction &I, bool IsGeneric);

/// Leave the stores of a generic kernel's serial code to thread 0, and put
/// barriers where threads may depend on each other's accesses.
void guardSerialCode(FlatKernel &Kernel, const TeamVariables &Variables);

} // namespace llvm::omp::gpu

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPSERIALCODE_H
