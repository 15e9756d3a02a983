//===- CubinTest.cpp - The architecture of a cubin ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Object/ELFObjectFile.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace llvm::object;

/// The processor of a cubin that is only a header.
static std::string getProcessor(uint8_t ABIVersion, uint32_t Flags) {
  ELF64LE::Ehdr Header = {};
  Header.e_ident[ELF::EI_ABIVERSION] = ABIVersion;
  Header.e_machine = ELF::EM_CUDA;
  Header.e_flags = Flags;
  const StringRef Bytes(reinterpret_cast<char *>(&Header), sizeof(Header));
  const ELF64LEObjectFile File =
      cantFail(ELF64LEObjectFile::create(MemoryBufferRef(Bytes, "cubin")));
  return static_cast<const ObjectFile &>(File).tryGetCPUName().value().str();
}

TEST(CubinTest, ArchitectureIsInTheFirstByteUpToVersion7) {
  EXPECT_EQ(getProcessor(7, 0x00500550), "sm_80");
  EXPECT_EQ(getProcessor(7, 0x005a055a), "sm_90");
  EXPECT_EQ(getProcessor(7, 0x005a055a | ELF::EF_CUDA_ACCELERATORS), "sm_90a");
}

TEST(CubinTest, ArchitectureIsInTheSecondByteFromVersion8) {
  EXPECT_EQ(getProcessor(8, 0x06005004), "sm_80");
  // 90 has the bit that means sm_90a in the older layout.
  EXPECT_EQ(getProcessor(8, 0x06005a04), "sm_90");
}

TEST(CubinTest, NewerArchitectureIsUnknown) {
  EXPECT_EQ(getProcessor(8, 0x0600f002), "unknown");
}
