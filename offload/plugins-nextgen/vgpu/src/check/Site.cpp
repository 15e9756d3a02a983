//===- Site.cpp - Places in device code -----------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Site.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instruction.h"

#include <mutex>
#include <vector>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

namespace {

struct SiteTable {
  /// It is never freed, since kernels run while the program exits.
  static SiteTable &get() {
    static SiteTable &Table = *new SiteTable;
    return Table;
  }

  std::mutex Mutex;
  StringMap<Site> Sites;
  /// By site, less its low bit. The second is for all that do not fit.
  std::vector<StringRef> Texts = {"", "at an unknown place"};
};

} // namespace

/// A header's line says little without the line that it was inlined into.
static std::string describeLine(const DILocation *Place) {
  std::string Text;
  for (StringRef Last; Place; Place = Place->getInlinedAt()) {
    if (!Place->getLine() || Place->getFilename() == Last)
      continue;
    Last = Place->getFilename();
    Text += ((Text.empty() ? "at " : ", inlined at ") + Last + ":" +
             Twine(Place->getLine()))
                .str();
  }
  return Text;
}

Site omp::target::vgpu::getSite(const Instruction &I) {
  std::string Text = describeLine(I.getDebugLoc());
  // What the optimizer has moved or merged has no line. The next one is close.
  for (const Instruction *Next = I.getNextNode();
       Text.empty() && Next && I.getFunction()->getSubprogram();
       Next = Next->getNextNode())
    if (const std::string Line = describeLine(Next->getDebugLoc());
        !Line.empty())
      Text = "near" + Line.substr(2);
  const bool HasLine = !Text.empty();
  if (!HasLine)
    Text = "in " + demangle(I.getFunction()->getName());

  SiteTable &Table = SiteTable::get();
  const std::lock_guard<std::mutex> Lock(Table.Mutex);
  auto [Entry, IsNew] = Table.Sites.try_emplace(Text, /*unknown*/ 2);
  if (IsNew && !(2 * Table.Texts.size() >> SiteBits)) {
    Entry->second = 2 * Table.Texts.size() + HasLine;
    Table.Texts.push_back(Entry->first());
  }
  return Entry->second;
}

StringRef omp::target::vgpu::describeSite(Site S) {
  SiteTable &Table = SiteTable::get();
  const std::lock_guard<std::mutex> Lock(Table.Mutex);
  return Table.Texts[S / 2];
}
