//===- OpenMPLoopTiles.h - Shape the tiles of GPU loops ---------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_IPO_OPENMPLOOPTILES_H
#define LLVM_TRANSFORMS_IPO_OPENMPLOOPTILES_H

#include "llvm/IR/PassManager.h"

namespace llvm {

/// Decides how many iterations a thread of a tiled GPU loop takes at once, and
/// which, from the loads of the simplified body. See OMPGPULoop.h.
class OpenMPLoopTilesPass : public PassInfoMixin<OpenMPLoopTilesPass> {
public:
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM);
};

} // namespace llvm

#endif // LLVM_TRANSFORMS_IPO_OPENMPLOOPTILES_H
