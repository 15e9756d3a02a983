//===- OMPOptions.h - Options of the front ends -----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The driver passes each -mllvm option to every tool of a build. So these are
// in LLVM's library, although only a front end reads them.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_FRONTEND_OPENMP_OMPOPTIONS_H
#define LLVM_FRONTEND_OPENMP_OMPOPTIONS_H

namespace llvm::omp {

/// Whether Flang runs DO CONCURRENT on the device.
bool offloadsDoConcurrent();

/// Whether floating-point `+` reductions are to give the same bits in any
/// order.
bool wantsReproducibleSums();

/// Whether no device code is built beside this host code, whose device
/// constructs then need no offloading runtime. Flang's driver says so.
bool isHostOnly();

} // namespace llvm::omp

#endif // LLVM_FRONTEND_OPENMP_OMPOPTIONS_H
