//===- OMPOptSwitches.h - Turning off parts of OpenMPOpt --------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The -openmp-opt-disable options. Device code is optimized when it is
/// compiled and again when it is linked, so a front end records the options in
/// the IR, where the link finds them.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_FRONTEND_OPENMP_OMPOPTSWITCHES_H
#define LLVM_FRONTEND_OPENMP_OMPOPTSWITCHES_H

#include <cstdint>

namespace llvm {
class Function;
class Module;

namespace omp {

enum class OptSwitch : uint8_t {
  All,
  Internalization,
  Deglobalization,
  SPMDization,
  Folding,
  StateMachineRewrite,
  BarrierElimination,
};

/// Record the options of the command line in the device module \p M.
/// SPMDization is turned off for its kernels, the rest for all that it is
/// linked with.
void recordOptSwitches(Module &M);

/// Whether the command line, or that of a part of \p M, turned \p Switch off.
bool isDisabled(OptSwitch Switch, const Module &M);

/// Whether \p Switch is off for \p Kernel, alone or with its module.
bool isDisabled(OptSwitch Switch, const Function &Kernel);

} // namespace omp
} // namespace llvm

#endif // LLVM_FRONTEND_OPENMP_OMPOPTSWITCHES_H
