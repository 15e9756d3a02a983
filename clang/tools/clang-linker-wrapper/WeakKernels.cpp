//===- WeakKernels.cpp - Keep a kernel with its environment ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "WeakKernels.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;
using namespace llvm::object;

Error chooseKernels(MutableArrayRef<uint8_t> Cubin, StringSet<> &Chosen) {
  const StringRef Bytes = toStringRef(Cubin);
  if (identify_magic(Bytes) != file_magic::elf_relocatable ||
      getElfArchType(Bytes).first != ELF::ELFCLASS64)
    return Error::success();
  auto File = ELF64LEObjectFile::create(MemoryBufferRef(Bytes, ""));
  if (!File)
    return File.takeError();

  for (const ELFSymbolRef Symbol : File->symbols()) {
    Expected<StringRef> Name = Symbol.getName();
    if (!Name)
      return Name.takeError();
    auto Entry = File->getSymbol(Symbol.getRawDataRefImpl());
    if (!Entry)
      return Entry.takeError();
    // A kernel's variables have its name as their prefix.
    if (Name->starts_with("__omp_offloading_") && (*Entry)->isDefined() &&
        Symbol.getBinding() == ELF::STB_WEAK && Chosen.insert(*Name).second)
      const_cast<ELF64LE::Sym *>(*Entry)->setBinding(ELF::STB_GLOBAL);
  }
  return Error::success();
}
