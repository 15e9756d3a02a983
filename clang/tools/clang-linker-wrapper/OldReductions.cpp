//===- OldReductions.cpp - Objects to recompile ---------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OldReductions.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Object/SymbolicFile.h"

using namespace llvm;
using namespace llvm::object;

/// Each reduction that stock LLVM 19 compiles for a GPU calls one of these.
static constexpr StringLiteral EntryPoints[] = {
    "__kmpc_nvptx_parallel_reduce_nowait_v2",
    "__kmpc_nvptx_teams_reduce_nowait_v2"};

/// Add the entry points among the symbols of \p Image to one of the two sets.
static Error findEntryPoints(StringRef Image, StringSet<> &Called,
                             StringSet<> &Defined) {
  // Bitcode and ELF files both spell out their symbols, so most need no parse.
  if (none_of(EntryPoints,
              [&](StringRef Name) { return Image.contains(Name); }))
    return Error::success();

  LLVMContext Context;
  auto Code = SymbolicFile::createSymbolicFile(MemoryBufferRef(Image, ""),
                                               file_magic::unknown, &Context);
  if (!Code)
    return Code.takeError();
  for (const BasicSymbolRef Symbol : (*Code)->symbols()) {
    std::string Name;
    raw_string_ostream OS(Name);
    if (Error Err = Symbol.printName(OS))
      return Err;
    if (!is_contained(EntryPoints, Name))
      continue;
    Expected<uint32_t> Flags = Symbol.getFlags();
    if (!Flags)
      return Flags.takeError();
    if (*Flags & BasicSymbolRef::SF_Undefined)
      Called.insert(Name);
    else if (*Flags & BasicSymbolRef::SF_Global)
      Defined.insert(Name);
  }
  return Error::success();
}

Error checkForOldReductions(ArrayRef<OffloadFile> Files) {
  SmallVector<StringSet<>, 0> CalledBy(Files.size());
  StringSet<> Defined;
  for (auto [File, Called] : zip_equal(Files, CalledBy))
    if (Error Err =
            findEntryPoints(File.getBinary()->getImage(), Called, Defined))
      return createFileError(File.getBinary()->getFileName(), std::move(Err));

  Error Result = Error::success();
  for (auto [File, Called] : zip_equal(Files, CalledBy))
    for (const StringRef Name : EntryPoints) {
      if (!Called.contains(Name) || Defined.contains(Name))
        continue;
      Result =
          joinErrors(std::move(Result),
                     createStringError(
                         "the device code of '" +
                         File.getBinary()->getFileName() + "' calls '" + Name +
                         "', which only the device runtime of stock LLVM "
                         "has; recompile that file with this compiler"));
      break;
    }
  return Result;
}
