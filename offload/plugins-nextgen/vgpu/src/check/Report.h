//===- Report.h - What the checker tells the user ---------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_REPORT_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_REPORT_H

#include "Addresses.h"
#include "Suppressions.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/raw_ostream.h"

#include <mutex>
#include <string>

namespace llvm::omp::target::vgpu {

/// The findings of many launches, which may run on several host threads.
class FindingLog {
public:
  explicit FindingLog(raw_ostream &OS) : OS(OS) {}

  /// The log that writes to the standard error. If it has any finding, the
  /// process exits with status 1.
  static FindingLog &ofProcess();

  /// Print \p Text, unless a finding of that \p Kind with that \p Key has been
  /// printed. A race also stands for its writes of the same value.
  void print(Finding Kind, StringRef Key, StringRef Text);
  uint64_t getNumPrinted() const;

private:
  mutable std::mutex Mutex;
  raw_ostream &OS;
  /// For each key, a bit for each kind.
  StringMap<unsigned> Printed;
  uint64_t NumPrinted = 0;
};

/// Words the findings of one launch, and adds them to a log.
class Report {
public:
  /// A line of a finding, with the stack that follows it.
  struct Line {
    std::string Text;
    Site Stack = 0;
  };

  Report(const Machine &M, const MemoryMap &Map, const Suppressions &Ignored,
         FindingLog &Log)
      : Kernel(M.getLaunch().Name), Addresses(M, Map), Ignored(Ignored),
        Log(Log) {}

  /// False if this launch has asked about these sites and this page before. It
  /// spares a kernel that repeats a mistake the wording of a finding.
  bool isNew(Finding Kind, Site First, Site Second = 0,
             const char *Address = nullptr);

  /// Two findings are the same if their lines have the same places, in any
  /// order, and the variables at \p Address the same name.
  void print(Finding Kind, ArrayRef<Line> Lines,
             const char *Address = nullptr) const;

private:
  StringRef Kernel;
  AddressBook Addresses;
  const Suppressions &Ignored;
  FindingLog &Log;
  DenseSet<std::pair<uint64_t, uintptr_t>> Seen;
};

/// "team 1, thread 2 at file:3".
std::string describeThread(uint64_t TeamId, uint32_t ThreadId, Site Where);
std::string describeThread(const Thread &T, Site Where);

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_REPORT_H
