//===- Cubin.h - The PTX in a cubin -----------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_MOCK_CUBIN_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_MOCK_CUBIN_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace llvm::omp::target::vgpu::mock {

/// The PTX of each unit that was linked into the cubin at \p Image, in the
/// order of the link. The `ptxas.py` of this folder leaves it there.
Expected<SmallVector<StringRef>> findPTX(const char *Image);

} // namespace llvm::omp::target::vgpu::mock

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_MOCK_CUBIN_H
