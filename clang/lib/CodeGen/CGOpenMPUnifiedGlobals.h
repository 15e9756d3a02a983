//===- CGOpenMPUnifiedGlobals.h - Host variables on a device ----*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With unified shared memory, device code may use a global variable that is not
// `declare target`. It reads the variable's address from a pointer of its own.
// The host has an entry for each variable that its unit names, and the runtime
// fills those pointers that an image has.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGOPENMPUNIFIEDGLOBALS_H
#define LLVM_CLANG_LIB_CODEGEN_CGOPENMPUNIFIEDGLOBALS_H

#include "Address.h"

namespace clang {
class VarDecl;

namespace CodeGen {
class CodeGenFunction;
class CodeGenModule;

/// The host's \p VD, if that is what device code means by it.
Address emitUnifiedGlobalAddress(CodeGenFunction &CGF, const VarDecl *VD);

void emitUnifiedGlobalEntries(CodeGenModule &CGM);

} // namespace CodeGen
} // namespace clang

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPUNIFIEDGLOBALS_H
