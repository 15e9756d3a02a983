//===- Site.cpp - Places in device code -----------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Site.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"

#include <cassert>
#include <mutex>
#include <vector>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

namespace {

/// A tree of frames, in which a site is a node and the path to the root.
class SiteTable {
public:
  struct Node {
    SourceFrame Frame;
    Site Caller = 0;
  };

  /// It is never freed, since kernels run while the program exits.
  static SiteTable &get() {
    static SiteTable &Table = *new SiteTable;
    return Table;
  }

  const Node &operator[](Site S) const {
    assert(S / 2 < Nodes.size() && "the site is not from getSite");
    return Nodes[S / 2];
  }

  Site add(SourceFrame Frame, Site Caller) {
    if (!Frame.Line && hasLine(Caller))
      return Caller;
    Frame.Function = Names.insert(Frame.Function).first->getKey();
    Frame.File = Names.insert(Frame.File).first->getKey();
    // A recursion counts once, or its stacks would fill the table.
    for (Site Outer = Caller; Outer; Outer = (*this)[Outer].Caller)
      if (getKey((*this)[Outer].Frame, 0) == getKey(Frame, 0))
        return Outer;

    if (const Site Known = Sites.lookup(getKey(Frame, Caller)))
      return Known;
    // As the table fills, new sites first lose their callers, and then all.
    if (Caller && Nodes.size() > MaxNodes / 4 * 3)
      return add(Frame, 0);
    if (Nodes.size() == MaxNodes)
      return 0;
    const Site New = 2 * Nodes.size() + (Frame.Line != 0);
    Nodes.push_back({Frame, Caller});
    return Sites[getKey(Frame, Caller)] = New;
  }

  std::mutex Mutex;

private:
  static constexpr size_t MaxNodes = 1 << (SiteBits - 1);
  using Key = std::tuple<const char *, const char *, unsigned, Site>;

  /// The strings of \p Frame must be those in Names.
  static Key getKey(const SourceFrame &Frame, Site Caller) {
    return {Frame.Function.data(), Frame.File.data(),
            Frame.Line << 2 | Frame.IsNear << 1 | Frame.IsInlined, Caller};
  }

  StringSet<> Names;
  DenseMap<Key, Site> Sites;
  /// The node of the site S is at S / 2.
  std::vector<Node> Nodes = {{}};
};

} // namespace

Site omp::target::vgpu::getSite(ArrayRef<SourceFrame> Frames, Site Caller) {
  SiteTable &Table = SiteTable::get();
  const std::lock_guard<std::mutex> Lock(Table.Mutex);
  for (const SourceFrame &Frame : reverse(Frames))
    Caller = Table.add(Frame, Caller);
  return Caller;
}

SmallVector<SourceFrame> omp::target::vgpu::getFrames(Site S) {
  SiteTable &Table = SiteTable::get();
  const std::lock_guard<std::mutex> Lock(Table.Mutex);
  SmallVector<SourceFrame> Frames;
  for (; S; S = Table[S].Caller)
    Frames.push_back(Table[S].Frame);
  return Frames;
}

std::string omp::target::vgpu::describeSite(Site S) {
  const SmallVector<SourceFrame> Frames = getFrames(S);
  if (Frames.empty())
    return "";
  if (!hasLine(S))
    return ("in " + Frames.front().Function).str();
  std::string Text;
  const SourceFrame *Inner = nullptr;
  for (const SourceFrame &Frame : Frames) {
    if (!Frame.Line)
      break;
    StringRef Word = Frame.IsNear ? "near" : "at";
    if (Inner)
      Word = Inner->IsInlined ? ", inlined at" : ", called at";
    if (!Inner || Frame.File != Inner->File)
      Text += (Word + " " + Frame.File + ":" + Twine(Frame.Line)).str();
    Inner = &Frame;
  }
  return Text;
}
