//===- HostLink.h - What the host's link takes from archives ----*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_TOOLS_CLANG_LINKER_WRAPPER_HOSTLINK_H
#define LLVM_CLANG_TOOLS_CLANG_LINKER_WRAPPER_HOSTLINK_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/Support/FileUtilities.h"
#include <deque>

/// The device code of an archive's member belongs in a program if its host
/// code does. That depends on the linker, its options, its scripts and the
/// shared libraries, so this asks the linker: it runs it once more, on copies
/// of the archives whose members have names that its trace can tell apart.
class HostLink {
public:
  enum class Use : uint8_t {
    /// The member has no host code, or the linker did not tell.
    Unknown,
    Taken,
    Left,
  };

  struct DeviceFile {
    llvm::object::OffloadFile File;
    unsigned Member;
    Use HostUse = Use::Unknown;
  };

  /// Extract the device code of \p Archive, unless it was added before. Return
  /// the path that stands for it in the command for trace(), if it needs one.
  llvm::Expected<llvm::StringRef> addArchive(llvm::MemoryBufferRef Archive);

  /// Whether any member has both host and device code.
  bool needsTrace() const { return !WithHostCode.empty(); }

  /// Run the ELF linker \p Command, less its output, and set each HostUse.
  llvm::Error trace(llvm::ArrayRef<llvm::StringRef> Command);

  llvm::MutableArrayRef<DeviceFile> files() { return Files; }

private:
  llvm::Expected<std::string> createTemporary(llvm::StringRef Extension);

  llvm::SmallVector<DeviceFile, 0> Files;
  llvm::DenseSet<unsigned> WithHostCode;
  unsigned NumMembers = 0;
  llvm::StringMap<std::string> Copies;
  std::deque<llvm::FileRemover> Temporaries;
};

#endif // LLVM_CLANG_TOOLS_CLANG_LINKER_WRAPPER_HOSTLINK_H
