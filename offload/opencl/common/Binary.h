//===- Binary.h - The format of program binaries ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What CL_PROGRAM_BINARIES holds. Numbers are little-endian.
//
//   Offset  Bytes  Field
//        0      8  "\x89OCLLINK"
//        8      4  Version of the format
//       12      4  CRC-32 of everything from offset 16 on
//       16      4  Kind, as a cl_program_binary_type
//       20      4  Size of the description
//       24      8  Size of the code
//       32         The code, then the description
//
// The description is the other members of Binary, in their order. A number or
// a flag takes 8 bytes, a string ends with a zero byte, and a list starts with
// its length. Users keep these binaries: any change needs a new version, and
// decode() must go on reading the old ones.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_OPENCL_COMMON_BINARY_H
#define OFFLOAD_OPENCL_COMMON_BINARY_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>
#include <vector>

namespace llvm::opencl {

/// The values are those of cl_program_binary_type.
enum class BinaryKind : uint32_t { Object = 1, Library = 2, Executable = 4 };

/// An argument of a kernel, in the words of Clang's kernel_arg_* metadata.
struct ArgumentInfo {
  std::string Name;
  std::string Type;
  std::string Access;
  std::string Qualifiers;
  uint64_t AddressSpace = 0;
};

struct KernelInfo {
  std::string Name;
  /// Equal for kernels that take the same arguments.
  std::string Signature;
  std::string Attributes;
  /// Empty unless the kernel was compiled with -cl-kernel-arg-info.
  std::vector<ArgumentInfo> Arguments;
};

struct Binary {
  BinaryKind Kind = BinaryKind::Object;
  /// SPIR-V in an executable, else bitcode.
  std::string Code;

  uint64_t AddressBits = 64;
  /// The size of an executable's variables in the global address space.
  uint64_t GlobalBytes = 0;
  /// Whether the options of a later link may relax this code's arithmetic.
  bool TakesLinkOptions = true;
  /// The options that the driver needs when it builds the executable.
  std::vector<std::string> DriverOptions;
  /// An executable's kernels.
  std::vector<KernelInfo> Kernels;

  /// Whether \p Bytes start as this format does, be the rest valid or not.
  static bool hasMagic(StringRef Bytes);
  static bool isBitcode(StringRef Bytes) {
    return Bytes.starts_with("BC\xC0\xDE");
  }
  static Expected<Binary> decode(StringRef Bytes);
  std::string encode() const;
};

} // namespace llvm::opencl

#endif // OFFLOAD_OPENCL_COMMON_BINARY_H
