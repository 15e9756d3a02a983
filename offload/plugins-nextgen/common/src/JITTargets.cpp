//===- JITTargets.cpp - What the JIT compiles for -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "JITTargets.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/NVPTXProcessors.h"

#include <dlfcn.h>

using namespace llvm;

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

std::string omp::target::getRuntimeFolder() {
  Dl_info Library = {};
  dladdr(reinterpret_cast<const void *>(getRuntimeFolder), &Library);
  SmallString<128> Path;
  if (sys::fs::real_path(Library.dli_fname, Path))
    Path = Library.dli_fname;
  return sys::path::parent_path(Path).str();
}

Expected<std::string> omp::target::findJITTool(StringRef Name) {
  // Look first in the toolchain that holds this library, whose lld is of the
  // same release as the back end that the JIT runs.
  const std::string Own = getRuntimeFolder() + "/../bin";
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
