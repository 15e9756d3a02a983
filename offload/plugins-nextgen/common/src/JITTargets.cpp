//===- JITTargets.cpp - What the JIT compiles for -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "JITTargets.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/NVPTXProcessors.h"

#include <dlfcn.h>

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

Expected<std::string> omp::target::getBitcodeProcessor(StringRef Bitcode) {
  LLVMContext Context;
  auto M = getLazyBitcodeModule(MemoryBufferRef(Bitcode, ""), Context,
                                /*ShouldLazyLoadMetadata=*/true);
  if (!M)
    return M.takeError();
  return getTargetAttribute(**M, "target-cpu").str();
}

bool omp::target::canJITFor(StringRef Processor, StringRef Device) {
  Processor = NVPTX::getPTXProcessor(Processor);
  const unsigned Needed = NVPTX::getSMNumber(Processor);
  if (!Needed)
    return Processor.empty() || Processor == Device.split(':').first;
  // Code for a processor such as sm_90a uses instructions that later GPUs lack,
  // so it needs exactly that GPU.
  const unsigned Present = NVPTX::getSMNumber(Device);
  return Processor.ends_with("a") ? Present == Needed : Present >= Needed;
}

Expected<std::string> omp::target::findJITTool(StringRef Name) {
  // Look first in the toolchain that holds this library, whose lld is of the
  // same release as the back end that the JIT runs.
  Dl_info Library = {};
  dladdr(reinterpret_cast<const void *>(findJITTool), &Library);
  const std::string Own =
      (sys::path::parent_path(Library.dli_fname) + "/../bin").str();
  if (auto Path = sys::findProgramByName(Name, {Own}))
    return *Path;
  if (auto Path = sys::findProgramByName(Name))
    return *Path;
  const std::string CUDA =
      sys::Process::GetEnv("CUDA_HOME").value_or("/usr/local/cuda") + "/bin";
  if (auto Path = sys::findProgramByName(Name, {CUDA}))
    return *Path;
  return createStringError("a program built with -fopenmp-target-jit needs '" +
                           Name +
                           "' to run on this GPU; add its folder to PATH, or "
                           "build without that flag");
}
