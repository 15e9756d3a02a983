//===- Barriers.cpp - The check for divergent barriers --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A GPU opens a barrier when enough warps are at any barrier of that number,
// and counts those that have exited. So a barrier that only some threads reach
// often lets them pass, in the wrong company. This check holds each barrier to
// the strictest rule of those who wait at it.
//
//===----------------------------------------------------------------------===//

#include "Barriers.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

void omp::target::vgpu::checkBarrier(const Team &T, ArrayRef<LaneMask> Lanes,
                                     Report &Findings) {
  assert(Lanes.size() == T.Warps.size() && "each warp needs a mask");
  auto IsPresent = [&](const Thread &Member) {
    return Lanes[Member.Parent - T.Warps.data()] & getLaneBit(Member.Lane);
  };
  const Thread *Strictest = nullptr;
  for (const Thread &Member : make_filter_range(T.Threads, IsPresent))
    if (!Strictest || Member.Rule > Strictest->Rule)
      Strictest = &Member;
  if (!Strictest || Strictest->Rule == BarrierRule::AnyThreads)
    return;

  const auto Stray = find_if(T.Threads, [&](const Thread &Member) {
    return !IsPresent(Member) || (Strictest->Rule == BarrierRule::SamePlace &&
                                  Member.Path != Strictest->Path);
  });
  if (Stray == T.Threads.end())
    return;
  const bool HasExited = !(Stray->Parent->Live & getLaneBit(Stray->Lane));
  const Site Elsewhere = HasExited ? 0 : Stray->Where;
  if (!Findings.isNew(Finding::DivergentBarrier, Strictest->Where, Elsewhere))
    return;
  const char *Instead = "skipped by ";
  if (IsPresent(*Stray))
    Instead = "another barrier reached by ";
  Findings.print(Finding::DivergentBarrier,
                 {{"reached by " + describeThread(*Strictest, Strictest->Where),
                   Strictest->Where},
                  {Instead + describeThread(*Stray, Elsewhere) +
                       (HasExited ? ", which has exited" : ""),
                   Elsewhere}});
}
