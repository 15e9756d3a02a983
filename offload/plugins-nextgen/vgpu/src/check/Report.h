//===- Report.h - What the checker tells the user ---------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_REPORT_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_REPORT_H

#include "Site.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Twine.h"

#include <string>

namespace llvm::omp::target::vgpu {

struct Thread;

enum class Finding { Race, BadAccess, DivergentBarrier, InactiveLane };

/// The findings of one launch. After any, the process exits with status 1.
class Report {
public:
  explicit Report(StringRef Kernel) : Kernel(Kernel) {}

  /// True the first time that a process asks about these sites, in any order.
  bool isNew(Finding Kind, Site First, Site Second = 0);

  void print(Finding Kind, ArrayRef<std::string> Lines) const;

private:
  StringRef Kernel;
  DenseSet<uint64_t> Seen;
};

/// "team 1, thread 2 at file:3".
std::string describeThread(uint64_t TeamId, uint32_t ThreadId, Site Where);
std::string describeThread(const Thread &T, Site Where);

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_REPORT_H
