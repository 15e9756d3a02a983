//===- ReductionResults.h - Moving a kernel's results together --*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_REDUCTION_RESULTS_H
#define OMPTARGET_REDUCTION_RESULTS_H

#include "omptarget.h"

#include "llvm/ADT/SmallVector.h"

/// The reduction variables of one launch. Mapping each would take an allocation
/// and two copies. Those that nothing else on the device can refer to share one
/// block instead, and the kernel gets their addresses in it as plain values.
///
/// A kernel reads and writes these variables once, at its end. So a small block
/// stays in pinned host memory, and is not copied at all.
class ReductionResultsTy {
public:
  ReductionResultsTy(DeviceTy &Device, const KernelArgsTy &Args,
                     AsyncInfoTy &AsyncInfo);

  /// Give the device the variables' values, before the launch.
  int send();

  /// Have the variables updated once the launch is complete.
  int receive();

  /// The arrays to launch with, in place of ArgBasePtrs and ArgTypes. In them
  /// each variable of the block is a literal, its address in the block.
  void **getBases() { return Items.empty() ? Args.ArgBasePtrs : Bases.data(); }
  int64_t *getTypes() { return Items.empty() ? Args.ArgTypes : Types.data(); }

private:
  struct ItemTy {
    uint32_t Argument;
    char *Variable;
    uint64_t Size;
    uint64_t Offset;
  };

  bool isPrivateToLaunch(uint32_t Argument) const;

  DeviceTy &Device;
  const KernelArgsTy &Args;
  AsyncInfoTy &AsyncInfo;

  llvm::SmallVector<ItemTy, 8> Items;
  uint64_t Size = 0;
  char *HostBlock = nullptr;
  /// Null if the kernel uses the host's block.
  char *DeviceBlock = nullptr;

  llvm::SmallVector<void *, 32> Bases;
  llvm::SmallVector<int64_t, 32> Types;
};

#endif // OMPTARGET_REDUCTION_RESULTS_H
