//===- ReductionArenas.h - Memory for private copies ------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_COMMON_REDUCTIONARENAS_H
#define OFFLOAD_PLUGINS_NEXTGEN_COMMON_REDUCTIONARENAS_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace llvm::omp::target::plugin {

class DeviceImageTy;
struct GenericDeviceTy;

/// The memory from which a device's kernels take private copies that are too
/// large for a stack. See llvm/lib/Frontend/OpenMP/OMPGPUCopies.h.
class ReductionArenasTy {
public:
  /// Tell \p Image where the arenas are that it has variables for, and allocate
  /// those that no image needed before.
  Error attach(GenericDeviceTy &Device, DeviceImageTy &Image);

  Error deinit(GenericDeviceTy &Device);

private:
  StringMap<void *> Arenas;
};

} // namespace llvm::omp::target::plugin

#endif // OFFLOAD_PLUGINS_NEXTGEN_COMMON_REDUCTIONARENAS_H
