//===- SPIRV.cpp - The outline of a SPIR-V module -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SPIRV.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

#include <set>

using namespace llvm;
using namespace llvm::opencl;
using namespace llvm::support;

namespace {
// The numbers are those of the SPIR-V specification, section 3.
enum Opcode : uint16_t {
  OpMemoryModel = 14,
  OpEntryPoint = 15,
  OpTypeInt = 21,
  OpTypeFloat = 22,
  OpSpecConstantTrue = 48,
  OpSpecConstantFalse = 49,
  OpSpecConstant = 50,
  OpFunction = 54,
  OpFunctionEnd = 56,
  OpDecorate = 71,
};
enum Decoration : uint32_t { SpecId = 1, BuiltIn = 11, LinkageAttributes = 41 };
enum AddressingModel : uint32_t { Physical32 = 1, Physical64 = 2 };
constexpr uint32_t ImportLinkage = 1;
constexpr size_t WordSize = 4;
constexpr size_t HeaderWords = 5;

struct Instruction {
  StringRef Bytes;

  size_t size() const { return Bytes.size() / WordSize; }
  /// A word that is missing reads as zero, which is no id.
  uint32_t operator[](size_t Index) const {
    return Index < size() ? endian::read32le(&Bytes.data()[Index * WordSize])
                          : 0;
  }
  StringRef getString(size_t Index) const {
    return Bytes.substr(Index * WordSize).split('\0').first;
  }
};

/// The order of a module's sections lets each fact be known before its use.
class Scanner {
public:
  void visit(Instruction I, size_t Offset) {
    switch (I[0] & 0xFFFF) {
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
  void visitDecoration(Instruction I) {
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

  // Any word may come as an id, and DenseMap reserves two.
  std::map<uint32_t, uint32_t> SpecIds;
  std::map<uint32_t, size_t> TypeSizes;
  std::map<uint32_t, StringRef> Imports;
  std::set<uint32_t> BuiltIns;
  std::set<uint32_t> MissingKernels;
  bool InFunction = false;
  SPIRVSummary Summary;
};
} // namespace

Expected<SPIRVSummary> SPIRVSummary::read(StringRef Bytes) {
  if (!hasMagic(Bytes) || Bytes.size() < HeaderWords * WordSize ||
      Bytes.size() % WordSize)
    return createStringError("this is no SPIR-V module");
  Scanner S;
  for (size_t Offset = HeaderWords * WordSize; Offset < Bytes.size();) {
    size_t Size = endian::read16le(Bytes.data() + Offset + 2) * WordSize;
    if (!Size || Size > Bytes.size() - Offset)
      return createStringError("the SPIR-V module is cut short");
    S.visit({Bytes.substr(Offset, Size)}, Offset);
    Offset += Size;
  }
  return S.finish(Instruction{Bytes}[1]);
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
