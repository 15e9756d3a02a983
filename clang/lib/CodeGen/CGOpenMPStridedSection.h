//===- CGOpenMPStridedSection.h - Sections with gaps ------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGOPENMPSTRIDEDSECTION_H
#define LLVM_CLANG_LIB_CODEGEN_CGOPENMPSTRIDEDSECTION_H

namespace llvm {
class Value;
} // namespace llvm

namespace clang {
class ASTContext;
class Expr;
class OMPExecutableDirective;

namespace CodeGen {
class CodeGenFunction;

/// Whether the item \p E of `target update` may have gaps between its elements.
bool isStridedSection(const ASTContext &C, const Expr *E);

/// Whether \p S has such an item. It cannot be deferred then, since the item is
/// described in its caller's memory.
bool hasStridedSection(const OMPExecutableDirective &S);

/// The runtime's description of such an item.
struct StridedSection {
  /// The address of the first element.
  llvm::Value *First;
  /// An array of __tgt_target_non_contig on the stack, from the outermost
  /// dimension to the bytes of one element.
  llvm::Value *Dimensions;
  unsigned NumDimensions;
};

StridedSection emitStridedSection(CodeGenFunction &CGF, const Expr *E);

} // namespace CodeGen
} // namespace clang

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPSTRIDEDSECTION_H
