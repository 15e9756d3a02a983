//===- Link.cpp - Running opencl-link -------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Helpers.h"
#include "SPIRV.h"
#include "Tools.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"

#include <set>

using namespace llvm;
using namespace llvm::opencl;

/// Run the linker on \p Modules, and return what it writes.
static std::optional<std::string>
runLinker(const DeviceProfile &Device, std::vector<std::string> Arguments,
          ArrayRef<StringRef> Modules, bool WritesSPIRV, std::string &Log) {
  if (WritesSPIRV || any_of(Modules, SPIRVSummary::hasMagic)) {
    std::string Versioned = formatv("llvm-spirv-{0}", LLVM_VERSION_MAJOR);
    auto Translator = findSPIRVTool({Versioned, "llvm-spirv"}, Log);
    auto Validator = findSPIRVTool({"spirv-val"}, Log);
    if (!Translator || !Validator)
      return std::nullopt;
    Arguments.push_back("--translator=" + *Translator);
    Arguments.push_back("--validator=" + *Validator);
  }
  Arguments.push_back(formatv("--address-bits={0}", Device.AddressBits));
  Arguments.push_back(formatv("--device-spirv-version={0}.{1}",
                              Device.SPIRVVersion / 10,
                              Device.SPIRVVersion % 10));
  for (const std::string &Extension : Device.getSPIRVExtensions())
    Arguments.push_back("--device-spirv-extension=" + Extension);

  // The inputs go in a response file, since a command line has a limited
  // length.
  Workspace W(Log);
  std::string Inputs;
  raw_string_ostream OS(Inputs);
  for (auto [Index, Module] : enumerate(Modules)) {
    sys::printArg(OS, W.write(Twine(Index), Module), /*Quote=*/true);
    OS << '\n';
  }
  Arguments.push_back("@" + W.write("inputs", Inputs));
  Arguments.insert(Arguments.begin(), getToolchainProgram("opencl-link"));
  return runHelper(W, std::move(Arguments));
}

/// The driver builds all inputs as one, so it may relax only what all allow.
static std::vector<std::string> mergeDriverOptions(ArrayRef<CodePtr> Inputs,
                                                   const LinkOptions &Link) {
  std::set<std::string> Options(Link.ForDriver.begin(), Link.ForDriver.end());
  for (const CodePtr &Input : Inputs)
    Options.insert(Input->DriverOptions.begin(), Input->DriverOptions.end());
  std::vector<std::string> Result;
  for (const std::string &Option : Options) {
    auto Allows = [&](const CodePtr &Input) {
      return is_contained(Input->DriverOptions, Option) ||
             (Input->TakesLinkOptions && is_contained(Link.ForDriver, Option));
    };
    if (!isRelaxation(Option) || all_of(Inputs, Allows))
      Result.push_back(Option);
  }
  return Result;
}

Outcome opencl::linkCode(const DeviceProfile &Device, ArrayRef<CodePtr> Inputs,
                         BinaryKind Kind, const LinkOptions &Options) {
  bool IsExecutable = Kind == BinaryKind::Executable;
  std::vector<std::string> DriverOptions = mergeDriverOptions(Inputs, Options);
  std::vector<std::string> Arguments = {IsExecutable ? "--emit=executable"
                                                     : "--emit=library"};
  if (is_contained(DriverOptions, NoOptimization))
    Arguments.emplace_back("--no-inline");
  if (Device.HasFMA)
    Arguments.emplace_back("--device-has-fma");
  std::vector<StringRef> Modules;
  for (const CodePtr &Input : Inputs)
    Modules.emplace_back(Input->Code);

  std::string Log;
  std::optional<std::string> Bytes =
      runLinker(Device, Arguments, Modules, IsExecutable, Log);
  if (!Bytes)
    return {nullptr, Log};
  Expected<Binary> Linked = Binary::decode(*Bytes);
  if (!Linked)
    return {nullptr, Log + "error: " + toString(Linked.takeError()) + "\n"};
  Linked->Kind = Kind;
  Linked->DriverOptions = std::move(DriverOptions);
  Linked->TakesLinkOptions =
      (Kind != BinaryKind::Library || Options.EnableLinkOptions) &&
      all_of(Inputs, [](const CodePtr &I) { return I->TakesLinkOptions; });
  return {std::make_shared<DeviceCode>(DeviceCode{std::move(*Linked)}), Log};
}

Verdict opencl::judgeModule(const DeviceProfile &Device, StringRef Module) {
  std::string Log;
  std::optional<std::string> Word =
      runLinker(Device, {"--emit=verdict"}, Module, /*WritesSPIRV=*/false, Log);
  if (!Word)
    return Verdict::Invalid;
  return *Word == "valid" ? Verdict::Valid : Verdict::ForAnotherTarget;
}
