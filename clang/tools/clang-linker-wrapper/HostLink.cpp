//===- HostLink.cpp - What the host's link takes from archives ------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostLink.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Object/SymbolicFile.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace llvm::object;

static constexpr StringLiteral MemberPrefix = "offload-member-";

static Expected<bool> definesSymbol(MemoryBufferRef Member) {
  LLVMContext Context;
  auto File =
      SymbolicFile::createSymbolicFile(Member, file_magic::unknown, &Context);
  if (!File) {
    // A bare device image is no object of the host.
    consumeError(File.takeError());
    return false;
  }
  for (const BasicSymbolRef Symbol : (*File)->symbols()) {
    Expected<uint32_t> Flags = Symbol.getFlags();
    if (!Flags)
      return Flags.takeError();
    if ((*Flags & BasicSymbolRef::SF_Global) &&
        !(*Flags &
          (BasicSymbolRef::SF_Undefined | BasicSymbolRef::SF_FormatSpecific)))
      return true;
  }
  return false;
}

Expected<std::string> HostLink::createTemporary(StringRef Extension) {
  SmallString<128> Path;
  if (const std::error_code EC =
          sys::fs::createTemporaryFile("host-link", Extension, Path))
    return createFileError(Path, EC);
  Temporaries.emplace_back(Path);
  return Path.str().str();
}

Expected<StringRef> HostLink::addArchive(MemoryBufferRef Buffer) {
  auto [Copy, IsNew] = Copies.try_emplace(Buffer.getBufferIdentifier());
  if (!IsNew)
    return Copy->second;
  Expected<std::unique_ptr<Archive>> Library = Archive::create(Buffer);
  if (!Library)
    return Library.takeError();

  BumpPtrAllocator Allocator;
  StringSaver Names(Allocator);
  SmallVector<NewArchiveMember, 0> Members;
  const size_t Known = WithHostCode.size();
  auto Add = [&](const Archive::Child &Child) -> Error {
    Expected<MemoryBufferRef> Contents = Child.getMemoryBufferRef();
    if (!Contents)
      return Contents.takeError();
    // The readers need more alignment than an archive gives.
    const unsigned Index = NumMembers++;
    NewArchiveMember &Member = Members.emplace_back();
    Member.Buf = MemoryBuffer::getMemBufferCopy(
        Contents->getBuffer(), Contents->getBufferIdentifier());
    Member.MemberName = Names.save(MemberPrefix + Twine(Index) + ".o");

    SmallVector<OffloadFile> Binaries;
    if (Error Err = extractOffloadBinaries(*Member.Buf, Binaries))
      return Err;
    if (Binaries.empty())
      return Error::success();
    for (OffloadFile &File : Binaries)
      Files.push_back({std::move(File), Index});
    Expected<bool> HasHostCode = definesSymbol(*Member.Buf);
    if (HasHostCode && *HasHostCode)
      WithHostCode.insert(Index);
    return HasHostCode.takeError();
  };
  Error Err = Error::success();
  for (const Archive::Child &Child : (*Library)->children(Err))
    if (Error Failure = Add(Child))
      return joinErrors(std::move(Failure), std::move(Err));
  if (Err)
    return std::move(Err);
  if (WithHostCode.size() == Known)
    return "";

  if (Error Err = createTemporary("a").moveInto(Copy->second))
    return std::move(Err);
  if (Error Err =
          writeArchive(Copy->second, Members, SymtabWritingMode::NormalSymtab,
                       Archive::K_GNU, /*Deterministic=*/true, /*Thin=*/false))
    return std::move(Err);
  return Copy->second;
}

Error HostLink::trace(ArrayRef<StringRef> Command) {
  std::string Output;
  std::string Log;
  if (Error Err = createTemporary("out").moveInto(Output))
    return Err;
  if (Error Err = createTemporary("log").moveInto(Log))
    return Err;

  // GNU ld names members only when it is asked twice.
  SmallVector<StringRef> Args(Command);
  Args.append({"-t", "-t", "--strip-debug", "-o", Output});
  // The real link will report why this one failed.
  if (sys::ExecuteAndWait(Args.front(), Args, std::nullopt, {"", Log, ""}))
    return Error::success();
  const auto Text = MemoryBuffer::getFile(Log);
  if (!Text)
    return createFileError(Log, Text.getError());
  if (!(*Text)->getBufferSize())
    return Error::success();

  DenseSet<unsigned> Taken;
  for (StringRef Rest : drop_begin(split((*Text)->getBuffer(), MemberPrefix)))
    if (unsigned Member = 0; !Rest.consumeInteger(10, Member))
      Taken.insert(Member);
  for (DeviceFile &File : Files)
    if (WithHostCode.contains(File.Member))
      File.HostUse = Taken.contains(File.Member) ? Use::Taken : Use::Left;
  return Error::success();
}
