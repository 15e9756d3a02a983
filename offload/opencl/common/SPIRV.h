//===- SPIRV.h - The outline of a SPIR-V module -----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_OPENCL_COMMON_SPIRV_H
#define OFFLOAD_OPENCL_COMMON_SPIRV_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace llvm::opencl {
namespace spirv {

/// The numbers are those of the SPIR-V specification, section 3.
enum Opcode : uint16_t {
  OpMemoryModel = 14,
  OpEntryPoint = 15,
  OpTypeInt = 21,
  OpTypeFloat = 22,
  OpConstantComposite = 44,
  OpSpecConstantTrue = 48,
  OpSpecConstantFalse = 49,
  OpSpecConstant = 50,
  OpSpecConstantComposite = 51,
  OpSpecConstantOp = 52,
  OpFunction = 54,
  OpFunctionEnd = 56,
  OpVariable = 59,
  OpDecorate = 71,
};
inline constexpr size_t WordSize = 4;
inline constexpr size_t HeaderSize = 5 * WordSize;

/// The words of one instruction.
struct Operation {
  StringRef Bytes;

  size_t size() const { return Bytes.size() / WordSize; }
  /// A word that is missing reads as zero, which is no id.
  uint32_t operator[](size_t Index) const {
    if (Index >= size())
      return 0;
    return support::endian::read32le(Bytes.data() + Index * WordSize);
  }
  uint16_t getOpcode() const { return (*this)[0]; }
  StringRef getString(size_t Index) const {
    return Bytes.substr(Index * WordSize).split('\0').first;
  }
};

Error forEachInstruction(StringRef Module, function_ref<void(Operation)> Visit);

} // namespace spirv

/// What one pass over the instructions of a little-endian module tells. The
/// pass takes any bytes, and checks only that the instructions are whole.
struct SPIRVSummary {
  struct SpecConstant {
    /// Where its instruction starts, in bytes.
    size_t Offset;
    /// The bytes of a value in the API.
    size_t Size;
  };

  /// The major version times ten, plus the minor one.
  unsigned Version = 0;
  unsigned AddressBits = 0;
  bool HasKernels = false;
  /// The functions and variables that another module must define.
  std::vector<std::string> Imports;
  /// By their SpecId.
  std::map<uint32_t, SpecConstant> SpecConstants;

  static bool hasMagic(StringRef Bytes) {
    return Bytes.starts_with("\x03\x02\x23\x07");
  }
  static Expected<SPIRVSummary> read(StringRef Bytes);
};

/// Make the bytes \p Value the default of the constant \p C of \p Module.
void specialize(std::string &Module, SPIRVSummary::SpecConstant C,
                StringRef Value);

} // namespace llvm::opencl

#endif // OFFLOAD_OPENCL_COMMON_SPIRV_H
