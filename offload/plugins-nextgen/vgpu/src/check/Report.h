//===- Report.h - What the checker tells the user ---------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_REPORT_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_REPORT_H

#include "machine/Threads.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/raw_ostream.h"

#include <mutex>
#include <string>

namespace llvm::omp::target::vgpu {

enum class Finding { Race, BadAccess, DivergentBarrier, InactiveLane };

/// The findings of many launches, which may run on several host threads.
class FindingLog {
public:
  explicit FindingLog(raw_ostream &OS) : OS(OS) {}

  /// The log that writes to the standard error. If it has any finding, the
  /// process exits with status 1.
  static FindingLog &ofProcess();

  /// Remember \p Key, and return whether it is new to this log.
  bool insert(uint64_t Key);
  void print(StringRef Text);
  uint64_t getNumPrinted() const;

private:
  mutable std::mutex Mutex;
  raw_ostream &OS;
  DenseSet<uint64_t> Keys;
  uint64_t NumPrinted = 0;
};

/// Words the findings of one launch, and adds them to a log.
class Report {
public:
  Report(StringRef Kernel, FindingLog &Log) : Kernel(Kernel), Log(Log) {}

  /// True the first time that a process asks about these sites, in any order.
  bool isNew(Finding Kind, Site First, Site Second = 0);

  void print(Finding Kind, ArrayRef<std::string> Lines) const;

private:
  StringRef Kernel;
  FindingLog &Log;
  /// Spares a kernel that repeats a mistake the lock of Log.
  DenseSet<uint64_t> Seen;
};

/// "team 1, thread 2 at file:3".
std::string describeThread(uint64_t TeamId, uint32_t ThreadId, Site Where);
std::string describeThread(const Thread &T, Site Where);

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_REPORT_H
