//===- Shuffles.cpp - The check for values from inactive lanes ------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Shuffles.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

void ShuffleCheck::startTeam(const Team &T) {
  for (const Thread &New : T.Threads)
    Threads[New.Index].Stack.clear();
}

void ShuffleCheck::pass(const Thread &T, unsigned Argument, Taint Value) {
  SmallVectorImpl<Taint> &Arguments = Threads[T.Index].Arguments;
  if (Argument >= Arguments.size())
    Arguments.resize(Argument + 1);
  Arguments[Argument] = Value;
}

Taint ShuffleCheck::take(const Thread &T, unsigned Argument) {
  SmallVectorImpl<Taint> &Arguments = Threads[T.Index].Arguments;
  return Argument < Arguments.size() ? std::exchange(Arguments[Argument], 0)
                                     : 0;
}

void ShuffleCheck::meet(const Warp &W, LaneMask Lanes) {
  forEachLane(Lanes, [&](unsigned Lane) {
    ThreadState &State = Threads[W.Lanes[Lane].Index];
    State.Offered = State.Arguments.empty() ? 0 : State.Arguments.front();
  });
}

void ShuffleCheck::readLane(const Thread &T, unsigned Source, bool IsActive) {
  assert((!IsActive || T.Partners & getLaneBit(Source)) &&
         "the lane was not at the meeting");
  pass(T, 0,
       IsActive ? Threads[T.Parent->Lanes[Source].Index].Offered : T.Where);
}

Taint ShuffleCheck::load(const Thread &T, const char *Address,
                         uint64_t Size) const {
  const auto &Stack = Threads[T.Index].Stack;
  for (uint64_t Byte = 0; Byte != Size && !Stack.empty(); ++Byte)
    if (const Taint Found = Stack.lookup(Address + Byte))
      return Found;
  return 0;
}

void ShuffleCheck::store(const Thread &T, const char *Address, uint64_t Size,
                         Taint Value) {
  auto &Stack = Threads[T.Index].Stack;
  for (uint64_t Byte = 0; Byte != Size && (Value || !Stack.empty()); ++Byte) {
    if (Value)
      Stack[Address + Byte] = Value;
    else
      Stack.erase(Address + Byte);
  }
}

void ShuffleCheck::copy(const Thread &T, const char *To, const char *From,
                        uint64_t Size) {
  for (uint64_t Step = 0; Step != Size && !Threads[T.Index].Stack.empty();
       ++Step) {
    const uint64_t Byte = To < From ? Step : Size - 1 - Step;
    store(T, To + Byte, 1, load(T, From + Byte, 1));
  }
}

void ShuffleCheck::use(const Thread &T, Taint Value, Site Where) {
  if (Value && Findings.isNew(Finding::InactiveLane, Value))
    Findings.print(Finding::InactiveLane,
                   {{"used by " + describeThread(T, Where), Where},
                    {"read by a shuffle " + describeSite(Value), Value}});
}
