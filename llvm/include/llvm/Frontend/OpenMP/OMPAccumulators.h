//===- OMPAccumulators.h - Sums that ignore order ---------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In a reproducible sum, an accumulator takes the place of each number of a
// private copy. What it holds does not depend on the order of its terms, or on
// how they were spread over accumulators. OMPSumTotal.h says why.
//
//   own      Belongs to one thread, and takes terms fast.
//   total    What an own one holds, in fewer bytes, to pass to other threads.
//   shared   Takes the terms of any number of threads, through atomics.
//
// Each is empty if all its bytes are zero. OMPGPUPlan.h has their sizes. The
// functions here return functions of a module, for a GPU or for a host.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_FRONTEND_OPENMP_OMPACCUMULATORS_H
#define LLVM_FRONTEND_OPENMP_OMPACCUMULATORS_H

namespace llvm {
class Function;
class Module;
class Type;

namespace omp::sums {

/// `void (ptr Accumulator, double Term)`.
Function *getAddTerm(Module &M);
Function *getAddTermToShared(Module &M);

/// `void (ptr Total, ptr Own)`, which sets the first to what the second holds.
Function *getTakeTotal(Module &M);

/// `void (ptr Total, ptr Other)`, which adds one total to another.
Function *getAddTotals(Module &M);

/// `void (ptr Own, ptr Total)`, which adds a total to an own accumulator.
Function *getAddTotalToOwn(Module &M);

/// `void (ptr Number, ptr Sum)`, for a total and for a shared accumulator. They
/// take a number of type \p Ty as the last term, and replace it by the sum.
Function *getFinish(Module &M, Type *Ty);
Function *getFinishShared(Module &M, Type *Ty);

} // namespace omp::sums
} // namespace llvm

#endif // LLVM_FRONTEND_OPENMP_OMPACCUMULATORS_H
