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
#include "llvm/Support/Error.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace llvm::opencl {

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
