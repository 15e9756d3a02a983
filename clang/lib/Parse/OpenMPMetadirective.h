//===- OpenMPMetadirective.h - The tokens of a metadirective ----*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A metadirective whose choice waits for run time becomes a chain of `if`
// statements, each with one directive variant and a copy of the statement that
// follows. The parser cannot read tokens twice once it has annotated them, so
// the copies are taken before it has seen any.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_PARSE_OPENMPMETADIRECTIVE_H
#define LLVM_CLANG_LIB_PARSE_OPENMPMETADIRECTIVE_H

#include "clang/Lex/Token.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Frontend/OpenMP/OMPContext.h"

namespace clang {
class Preprocessor;

using OMPTokens = SmallVector<Token, 16>;

/// Replace each `target_device` selector set in \p Clauses with a condition in
/// the `user` set, which asks the runtime for the device. Returns false after
/// an error.
bool lowerTargetDeviceSelectors(Preprocessor &PP, OMPTokens &Clauses);

/// Whether the directive variant \p Variant takes a statement.
bool takesStatement(ArrayRef<Token> Variant);

bool isTargetConstruct(ArrayRef<Token> Variant);

/// Give \p Context the `device` traits of another device.
void setDevice(llvm::omp::OMPContext &Context, bool IsTarget,
               const llvm::Triple &Device);

/// The number of tokens in the statement that \p PP gives next.
unsigned measureStatement(Preprocessor &PP);

/// A token at \p Loc that has no spelling there.
Token makeToken(tok::TokenKind Kind, SourceLocation Loc);

/// Have \p PP give \p Tokens next.
void enterTokens(Preprocessor &PP, ArrayRef<Token> Tokens);

} // namespace clang

#endif // LLVM_CLANG_LIB_PARSE_OPENMPMETADIRECTIVE_H
