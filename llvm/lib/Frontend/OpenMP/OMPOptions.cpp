//===- OMPOptions.cpp - Options of the front ends -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Frontend/OpenMP/OMPOptions.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

static cl::opt<bool>
    OffloadDoConcurrent("openmp-offload-do-concurrent",
                        cl::desc("Run Fortran's DO CONCURRENT on the device"));

static cl::opt<bool> ReproducibleSums(
    "openmp-reproducible-sums",
    cl::desc("Give floating-point + reductions the same bits in any order"));

static cl::opt<bool> HostOnly("openmp-host-only", cl::Hidden,
                              cl::desc("There is no offload target"));

bool omp::offloadsDoConcurrent() { return OffloadDoConcurrent; }

bool omp::wantsReproducibleSums() { return ReproducibleSums; }

bool omp::isHostOnly() { return HostOnly; }
