//===- Translator.cpp - Between LLVM IR and SPIR-V ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The translator exits on what it cannot handle, and comes with an LLVM of its
// own, so it runs as a process.
//
//===----------------------------------------------------------------------===//

#include "Linker.h"
#include "Workspace.h"

#include "llvm/Bitcode/BitcodeWriter.h"

using namespace llvm;
using namespace llvm::opencl;

static Error toolError(const Twine &What, StringRef Log) {
  return createStringError("error: " + What + "\n" + Log.rtrim());
}

Error Translator::validate(StringRef SPIRV) const {
  std::string Log;
  Workspace W(Log);
  if (!W.run({Validator, W.write("in.spv", SPIRV)}))
    return toolError("the SPIR-V module did not pass validation", Log);
  return Error::success();
}

Expected<std::string> Translator::toBitcode(StringRef SPIRV) const {
  std::string Log;
  Workspace W(Log);
  // SPV-IR has a function for each instruction, so nothing is lost on the way
  // back, as it would be in OpenCL C's built-in functions.
  W.run({Program, "-r", "--spirv-target-env=SPV-IR", W.write("in.spv", SPIRV),
         "-o", W.getPath("out.bc")});
  if (std::optional<std::string> Bitcode = W.read("out.bc"))
    return *Bitcode;
  return toolError("the SPIR-V module cannot be read", Log);
}

Expected<std::string> Translator::toSPIRV(Module &M) const {
  prepareForTranslator(M);
  std::string Bitcode;
  raw_string_ostream OS(Bitcode);
  WriteBitcodeToFile(M, OS);

  // A driver may take an extension that it does not implement, and then compute
  // wrong results.
  std::string Allowed = "--spirv-ext=-all";
  for (const std::string &Extension : Extensions)
    Allowed += ",+" + Extension;
  std::string Log;
  Workspace W(Log);
  W.run({Program, Allowed, "--spirv-max-version=" + MaxVersion,
         W.write("in.bc", Bitcode), "-o", W.getPath("out.spv")});
  std::optional<std::string> SPIRV = W.read("out.spv");
  if (!SPIRV)
    return toolError("the program has no form in this device's SPIR-V", Log);
  Expected<std::string> Complete = completeInterfaces(*SPIRV);
  if (!Complete)
    return Complete;
  if (Error Err = validate(*Complete))
    return std::move(Err);
  return Complete;
}
