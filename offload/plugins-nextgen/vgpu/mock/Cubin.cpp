//===- Cubin.cpp - The PTX in a cubin -------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Cubin.h"

#include "llvm/Object/ELFObjectFile.h"

#include <map>

using namespace llvm;
using namespace llvm::object;

/// cuModuleLoadDataEx is not told the size of a cubin. It is found from the ELF
/// header, since the tables of section and program headers come last.
static StringRef getWhole(const char *Image) {
  const auto &Header = *reinterpret_cast<const ELF64LE::Ehdr *>(Image);
  return {Image,
          std::max(Header.e_shoff + sizeof(ELF64LE::Shdr) * Header.e_shnum,
                   Header.e_phoff + sizeof(ELF64LE::Phdr) * Header.e_phnum)};
}

Expected<SmallVector<StringRef>>
omp::target::vgpu::mock::findPTX(const char *Image) {
  auto Cubin = ELF64LEObjectFile::create(MemoryBufferRef(getWhole(Image), ""));
  if (!Cubin)
    return Cubin.takeError();
  std::map<uint64_t, StringRef> ByOffset;
  for (const ELFSymbolRef Symbol : Cubin->symbols()) {
    if (!cantFail(Symbol.getName()).starts_with("__mock_ptx_"))
      continue;
    const StringRef Data =
        cantFail(cantFail(Symbol.getSection())->getContents());
    const uint64_t Offset = cantFail(Symbol.getValue());
    ByOffset[Offset] = Data.substr(Offset, Symbol.getSize());
  }
  if (ByOffset.empty())
    return createStringError("the cubin was not made by the mock's ptxas");
  return SmallVector<StringRef>(make_second_range(ByOffset));
}
