//===- Reader.h - PTX as LLVM IR --------------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The machine runs IR. To run PTX, it reads that back into IR with NVVM's
// intrinsics, one instruction at a time, and optimizes nothing. So accesses
// have the widths, and the orderings, that the PTX gives them.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_PTX_READER_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_PTX_READER_H

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace llvm::omp::target::vgpu::ptx {

/// Read \p Units of PTX, and link them. PTX does not say whether a parameter is
/// an integer or a float, so the functions that no unit defines take their
/// types from \p Source, the IR that the PTX was made of, if that is given.
Expected<std::unique_ptr<Module>> read(ArrayRef<StringRef> Units,
                                       LLVMContext &Context,
                                       const Module *Source = nullptr);

/// Run the NVPTX back end on \p M, which that changes, and read its output.
Expected<std::unique_ptr<Module>> compileAndRead(Module &M, unsigned OptLevel);

/// Replace inline PTX with calls to its translation. A statement that the
/// reader does not know stays.
void expandInlineAssembly(Module &M);

} // namespace llvm::omp::target::vgpu::ptx

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_PTX_READER_H
