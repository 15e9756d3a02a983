//===- NVPTXAtomicOrdering.h - Order atomics with membar --------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_NVPTX_NVPTXATOMICORDERING_H
#define LLVM_LIB_TARGET_NVPTX_NVPTXATOMICORDERING_H

namespace llvm {
class FunctionPass;

FunctionPass *createNVPTXAtomicOrderingPass();
} // namespace llvm

#endif // LLVM_LIB_TARGET_NVPTX_NVPTXATOMICORDERING_H
