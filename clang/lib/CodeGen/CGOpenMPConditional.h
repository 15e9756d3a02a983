//===- CGOpenMPConditional.h - Conditional lastprivate ----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Beside its private copy, each thread keeps the latest iteration in which it
// assigned the variable, and that value. After the loop, the thread with the
// team's latest iteration gives its value to the original.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGOPENMPCONDITIONAL_H
#define LLVM_CLANG_LIB_CODEGEN_CGOPENMPCONDITIONAL_H

#include "Address.h"

namespace clang::CodeGen {
class CodeGenFunction;

/// The fields of the record that holds a private copy.
enum class ConditionalField : uint8_t {
  Private,
  /// Set by a nested region that assigns the copy.
  Fired,
  /// One more than the latest iteration, or zero.
  Latest,
  Value
};

/// The address of \p Field, in the record that starts with \p Private.
Address getConditionalField(CodeGenFunction &CGF, Address Private,
                            ConditionalField Field);

/// Whether this thread has the value for the original. If \p InTeam, all of the
/// team's threads must get here.
llvm::Value *emitHasLatestAssignment(CodeGenFunction &CGF, Address Private,
                                     bool InTeam);

} // namespace clang::CodeGen

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPCONDITIONAL_H
