//===- Site.cpp - Places in device code -----------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Site.h"

#include "llvm/ADT/StringMap.h"

#include <cassert>
#include <mutex>
#include <vector>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

/// Stands for every place that comes after the table is full.
static constexpr Site UnknownSite = 2;

namespace {

struct SiteTable {
  /// It is never freed, since kernels run while the program exits.
  static SiteTable &get() {
    static SiteTable &Table = *new SiteTable;
    return Table;
  }

  std::mutex Mutex;
  StringMap<Site> Sites;
  /// The text of the site S is at S / 2. The first two are those of no site and
  /// of UnknownSite.
  std::vector<StringRef> Texts = {"", "at an unknown place"};
};

} // namespace

Site omp::target::vgpu::getSite(StringRef Text, bool HasLine) {
  SiteTable &Table = SiteTable::get();
  const std::lock_guard<std::mutex> Lock(Table.Mutex);
  auto [Entry, IsNew] = Table.Sites.try_emplace(Text, UnknownSite);
  if (IsNew && !(2 * Table.Texts.size() >> SiteBits)) {
    Entry->second = 2 * Table.Texts.size() + HasLine;
    Table.Texts.push_back(Entry->first());
  }
  return Entry->second;
}

StringRef omp::target::vgpu::describeSite(Site S) {
  SiteTable &Table = SiteTable::get();
  const std::lock_guard<std::mutex> Lock(Table.Mutex);
  assert(S / 2 < Table.Texts.size() && "the site is not from getSite");
  return Table.Texts[S / 2];
}
