//===- SPIRV.cpp - The outline of a SPIR-V module -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SPIRV.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <set>

using namespace llvm;
using namespace llvm::opencl;
using namespace llvm::opencl::spirv;
using namespace llvm::support;

namespace {
enum Decoration : uint32_t { SpecId = 1, BuiltIn = 11, LinkageAttributes = 41 };
enum AddressingModel : uint32_t { Physical32 = 1, Physical64 = 2 };
constexpr uint32_t ImportLinkage = 1;

/// The order of a module's sections lets each fact be known before its use.
class Scanner {
public:
  void visit(Operation I, size_t Offset) {
    switch (I.getOpcode()) {
    case OpMemoryModel:
      Summary.AddressBits = I[1] == Physical64   ? 64
                            : I[1] == Physical32 ? 32
                                                 : 0;
      break;
    case OpEntryPoint:
      Summary.HasKernels = true;
      MissingKernels.insert(I[2]);
      break;
    case OpDecorate:
      visitDecoration(I);
      break;
    case OpTypeInt:
    case OpTypeFloat:
      TypeSizes[I[1]] = I[2] / 8;
      break;
    case OpSpecConstantTrue:
    case OpSpecConstantFalse:
      addSpecConstant(I[2], {Offset, 1});
      break;
    case OpSpecConstant:
      if (size_t Size = TypeSizes[I[1]];
          Size && I.size() == 3 + divideCeil(Size, WordSize))
        addSpecConstant(I[2], {Offset, Size});
      break;
    case OpFunction:
      InFunction = true;
      MissingKernels.erase(I[2]);
      break;
    case OpFunctionEnd:
      InFunction = false;
      break;
    default:
      break;
    }
  }

  Expected<SPIRVSummary> finish(uint32_t VersionWord) {
    if (InFunction || !MissingKernels.empty())
      return createStringError("the SPIR-V module is cut short");
    if (!Summary.AddressBits)
      return createStringError("the SPIR-V module is not for OpenCL");
    Summary.Version = (VersionWord >> 16) * 10 + (VersionWord >> 8 & 0xFF);
    for (const auto &[Id, Name] : Imports)
      if (!BuiltIns.count(Id))
        Summary.Imports.push_back(Name.str());
    return std::move(Summary);
  }

private:
  void visitDecoration(Operation I) {
    if (I[2] == SpecId)
      SpecIds[I[1]] = I[3];
    else if (I[2] == BuiltIn)
      BuiltIns.insert(I[1]);
    else if (I[2] == LinkageAttributes && I[I.size() - 1] == ImportLinkage)
      Imports[I[1]] = I.getString(3);
  }

  void addSpecConstant(uint32_t Id, SPIRVSummary::SpecConstant C) {
    if (auto It = SpecIds.find(Id); It != SpecIds.end())
      Summary.SpecConstants[It->second] = C;
  }

  // These are no DenseMaps: a damaged module may use any word as an id, and
  // DenseMap reserves two keys.
  std::map<uint32_t, uint32_t> SpecIds;
  std::map<uint32_t, size_t> TypeSizes;
  std::map<uint32_t, StringRef> Imports;
  std::set<uint32_t> BuiltIns;
  std::set<uint32_t> MissingKernels;
  bool InFunction = false;
  SPIRVSummary Summary;
};
} // namespace

Error spirv::forEachInstruction(StringRef Module,
                                function_ref<void(Operation)> Visit) {
  if (!SPIRVSummary::hasMagic(Module) || Module.size() < HeaderSize ||
      Module.size() % WordSize)
    return createStringError("this is no SPIR-V module");
  for (StringRef Rest = Module.drop_front(HeaderSize); !Rest.empty();) {
    size_t Size = endian::read16le(Rest.data() + 2) * WordSize;
    if (!Size || Size > Rest.size())
      return createStringError("the SPIR-V module is cut short");
    Visit({Rest.take_front(Size)});
    Rest = Rest.drop_front(Size);
  }
  return Error::success();
}

Expected<SPIRVSummary> SPIRVSummary::read(StringRef Bytes) {
  Scanner S;
  if (Error Err = forEachInstruction(Bytes, [&](Operation I) {
        S.visit(I, I.Bytes.data() - Bytes.data());
      }))
    return std::move(Err);
  return S.finish(Operation{Bytes}[1]);
}

void opencl::specialize(std::string &Module, SPIRVSummary::SpecConstant C,
                        StringRef Value) {
  char *Start = &Module[C.Offset];
  if (endian::read16le(Start) == OpSpecConstant)
    copy(Value, Start + 3 * WordSize);
  else
    endian::write16le(Start,
                      Value[0] ? OpSpecConstantTrue : OpSpecConstantFalse);
}
