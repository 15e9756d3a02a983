//===- OpenMPRegionCalls.h - Calls of parallel regions ----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The device runtime calls an outlined parallel region through a pointer. That
// call should become a direct one by inlining, and then be inlined itself.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPREGIONCALLS_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPREGIONCALLS_H

namespace llvm {
struct AbstractAttribute;
struct Attributor;
class CallBase;
class Function;
class Module;

namespace omp {

/// The runtime's always-inline entry points call a function that they are
/// passed. Inlining makes each such call direct, whereas specializing it first
/// puts a comparison for every caller in the module into each of them.
bool shouldSpecializeIndirectCall(Attributor &, const AbstractAttribute &,
                                  CallBase &Call, Function &);

/// The runtime passes each argument as a pointer, and a region may take some as
/// integers. The inliner leaves such a call alone, so give the runtime a
/// function of the type that it calls. Return whether \p M changed.
bool matchRegionTypes(Module &M);

/// Only the workers of a generic kernel call a region's wrapper. In a kernel
/// that was made SPMD, a reference to it would keep it, with shared memory that
/// no kernel seems to own. Return whether \p M changed.
bool dropUnusedWrappers(Module &M);

/// The time that optimizers and assemblers take grows faster than the size of a
/// function. So a function that forks many regions calls them, and does not
/// have them inlined. Return whether \p M changed.
bool keepManyRegionsOutOfLine(Module &M);

} // namespace omp
} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPREGIONCALLS_H
