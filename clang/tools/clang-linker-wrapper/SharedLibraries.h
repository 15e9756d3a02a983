//===- SharedLibraries.h - Device calls between libraries -------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_TOOLS_CLANG_LINKER_WRAPPER_SHAREDLIBRARIES_H
#define LLVM_CLANG_TOOLS_CLANG_LINKER_WRAPPER_SHAREDLIBRARIES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

/// Return an error for each symbol that the device code in \p Images needs and
/// lacks, and that one of the shared \p Libraries has beside its own device
/// code. The host's link is content with those, so the user needs the reason.
llvm::Error checkSharedDefinitions(llvm::ArrayRef<llvm::StringRef> Images,
                                   llvm::ArrayRef<std::string> Libraries);

#endif // LLVM_CLANG_TOOLS_CLANG_LINKER_WRAPPER_SHAREDLIBRARIES_H
