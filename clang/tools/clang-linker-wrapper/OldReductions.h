//===- OldReductions.h - Objects to recompile ------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_TOOLS_CLANG_LINKER_WRAPPER_OLDREDUCTIONS_H
#define LLVM_CLANG_TOOLS_CLANG_LINKER_WRAPPER_OLDREDUCTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/Support/Error.h"

/// Return an error for each of \p Files, the input of one device link, that
/// calls a reduction entry point that DeviceRTL has dropped and that none of
/// them defines. A linker would name no source of the call, and the JIT would
/// fail only when the program runs.
llvm::Error
checkForOldReductions(llvm::ArrayRef<llvm::object::OffloadFile> Files);

#endif // LLVM_CLANG_TOOLS_CLANG_LINKER_WRAPPER_OLDREDUCTIONS_H
