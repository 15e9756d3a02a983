//===- DeviceInputs.cpp - What only device code reads ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceInputs.h"

#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/DriverDiagnostic.h"
#include "clang/Driver/InputInfo.h"
#include "clang/Driver/Options.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace clang;
using namespace clang::driver;
using llvm::Error;

bool driver::hasHostTwin(const Compilation &C, const JobAction &JA) {
  return JA.isDeviceOffloading(Action::OFK_OpenMP) &&
         !C.getDriver().offloadDeviceOnly();
}

static Error readFile(StringRef Path, std::string &Text) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return llvm::createFileError(Path, Buffer.getError());
  Text = (*Buffer)->getBuffer();
  return Error::success();
}

static Error writeFile(StringRef Path, StringRef Text,
                       llvm::sys::fs::OpenFlags Flags) {
  std::error_code Failure;
  llvm::raw_fd_ostream OS(Path, Failure, Flags);
  if (Failure)
    return llvm::createFileError(Path, Failure);
  OS << Text;
  return Error::success();
}

/// Where the first rule of a dependency file ends. The rest is from -MP.
static size_t findEndOfRule(StringRef Text) {
  size_t End = Text.find('\n');
  while (End != StringRef::npos && Text.take_front(End).ends_with("\\"))
    End = Text.find('\n', End + 1);
  return std::min(End, Text.size());
}

/// The prerequisites of that rule, quoted as they are there.
static llvm::SetVector<StringRef> getPrerequisites(StringRef Text) {
  llvm::SetVector<StringRef> Names;
  StringRef Rest = Text.take_front(findEndOfRule(Text)).split(": ").second;
  while (!(Rest = Rest.ltrim()).empty()) {
    size_t End = 0;
    for (bool InQuotes = false;
         End < Rest.size() && (InQuotes || !llvm::isSpace(Rest[End])); ++End) {
      InQuotes ^= Rest[End] == '"';
      End += Rest.substr(End).starts_with("\\ ");
    }
    if (Rest.take_front(End) != "\\")
      Names.insert(Rest.take_front(End));
    Rest = Rest.substr(End);
  }
  return Names;
}

static Error mergeDependencies(StringRef HostFile, StringRef DeviceFile,
                               bool AddsPhonyTargets) {
  std::string Host, Device;
  if (Error Err = readFile(DeviceFile, Device))
    return Err;
  // What has gone to a pipe cannot be edited, and Make takes a second rule.
  if (HostFile == "-" || !llvm::sys::fs::is_regular_file(HostFile))
    return writeFile(HostFile, Device, llvm::sys::fs::OF_Append);

  // In a file there must be one, since ccache renames only the first's target.
  if (Error Err = readFile(HostFile, Host))
    return Err;
  llvm::SetVector<StringRef> Missing = getPrerequisites(Device);
  Missing.set_subtract(getPrerequisites(Host));
  const size_t End = findEndOfRule(Host);
  std::string Rule = Host.substr(0, End), Phony = Host.substr(End);
  for (const StringRef Name : Missing) {
    Rule += (" \\\n  " + Name).str();
    if (AddsPhonyTargets)
      Phony += (Name + ":\n").str();
  }
  return writeFile(HostFile, Rule + Phony, llvm::sys::fs::OF_None);
}

/// Append line markers that name each file which the device has read, and one
/// with a digest of its code. They change nothing for a compiler.
static Error describeDeviceCode(StringRef HostFile, StringRef DeviceFile) {
  std::string Device;
  if (Error Err = readFile(DeviceFile, Device))
    return Err;
  llvm::SetVector<StringRef> Files;
  llvm::MD5 Digest;
  for (StringRef Line : llvm::split(Device, '\n')) {
    if (const size_t Open = Line.find('"');
        Line.starts_with("# ") && Open != StringRef::npos) {
      const size_t Close = Line.rfind('"');
      Files.insert(Line.slice(Open, Close + 1));
      // Paths stay out of the digest: a cache may want to make them relative.
      Line = Line.take_front(Open);
    }
    Digest.update(Line);
    Digest.update("\n");
  }
  std::string Markers;
  for (const StringRef File : Files)
    Markers += ("# 1 " + File + "\n").str();
  Markers += ("# 1 \"<device code " + Digest.final().digest() + ">\"\n").str();
  return writeFile(HostFile, Markers, llvm::sys::fs::OF_Append);
}

static const char *getDependencyFile(const Command &Job) {
  const auto &Arguments = Job.getArguments();
  const auto *Found = llvm::find(Arguments, StringRef("-dependency-file"));
  return Found == Arguments.end() ? nullptr : Found[1];
}

/// The job that preprocesses the source of \p Device for the host.
static const Command *findHostTwin(const Compilation &C,
                                   const Command &Device) {
  for (const Command &Job : C.getJobs())
    if (!Job.getSource().isDeviceOffloading(Action::OFK_OpenMP) &&
        !Job.getInputInfos().empty() &&
        StringRef(Job.getInputInfos().front().getBaseInput()) ==
            Device.getInputInfos().front().getBaseInput())
      return &Job;
  return nullptr;
}

static Error addInputs(const Compilation &C, const Command &Host,
                       const Command &Device) {
  const llvm::opt::ArgList &Args = C.getArgs();
  const char *HostFile = getDependencyFile(Host);
  const char *DeviceFile = getDependencyFile(Device);
  if (HostFile && DeviceFile)
    if (Error Err = mergeDependencies(HostFile, DeviceFile,
                                      Args.hasArg(options::OPT_MP)))
      return Err;

  const bool PrintsMarkers =
      Args.hasArgNoClaim(options::OPT_E) &&
      !Args.hasArgNoClaim(options::OPT_P, options::OPT_dM, options::OPT_M,
                          options::OPT_MM);
  if (!PrintsMarkers || !isa<PreprocessJobAction>(Device.getSource()))
    return Error::success();
  return describeDeviceCode(Host.getOutputFilenames().front(),
                            Device.getOutputFilenames().front());
}

bool driver::addDeviceInputs(const Compilation &C) {
  const Driver &D = C.getDriver();
  if (D.IsFlangMode() || D.CCGenDiagnostics)
    return true;
  for (const Command &Device : C.getJobs()) {
    if (!hasHostTwin(C, cast<JobAction>(Device.getSource())) ||
        Device.getInputInfos().empty())
      continue;
    const Command *Host = findHostTwin(C, Device);
    if (Error Err = Host ? addInputs(C, *Host, Device) : Error::success()) {
      D.Diag(diag::err_drv_command_failure) << toString(std::move(Err));
      return false;
    }
  }
  return true;
}
