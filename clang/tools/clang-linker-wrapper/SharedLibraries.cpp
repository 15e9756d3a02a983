//===- SharedLibraries.cpp - Device calls between libraries ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SharedLibraries.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;
using namespace llvm::object;

namespace {
struct Symbols {
  StringSet<> Defined;
  StringSet<> Needed;

  template <typename RangeT> Error add(RangeT &&Range) {
    for (const BasicSymbolRef Symbol : Range) {
      Expected<uint32_t> Flags = Symbol.getFlags();
      if (!Flags)
        return Flags.takeError();
      std::string Name;
      raw_string_ostream OS(Name);
      if (Error Err = Symbol.printName(OS))
        return Err;
      if (!(*Flags & BasicSymbolRef::SF_Undefined)) {
        if (*Flags & BasicSymbolRef::SF_Global)
          Defined.insert(Name);
      } else if (!(*Flags & BasicSymbolRef::SF_Weak)) {
        Needed.insert(Name);
      }
    }
    return Error::success();
  }
};
} // namespace

static bool hasDeviceCode(const ELFObjectFileBase &Library) {
  return any_of(Library.sections(), [](const SectionRef &Section) {
    return expectedToOptional(Section.getName()) == ".llvm.offloading";
  });
}

Error checkSharedDefinitions(ArrayRef<StringRef> Images,
                             ArrayRef<std::string> Libraries) {
  Symbols Device;
  Error Result = Error::success();
  bool IsRead = false;
  auto Check = [&](const std::string &Path) -> Error {
    auto File = ObjectFile::createObjectFile(Path);
    if (!File)
      return File.takeError();
    const auto &Library = cast<ELFObjectFileBase>(*File->getBinary());
    if (!hasDeviceCode(Library))
      return Error::success();

    for (const StringRef Image : IsRead ? ArrayRef<StringRef>() : Images) {
      LLVMContext Context;
      auto Code = SymbolicFile::createSymbolicFile(
          MemoryBufferRef(Image, ""), file_magic::unknown, &Context);
      if (!Code)
        return Code.takeError();
      if (Error Err = Device.add((*Code)->symbols()))
        return Err;
    }
    IsRead = true;

    Symbols Host;
    if (Error Err = Host.add(Library.getDynamicSymbolIterators()))
      return Err;
    for (const StringRef Name : Host.Defined.keys())
      if (Device.Needed.contains(Name) && Device.Defined.insert(Name).second)
        Result = joinErrors(
            std::move(Result),
            createStringError(
                "device code uses '" + demangle(Name) +
                "', which only the shared library '" + Path +
                "' defines. A GPU loads each library's device code on its "
                "own: link the definition as an object or a static library"));
    return Error::success();
  };
  for (const std::string &Path : Libraries)
    if (Error Err = Check(Path))
      return joinErrors(std::move(Result), std::move(Err));
  return Result;
}
