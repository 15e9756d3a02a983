//===- Interfaces.cpp - The variables of entry points ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// From SPIR-V 1.4 on, an entry point must list each module-scope variable that
// it uses. The translator misses those that it makes itself, as for a memset,
// and those that only an initializer names.
//
// A list may hold too much. So any word that equals an id counts as a use of
// it, and no grammar of the instructions is needed.
//
//===----------------------------------------------------------------------===//

#include "Linker.h"
#include "SPIRV.h"

#include "llvm/Support/EndianStream.h"

#include <set>

using namespace llvm;
using namespace llvm::opencl;
using namespace llvm::opencl::spirv;

namespace {
/// The words of each function, variable and composed constant.
class UseGraph {
public:
  void add(Operation I) {
    uint16_t Code = I.getOpcode();
    if (Code == OpFunction)
      CurrentFunction = I[2];
    if (!CurrentFunction && Code == OpVariable)
      Variables.insert(I[2]);
    if (CurrentFunction ||
        is_contained({OpVariable, OpConstantComposite, OpSpecConstantComposite,
                      OpSpecConstantOp},
                     Code)) {
      std::vector<uint32_t> &Used =
          Uses[CurrentFunction ? CurrentFunction : I[2]];
      for (size_t Word = 1; Word < I.size(); ++Word)
        Used.push_back(I[Word]);
    }
  }

  std::set<uint32_t> findVariables(uint32_t Root) const {
    std::set<uint32_t> Seen, Found;
    for (std::vector<uint32_t> Pending = {Root}; !Pending.empty();) {
      auto It = Uses.find(Pending.back());
      Pending.pop_back();
      if (It == Uses.end() || !Seen.insert(It->first).second)
        continue;
      if (Variables.count(It->first))
        Found.insert(It->first);
      append_range(Pending, It->second);
    }
    return Found;
  }

private:
  std::map<uint32_t, std::vector<uint32_t>> Uses;
  std::set<uint32_t> Variables;
  uint32_t CurrentFunction = 0;
};
} // namespace

Expected<std::string> opencl::completeInterfaces(StringRef SPIRV) {
  constexpr uint32_t FirstWithFullLists = 0x10400;
  if (Operation{SPIRV}[1] < FirstWithFullLists)
    return SPIRV.str();
  UseGraph Graph;
  if (Error Err = forEachInstruction(SPIRV, [&](Operation I) { Graph.add(I); }))
    return std::move(Err);

  std::string Result(SPIRV.take_front(HeaderSize));
  raw_string_ostream OS(Result);
  support::endian::Writer Words(OS, endianness::little);
  cantFail(forEachInstruction(SPIRV, [&](Operation I) {
    if (I.getOpcode() != OpEntryPoint) {
      OS << I.Bytes;
      return;
    }
    // The execution model, the function and its name come before the list.
    size_t Kept = 3 + I.getString(3).size() / WordSize + 1;
    std::set<uint32_t> Variables = Graph.findVariables(I[2]);
    Words.write<uint32_t>((Kept + Variables.size()) << 16 | OpEntryPoint);
    OS << I.Bytes.slice(WordSize, Kept * WordSize);
    for (uint32_t Id : Variables)
      Words.write(Id);
  }));
  return Result;
}
