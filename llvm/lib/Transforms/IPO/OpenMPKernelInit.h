//===- OpenMPKernelInit.h - Drop unused runtime setup -----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPKERNELINIT_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPKERNELINIT_H

namespace llvm {
class Module;

namespace omp {

/// Remove the runtime's setup from each parallel kernel that cannot reach the
/// state that it sets up. Returns true if \p M changed.
bool removeUnusedKernelInits(Module &M);

} // namespace omp
} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPKERNELINIT_H
