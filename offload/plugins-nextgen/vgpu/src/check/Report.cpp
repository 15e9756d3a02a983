//===- Report.cpp - What the checker tells the user -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report.h"
#include "machine/Names.h"

#include "llvm/ADT/StringExtras.h"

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

void FindingLog::print(Finding Kind, StringRef Key, StringRef Text) {
  auto Bit = [](Finding K) { return 1U << static_cast<unsigned>(K); };
  const unsigned Covering =
      Bit(Kind) | (Kind == Finding::SameValueRace ? Bit(Finding::Race) : 0);
  const std::lock_guard<std::mutex> Lock(Mutex);
  unsigned &Kinds = Printed[Key];
  if (Kinds & Covering)
    return;
  Kinds |= Bit(Kind);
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

bool Report::isNew(Finding Kind, Site First, Site Second, const char *Address) {
  assert(!((First | Second) >> SiteBits) && "a site does not fit in the key");
  const uint64_t Key =
      (static_cast<uint64_t>(Kind) << SiteBits | std::min(First, Second))
          << SiteBits |
      std::max(First, Second);
  // Blocks of global memory never share so small a page.
  const uintptr_t Page =
      reinterpret_cast<uintptr_t>(Address) / AllocationAlignment;
  return Seen.insert({Key, Page}).second;
}

static StringRef getTitle(Finding Kind) {
  switch (Kind) {
  case Finding::Race:
    return "data race";
  case Finding::SameValueRace:
    return "data race of writes of the same value";
  case Finding::UnwrittenRead:
    return "read of uninitialized memory";
  case Finding::BadAccess:
    return "invalid access";
  case Finding::DivergentBarrier:
    return "divergent barrier";
  case Finding::InactiveLane:
    return "use of a value from an inactive lane";
  }
  llvm_unreachable("unknown finding");
}

static void printStack(raw_ostream &OS, Site Stack) {
  SmallVector<SourceFrame> Frames = getFrames(Stack);
  // The parts that a region is outlined into all have the region's name.
  Frames.erase(llvm::unique(Frames,
                            [](const SourceFrame &X, const SourceFrame &Y) {
                              return X.Function == Y.Function;
                            }),
               Frames.end());
  // One frame is the kernel's, which the report has named.
  if (Frames.size() == 1)
    return;
  for (auto [Depth, Frame] : enumerate(Frames)) {
    OS << "    #" << Depth << ' ' << Frame.Function;
    if (Frame.Line)
      OS << ' ' << Frame.File << ':' << Frame.Line;
    OS << '\n';
  }
}

void Report::print(Finding Kind, ArrayRef<Line> Lines,
                   const char *Address) const {
  const AddressOwner Owner = Address ? Addresses.find(Address) : AddressOwner();
  const StringRef Name = getSourceName(Kernel);
  SmallVector<Site> Stacks;
  SmallVector<std::string> Key = {Owner.Name};
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "virtual GPU: " << getTitle(Kind) << " in kernel " << Name << '\n';
  for (const Line &L : Lines) {
    OS << "  " << L.Text << '\n';
    printStack(OS, L.Stack);
    Stacks.push_back(L.Stack);
    // Without its first word, "near" a line is the same as "at" it.
    Key.emplace_back(StringRef(describeSite(L.Stack)).split(' ').second);
  }
  if (!Owner.Description.empty())
    OS << "  " << Owner.Description << '\n';
  // One shuffle is one mistake, wherever its value goes.
  if (Kind == Finding::InactiveLane)
    Key.erase(Key.begin() + 1);
  llvm::sort(drop_begin(Key));
  if (!Ignored.match(Kind, Stacks, {Name, Kernel, Owner.Name}))
    Log.print(Kind, join(Key, "\n"), Text);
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
