//===- Helpers.cpp - Finding and running the helpers ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Helpers.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <dlfcn.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::opencl;

static std::string findOwnFolder() {
  Dl_info Info;
  SmallString<128> Path;
  if (dladdr(reinterpret_cast<void *>(&findOwnFolder), &Info))
    std::ignore = sys::fs::real_path(Info.dli_fname, Path);
  return sys::path::parent_path(Path).str();
}

// Found at load time, since the path may be relative to the working folder.
// Never freed, since an application may build in its exit handlers.
static const std::string &OwnFolder = *new std::string(findOwnFolder());

static std::string resolveFolder(StringRef Folder) {
  SmallString<128> Path = Folder;
  sys::fs::make_absolute(OwnFolder, Path);
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return std::string(Path);
}

std::string opencl::getToolchainFolder() {
  return resolveFolder(OPENCL_LAYER_BINDIR "/..");
}

std::string opencl::getToolchainProgram(StringRef Name) {
  return resolveFolder(OPENCL_LAYER_BINDIR) + "/" + Name.str();
}

std::optional<std::string> opencl::findSPIRVTool(ArrayRef<StringRef> Names,
                                                 std::string &Log) {
  std::string Own = resolveFolder(OPENCL_LAYER_BINDIR);
  std::string Configured = resolveFolder(OPENCL_LAYER_SPIRV_TOOLS_DIR);
  for (StringRef Name : Names) {
    if (auto Path = sys::findProgramByName(Name, {Own, Configured}))
      return *Path;
    if (auto Path = sys::findProgramByName(Name))
      return *Path;
  }
  Log += "error: the OpenCL link layer needs " + Names.front().str() + " in " +
         Own + " or on the PATH\n";
  return std::nullopt;
}

std::optional<std::string> opencl::runHelper(Workspace &W,
                                             std::vector<std::string> Command) {
  // The application's LD_LIBRARY_PATH may lead to its driver's libLLVM, which
  // the tool would load in place of ours. Put the toolchain's folder first.
  std::vector<std::string> Variables;
  for (char **Variable = environ; Variable && *Variable; ++Variable) {
    StringRef Text = *Variable;
    if (Text.consume_front("LD_LIBRARY_PATH="))
      Variables.push_back("LD_LIBRARY_PATH=" + OwnFolder + ":" + Text.str());
    else
      Variables.push_back(Text.str());
  }
  SmallVector<StringRef> Environment(Variables.begin(), Variables.end());
  Command.insert(Command.end(), {"-o", W.getPath("out")});
  W.run(Command, "out", Environment);
  return W.read("out");
}
