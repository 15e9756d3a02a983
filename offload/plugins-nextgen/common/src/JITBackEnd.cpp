//===- JITBackEnd.cpp - The back ends of the JIT --------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "JITBackEnd.h"

#include "llvm/Support/TargetSelect.h"

using namespace llvm;

void omp::target::registerBackEnd(const Triple &TT) {
#ifdef LIBOMPTARGET_JIT_NVPTX
  if (TT.isNVPTX()) {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
  }
#endif
#ifdef LIBOMPTARGET_JIT_AMDGPU
  if (TT.isAMDGPU()) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
  }
#endif
}

StringRef omp::target::getTargetAttribute(const Module &M, StringRef Name) {
  // Ask any function that names a processor. A kernel need not: Flang leaves
  // the attribute off some, and libraries such as DeviceRTL have it nowhere.
  for (const Function &F : M)
    if (F.hasFnAttribute("target-cpu"))
      return F.getFnAttribute(Name).getValueAsString();
  return "";
}
