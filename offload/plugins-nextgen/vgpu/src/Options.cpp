//===- Options.cpp - Environment variables --------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Options.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

static std::string getVariable(StringRef Name) {
  return StringRef(sys::Process::GetEnv(Name).value_or("")).trim().str();
}

static Error refuse(StringRef Name, const Twine &Reason) {
  return createStringError(Name + "='" + getVariable(Name) + "': " + Reason);
}

static Error readSwitch(StringRef Name, bool &Result) {
  const std::string Text = getVariable(Name);
  const auto Value = StringSwitch<std::optional<bool>>(Text)
                         .CasesLower("1", "true", "on", "yes", true)
                         .CasesLower("", "0", "false", "off", "no", false)
                         .Default(std::nullopt);
  if (!Value)
    return refuse(Name, "expected 0 or 1");
  Result = *Value;
  return Error::success();
}

static Error readNumber(StringRef Name, std::optional<uint64_t> &Result) {
  const std::string Text = getVariable(Name);
  if (!Text.empty() && StringRef(Text).getAsInteger(10, Result.emplace()))
    return refuse(Name, "expected a whole number from 0 to 2^64-1");
  return Error::success();
}

static Error readInRange(StringRef Name, unsigned Min, unsigned Max,
                         unsigned &Result) {
  const std::string Text = getVariable(Name);
  if (!Text.empty() && (StringRef(Text).getAsInteger(10, Result) ||
                        Result < Min || Result > Max))
    return refuse(Name, "expected a whole number from " + Twine(Min) + " to " +
                            Twine(Max));
  return Error::success();
}

static Error readOutputFile(StringRef Name, std::string &Result) {
  SmallString<128> Path(getVariable(Name));
  if (Path.empty())
    return Error::success();
  // The program may change its directory before it launches a kernel.
  std::error_code Failure = sys::fs::make_absolute(Path);
  if (!Failure)
    const raw_fd_ostream File(Path, Failure, sys::fs::OF_Append);
  if (Failure)
    return refuse(Name, "cannot write the file: " + Failure.message());
  Result = Path.str();
  return Error::success();
}

static bool isTraced() {
  const auto Status = MemoryBuffer::getFileAsStream("/proc/self/status");
  return Status && !(*Status)->getBuffer().contains("TracerPid:\t0\n");
}

Expected<Options> Options::fromEnvironment() {
  Options Result;
  if (Error Err = readSwitch("LIBOMPTARGET_VGPU", Result.Enabled))
    return Err;
  return Result.Enabled ? forEnabledDevice() : Result;
}

Expected<Options> Options::forEnabledDevice() {
  Options Result;
  Result.Enabled = true;
  if (Error Err = readSwitch("LIBOMPTARGET_VGPU_PTX", Result.RunsPTX))
    return Err;
  if (Error Err =
          readInRange("LIBOMPTARGET_JIT_OPT_LEVEL", 0, 3, Result.BackEndLevel))
    return Err;
  if (Error Err = readInRange("LIBOMPTARGET_VGPU_SMS", 1, MaxProcessors,
                              Result.NumProcessors))
    return Err;
  if (Error Err = readNumber("LIBOMPTARGET_VGPU_SEED", Result.Seed))
    return Err;
  if (Error Err =
          readOutputFile("LIBOMPTARGET_VGPU_STATS", Result.StatisticsFile))
    return Err;
  if (Error Err = readSwitch("LIBOMPTARGET_VGPU_CHECK", Result.Check))
    return Err;
  if (Error Err = readInRange("LIBOMPTARGET_VGPU_DEVICES", 1, MaxDevices,
                              Result.NumDevices))
    return Err;
  if (Error Err = readNumber("LIBOMPTARGET_VGPU_MEMORY", Result.MemorySize))
    return Err;

  bool HasPageFaults = false;
  if (Error Err = readSwitch("HSA_XNACK", HasPageFaults))
    return Err;
  if (Error Err = readSwitch("OMPX_APU_MAPS", Result.ZeroCopy))
    return Err;
  Result.ZeroCopy &= HasPageFaults;
  Result.SuppressionsFile = getVariable("LIBOMPTARGET_VGPU_SUPPRESSIONS");
  Result.IsDebugged = isTraced();
  Result.ReplacementModule = getVariable("LIBOMPTARGET_JIT_REPLACEMENT_MODULE");
  for (const char *Name : {"LIBOMPTARGET_JIT_PRE_OPT_IR_MODULE",
                           "LIBOMPTARGET_JIT_POST_OPT_IR_MODULE"})
    if (std::string Path = getVariable(Name); !Path.empty())
      Result.ModuleCopies.push_back(std::move(Path));
  return Result;
}
