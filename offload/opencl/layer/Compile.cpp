//===- Compile.cpp - From OpenCL C to LLVM IR -----------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang sees the source and the embedded headers in a virtual folder. On disk
// they are numbered files, so a header's name is never the path of a write.
//
//===----------------------------------------------------------------------===//

#include "Helpers.h"
#include "Tools.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::opencl;

static constexpr StringLiteral VirtualFolder = "/<program>/";
static constexpr StringLiteral SourceName = "<source>";

static std::string writeVirtualFolder(Workspace &W, StringRef Source,
                                      ArrayRef<EmbeddedHeader> Headers) {
  json::Array Files;
  StringSet<> Paths;
  auto Add = [&](StringRef Name, StringRef Text) {
    SmallString<128> Path = Name;
    if (!sys::path::is_absolute(Name))
      Path.assign({VirtualFolder, Name});
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    // Of two headers with one name, the first counts.
    if (Paths.insert(Path).second)
      Files.push_back(json::Object{
          {"type", "file"},
          {"name", json::fixUTF8(Path)},
          {"external-contents", W.write(Twine(Paths.size()), Text)}});
  };
  Add(SourceName, Source);
  for (const EmbeddedHeader &Header : Headers)
    Add(Header.Name, Header.Source);
  json::Value Overlay = json::Object{{"version", 0},
                                     {"use-external-names", false},
                                     {"roots", std::move(Files)}};
  return W.write("overlay.json", formatv("{0}", Overlay).str());
}

/// Have Clang define the macros, and allow the features, of \p Device alone.
static void describeDevice(const DeviceProfile &Device, unsigned Language,
                           std::vector<std::string> &Command) {
  // With __SPIR__, Clang's header would claim every extension that it knows.
  Command.emplace_back("-U__SPIR__");
  Command.push_back(formatv("-D__OPENCL_VERSION__={0}", Device.Version * 10));
  if (!Device.HasImages)
    Command.emplace_back("-U__IMAGE_SUPPORT__");
  if (Device.IsEmbedded)
    Command.emplace_back("-D__EMBEDDED_PROFILE__");
  if (Language >= 20)
    Command.push_back(formatv("-DCL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE={0}",
                              Device.MaxGlobalVariableSize));
  std::vector<std::string> Names = Device.Extensions;
  if (Language >= 30)
    append_range(Names, Device.Features);
  std::string Allowed = "-cl-ext=-all";
  for (const std::string &Name : Names) {
    Allowed += ",+" + Name;
    Command.push_back("-D" + Name);
  }
  // The static and extern of OpenCL C 1.2, which drivers allow in 1.1 too.
  Command.push_back(Allowed + ",+cl_clang_storage_class_specifiers");
}

static std::string hideVirtualFolder(StringRef Log) {
  SmallVector<StringRef> Parts;
  Log.split(Parts, VirtualFolder);
  return join(Parts, "");
}

Outcome opencl::compileSource(const DeviceProfile &Device, StringRef Source,
                              ArrayRef<EmbeddedHeader> Headers,
                              const CompileOptions &Options) {
  unsigned Language = Options.LanguageVersion ? Options.LanguageVersion : 12;
  std::string LanguageName = formatv("{0}.{1}", Language / 10, Language % 10);
  if (!is_contained(Device.LanguageVersions, Language))
    return {nullptr,
            "error: the device has no OpenCL C " + LanguageName + "\n"};
  if (is_contained(Options.ForDriver, RoundedDivision) &&
      !Device.RoundsDivisionCorrectly)
    return {nullptr,
            "error: the device cannot honour " + RoundedDivision.str() + "\n"};

  std::string Log;
  Workspace W(Log);
  std::vector<std::string> Command = {
      getToolchainProgram("clang"), "-cc1", "-triple",
      Device.AddressBits == 64 ? "spir64" : "spir", "-emit-llvm-bc",
      "-cl-std=CL" + LanguageName, "-finclude-default-header",
      "-fdeclare-opencl-builtins", "-ffp-contract=on", "-ferror-limit", "50",
      // IR that is fit to be optimized, and that no pass has seen.
      "-O2", "-disable-llvm-passes",
      // opencl-link compares the types of symbols, and finds the lines for its
      // errors, in the debug information.
      "-debug-info-kind=limited", "-dwarf-version=5",
      "-fdebug-compilation-dir=.",
      "-fdebug-prefix-map=" + VirtualFolder.str() + "=",
      "-fdebug-prefix-map=" + getToolchainFolder() + "/=",
      "-fmacro-prefix-map=" + VirtualFolder.str() + "=", "-ivfsoverlay",
      writeVirtualFolder(W, Source, Headers), "-I" + VirtualFolder.str()};
  describeDevice(Device, Language, Command);
  append_range(Command, Options.ForClang);
  append_range(Command, ArrayRef<std::string>{
                            "-I.", "-xcl", (VirtualFolder + SourceName).str()});
  std::optional<std::string> Bitcode = runHelper(W, std::move(Command));
  if (!Bitcode)
    return {nullptr, hideVirtualFolder(Log)};

  DeviceCode Object;
  Object.Code = std::move(*Bitcode);
  Object.AddressBits = Device.AddressBits;
  Object.DriverOptions = Options.ForDriver;
  // OpenCL C 1.x has only uniform work-groups, and SPIR-V does not say so.
  if (Language < 20 && Device.HasUnevenGroups)
    Object.DriverOptions.push_back(UniformGroups.str());
  return {std::make_shared<DeviceCode>(std::move(Object)),
          hideVirtualFolder(Log)};
}
