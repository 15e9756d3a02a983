//===- Report.cpp - What the checker tells the user -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report.h"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <unistd.h>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

FindingLog &FindingLog::ofProcess() {
  // Never freed, since kernels may still run while the program exits.
  static FindingLog &Log = *new FindingLog(*new raw_fd_ostream(
      STDERR_FILENO, /*shouldClose=*/false, /*unbuffered=*/true));
  return Log;
}

bool FindingLog::insert(uint64_t Key) {
  const std::lock_guard<std::mutex> Lock(Mutex);
  return Keys.insert(Key).second;
}

void FindingLog::print(StringRef Text) {
  const std::lock_guard<std::mutex> Lock(Mutex);
  ++NumPrinted;
  OS << Text;
}

uint64_t FindingLog::getNumPrinted() const {
  const std::lock_guard<std::mutex> Lock(Mutex);
  return NumPrinted;
}

/// This runs after the program's own destructors, which may launch kernels.
[[gnu::destructor]] static void failAtExit() {
  const uint64_t NumFindings = FindingLog::ofProcess().getNumPrinted();
  if (!NumFindings)
    return;
  std::fflush(nullptr);
  std::fprintf(stderr, "virtual GPU: the checker found %" PRIu64 " error%s\n",
               NumFindings, NumFindings == 1 ? "" : "s");
  std::_Exit(EXIT_FAILURE);
}

bool Report::isNew(Finding Kind, Site First, Site Second) {
  assert(!((First | Second) >> SiteBits) && "a site does not fit in the key");
  const uint64_t Key =
      (static_cast<uint64_t>(Kind) << SiteBits | std::min(First, Second))
          << SiteBits |
      std::max(First, Second);
  return Seen.insert(Key).second && Log.insert(Key);
}

static StringRef getTitle(Finding Kind) {
  switch (Kind) {
  case Finding::Race:
    return "data race";
  case Finding::BadAccess:
    return "invalid access";
  case Finding::DivergentBarrier:
    return "divergent barrier";
  case Finding::InactiveLane:
    return "use of a value from an inactive lane";
  }
  llvm_unreachable("unknown finding");
}

void Report::print(Finding Kind, ArrayRef<std::string> Lines) const {
  std::string Text =
      ("virtual GPU: " + getTitle(Kind) + " in kernel " + Kernel + "\n").str();
  for (const std::string &Line : Lines)
    Text += "  " + Line + "\n";
  Log.print(Text);
}

std::string omp::target::vgpu::describeThread(uint64_t TeamId,
                                              uint32_t ThreadId, Site Where) {
  return ("team " + Twine(TeamId) + ", thread " + Twine(ThreadId) +
          (Where ? " " : "") + describeSite(Where))
      .str();
}

std::string omp::target::vgpu::describeThread(const Thread &T, Site Where) {
  return describeThread(T.getTeam().Id, T.Id, Where);
}
