//===- GPUModule.h - Finishing a GPU's LLVM module --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_FRONTEND_GPUMODULE_H
#define FORTRAN_FRONTEND_GPUMODULE_H

namespace llvm {
class Module;
} // namespace llvm

namespace Fortran::frontend {

/// Give \p module the form that Clang's code for a GPU has.
void finishGPUModule(llvm::Module &module);

} // namespace Fortran::frontend

#endif // FORTRAN_FRONTEND_GPUMODULE_H
