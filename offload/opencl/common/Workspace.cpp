//===- Workspace.cpp - A folder in which tools run ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workspace.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>

using namespace llvm;
using namespace llvm::opencl;

Workspace::Workspace(std::string &Log) : Log(Log) {
  SmallString<128> Path;
  sys::path::system_temp_directory(/*ErasedOnReboot=*/true, Path);
  sys::path::append(Path, "opencl-link-XXXXXX");
  std::ignore = sys::fs::make_absolute(Path);
  if (std::string Name(Path); ::mkdtemp(Name.data()))
    Folder = std::move(Name);
  else
    fail("cannot make " + Path + ": " + errnoAsErrorCode().message());
}

Workspace::~Workspace() {
  if (!Folder.empty())
    std::ignore = sys::fs::remove_directories(Folder);
}

void Workspace::fail(const Twine &Message) {
  Log += ("error: " + Message + "\n").str();
  Failed = true;
}

std::string Workspace::getPath(const Twine &Name) const {
  return (Folder + "/" + Name).str();
}

std::string Workspace::write(const Twine &Name, StringRef Bytes) {
  std::string Path = getPath(Name);
  if (Failed)
    return Path;
  std::error_code EC;
  raw_fd_ostream OS(Path, EC);
  if (!EC) {
    OS << Bytes;
    OS.close();
    EC = OS.error();
    // A stream that is destroyed with an error ends the process.
    OS.clear_error();
  }
  if (EC)
    fail("cannot write " + Path + ": " + EC.message());
  return Path;
}

std::optional<std::string> Workspace::read(StringRef Name) {
  if (Failed)
    return std::nullopt;
  auto Buffer = MemoryBuffer::getFile(getPath(Name));
  if (Buffer)
    return (*Buffer)->getBuffer().str();
  fail("cannot read " + getPath(Name) + ": " + Buffer.getError().message());
  return std::nullopt;
}

bool Workspace::run(ArrayRef<std::string> Command, StringRef Output,
                    std::optional<ArrayRef<StringRef>> Environment) {
  std::string Printed = write("log", "");
  if (Failed)
    return false;
  SmallVector<StringRef> Arguments(Command.begin(), Command.end());
  std::optional<StringRef> Redirects[] = {"", Printed, Printed};
  std::string Problem;
  int Status =
      sys::ExecuteAndWait(Command[0], Arguments, Environment, Redirects,
                          /*SecondsToWait=*/0, /*MemoryLimit=*/0, &Problem);
  std::string Text = read("log").value_or("");
  Log += Text;
  if (Output.empty() ? Status == 0 : sys::fs::exists(getPath(Output)))
    return true;
  if (Status == -2)
    fail(Command[0] + " crashed: " + Problem);
  else if (Text.empty())
    fail(Command[0] + " failed" + (Problem.empty() ? "" : ": ") + Problem);
  Failed = true;
  return false;
}
