//===- BinaryFuzzer.cpp - Fuzzing the readers of binaries -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These readers run inside the application, on bytes that it may have kept for
// years.
//
//===----------------------------------------------------------------------===//

#include "Binary.h"
#include "SPIRV.h"

#include "llvm/Support/CRC.h"

using namespace llvm;
using namespace llvm::opencl;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  std::string Bytes(Data, Data + Size);
  if (auto Summary = expectedToStdOptional(SPIRVSummary::read(Bytes)))
    for (const auto &[Id, Constant] : Summary->SpecConstants)
      specialize(Bytes, Constant, std::string(Constant.Size, 1));

  // With a wrong checksum, nothing past the header would be read.
  if (Size > 16 && Binary::hasMagic(Bytes))
    support::endian::write32le(&Bytes[12], crc32({Data + 16, Size - 16}));
  auto First = expectedToStdOptional(Binary::decode(Bytes));
  if (First && cantFail(Binary::decode(First->encode())).Code != First->Code)
    __builtin_trap();
  return 0;
}
