//===- GPUModule.h - Finishing a GPU's LLVM module --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The steps that give a module from MLIR the form that Clang's code for a GPU
// has, in their order.
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_FRONTEND_GPUMODULE_H
#define FORTRAN_FRONTEND_GPUMODULE_H

namespace llvm {
class GlobalValue;
class Module;
} // namespace llvm

namespace Fortran::frontend {

// GPUMath.cpp

/// Replace what needs C's math library by calls of libdevice or ocml.
void useVendorMath(llvm::Module &module);

// GPUStackFrames.cpp

/// Give each function a stack frame of a fixed size.
void fixStackFrames(llvm::Module &module);

// GPUSymbols.cpp

/// Set the attributes and the visibility of the functions in \p module.
void markGPUFunctions(llvm::Module &module);

/// Set the linkage and the visibility of \p variable.
void markGPUVariable(llvm::GlobalValue &variable, bool isDeclareTarget);

} // namespace Fortran::frontend

#endif // FORTRAN_FRONTEND_GPUMODULE_H
