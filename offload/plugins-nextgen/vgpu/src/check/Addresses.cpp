//===- Addresses.cpp - What an address belongs to -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Addresses.h"

#include "llvm/ADT/Twine.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

static std::string describeBlock(const Block &B) {
  const std::string Size = std::to_string(B.Size) + " bytes";
  switch (B.From) {
  case Origin::Host:
    return Size +
           (B.IsLive ? " that are mapped or allocated"
                     : " that have been unmapped or freed") +
           (B.Name.empty() ? "" : " for '" + B.Name + "'") +
           (B.Declaration.empty() ? "" : ", declared at " + B.Declaration);
  case Origin::Kernel:
    return Size + (B.IsLive ? " from malloc" : " that have been freed");
  case Origin::Variable:
    return "the variable '" + B.Name + "' of " + Size;
  case Origin::Pinned:
    return Size + " of pinned host memory";
  }
  llvm_unreachable("unknown origin");
}

AddressOwner AddressBook::find(const char *Address) const {
  auto At = [](int64_t Offset, const Twine &What) {
    return ("the address is at offset " + Twine(Offset) + " of " + What).str();
  };
  if (const std::optional<Block> B = Map.find(Address))
    return {B->Name, At(Address - B->Address, describeBlock(*B))};
  if (!M.getArena().isShared(Address))
    return {};
  const uint64_t Offset = M.getArena().getSharedOffset(Address);
  for (const Variable &V : M.getLaunch().Variables)
    if (V.IsShared && Offset - V.Start < V.Size)
      return {V.Name,
              At(Offset - V.Start, "the shared variable '" + V.Name + "' of " +
                                       Twine(V.Size) + " bytes")};
  return {};
}
