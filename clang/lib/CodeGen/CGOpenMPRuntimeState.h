//===- CGOpenMPRuntimeState.h - One runtime state for all units -*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGOPENMPRUNTIMESTATE_H
#define LLVM_CLANG_LIB_CODEGEN_CGOPENMPRUNTIMESTATE_H

#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class GlobalValue;
class Module;
} // namespace llvm

namespace clang::CodeGen {

/// Without LTO, each unit gets a private copy of the OpenMP device runtime.
/// The runtime keeps a team's state in variables that a kernel initializes, so
/// a function that runs under another unit's kernel must see that unit's.
/// Private variables optimize far better, and stay where no call can cross.
class OpenMPRuntimeState {
public:
  /// \p M does not hold the runtime yet.
  explicit OpenMPRuntimeState(llvm::Module &M);

  /// Now that it does, let the linker merge the state if it needs to.
  void shareIfNeeded();

private:
  bool mayCallOtherUnits() const;
  bool isReachedFromOtherUnits(llvm::GlobalValue &Variable);

  llvm::Module &M;
  /// What the unit itself defines.
  llvm::SmallPtrSet<const llvm::GlobalValue *, 32> Own;
};

} // namespace clang::CodeGen

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPRUNTIMESTATE_H
