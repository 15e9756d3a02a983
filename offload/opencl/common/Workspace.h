//===- Workspace.h - A folder in which tools run ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_OPENCL_COMMON_WORKSPACE_H
#define OFFLOAD_OPENCL_COMMON_WORKSPACE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>

namespace llvm::opencl {

/// A private temporary folder, and the tools that are run on its files. The
/// first failure is written to the log, and every later step does nothing.
class Workspace {
public:
  explicit Workspace(std::string &Log);
  Workspace(const Workspace &) = delete;
  Workspace &operator=(const Workspace &) = delete;
  ~Workspace();

  std::string getPath(const Twine &Name) const;

  /// Write the file \p Name, and return its path.
  std::string write(const Twine &Name, StringRef Bytes);

  std::optional<std::string> read(StringRef Name);

  /// Run \p Command, without a shell, and add what it prints to the log.
  ///
  /// If \p Output is given, the tool must make that file only when it succeeds,
  /// and that counts in place of its exit status. An application that ignores
  /// SIGCHLD, or reaps every child, leaves us no status.
  bool run(ArrayRef<std::string> Command, StringRef Output = "",
           std::optional<ArrayRef<StringRef>> Environment = std::nullopt);

private:
  void fail(const Twine &Message);

  std::string &Log;
  std::string Folder;
  bool Failed = false;
};

} // namespace llvm::opencl

#endif // OFFLOAD_OPENCL_COMMON_WORKSPACE_H
