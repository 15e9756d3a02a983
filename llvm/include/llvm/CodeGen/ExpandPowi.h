//===- ExpandPowi.h - Integer powers as loops -------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CODEGEN_EXPANDPOWI_H
#define LLVM_CODEGEN_EXPANDPOWI_H

namespace llvm {
class FunctionPass;

/// For targets without compiler-rt: turns llvm.powi with an exponent that is no
/// constant into a loop that squares and multiplies.
FunctionPass *createExpandPowiPass();

} // namespace llvm

#endif // LLVM_CODEGEN_EXPANDPOWI_H
