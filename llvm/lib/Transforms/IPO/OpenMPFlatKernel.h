//===- OpenMPFlatKernel.h - A kernel in one function ------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_IPO_OPENMPFLATKERNEL_H
#define LLVM_LIB_TRANSFORMS_IPO_OPENMPFLATKERNEL_H

#include "llvm/ADT/SetVector.h"
#include "llvm/Frontend/OpenMP/OMPGPUConstruct.h"
#include "llvm/IR/PassManager.h"

namespace llvm::omp::gpu {

/// A copy of a kernel's body, into which its serial code and its parallel
/// regions are inlined. Serial code is that outside all regions.
class FlatKernel {
public:
  struct Region {
    BasicBlock *Entry;
    /// The serial code that follows.
    BasicBlock *Exit;
  };

  FlatKernel(Function &Body, FunctionAnalysisManager &FAM);
  FlatKernel(const FlatKernel &) = delete;
  FlatKernel &operator=(const FlatKernel &) = delete;
  ~FlatKernel();

  /// Inline \p Call, unless its callee forbids that or the kernel is too large.
  bool tryToInline(CallBase &Call);

  /// Replace \p Fork by the code of its region.
  bool tryToInlineRegion(ForkCall &Fork);

  /// Put in registers the variables whose address is not taken.
  void promoteVariables();

  bool isInRegion(const Instruction &I);
  SmallSetVector<BasicBlock *, 16> getBlocks(const Region &R) const;

  /// The instructions that are a \p T.
  template <typename T> SmallVector<T *> find() const {
    SmallVector<T *> Found;
    for (BasicBlock &Block : F)
      for (Instruction &I : Block)
        if (auto *Match = dyn_cast<T>(&I))
          Found.push_back(Match);
    return Found;
  }

  /// Give the kernel this code, and erase the functions that only it called.
  void replaceOriginal();

  Function &F;
  SmallVector<Region> Regions;

private:
  Function &Original;
  FunctionAnalysisManager &FAM;
  SmallSetVector<Function *, 8> Inlined;
  size_t NumInlinedInstructions = 0;
  /// Empty until it is asked for, and again after each change.
  DenseSet<const BasicBlock *> RegionBlocks;
};

/// Why a kernel must fork and what to change, as words for a remark.
struct Obstacle {
  StringRef Reason;
  const Instruction *Where;
};

} // namespace llvm::omp::gpu

#endif // LLVM_LIB_TRANSFORMS_IPO_OPENMPFLATKERNEL_H
