//===- Binary.cpp - The format of program binaries ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Binary.h"
#include "SPIRV.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"

using namespace llvm;
using namespace llvm::opencl;
using namespace llvm::support;

static constexpr StringLiteral Magic = "\x89OCLLINK";
static constexpr uint32_t FormatVersion = 1;
static constexpr size_t ChecksumOffset = 12;
static constexpr size_t CheckedOffset = 16;
static constexpr size_t CodeOffset = 32;

/// Visit the fields of the description in order. encode() and decode() both use
/// this, with a stream that writes or one that reads.
template <typename StreamT, typename BinaryT>
static void mapDescription(StreamT &S, BinaryT &B) {
  S.number(B.AddressBits);
  S.number(B.GlobalBytes);
  S.number(B.TakesLinkOptions);
  S.list(B.DriverOptions, [&](auto &Option) { S.string(Option); });
  S.list(B.Kernels, [&](auto &Kernel) {
    S.string(Kernel.Name);
    S.string(Kernel.Signature);
    S.string(Kernel.Attributes);
    S.list(Kernel.Arguments, [&](auto &Argument) {
      S.string(Argument.Name);
      S.string(Argument.Type);
      S.string(Argument.Access);
      S.string(Argument.Qualifiers);
      S.number(Argument.AddressSpace);
    });
  });
}

namespace {
struct DescriptionWriter {
  raw_ostream &OS;

  void number(uint64_t Value) { endian::write(OS, Value, endianness::little); }
  void string(const std::string &Text) { OS << Text.c_str() << '\0'; }
  template <typename T, typename MapT>
  void list(const std::vector<T> &Items, MapT Map) {
    number(Items.size());
    for_each(Items, Map);
  }
};

struct DescriptionReader {
  DataExtractor Data;
  DataExtractor::Cursor Cursor{0};

  template <typename T> void number(T &Value) { Value = Data.getU64(Cursor); }
  void string(std::string &Text) { Text = Data.getCStrRef(Cursor); }
  /// Each item uses up bytes, so a false length only runs into the end.
  template <typename T, typename MapT>
  void list(std::vector<T> &Items, MapT Map) {
    for (uint64_t Left = Data.getU64(Cursor); Left && Cursor; --Left)
      Map(Items.emplace_back());
  }
};
} // namespace

static uint32_t computeChecksum(StringRef Bytes) {
  return crc32(arrayRefFromStringRef(Bytes.drop_front(CheckedOffset)));
}

bool Binary::hasMagic(StringRef Bytes) {
  return Magic.starts_with(Bytes.take_front(Magic.size()));
}

std::string Binary::encode() const {
  std::string Description;
  raw_string_ostream DescriptionOS(Description);
  DescriptionWriter Writer{DescriptionOS};
  mapDescription(Writer, *this);

  std::string Bytes;
  raw_string_ostream OS(Bytes);
  endian::Writer Header(OS, endianness::little);
  OS << Magic;
  Header.write<uint32_t>(FormatVersion);
  Header.write<uint32_t>(0);
  Header.write<uint32_t>(static_cast<uint32_t>(Kind));
  Header.write<uint32_t>(Description.size());
  Header.write<uint64_t>(Code.size());
  OS << Code << Description;
  endian::write32le(&Bytes[ChecksumOffset], computeChecksum(Bytes));
  return Bytes;
}

static Error checkCode(const Binary &B) {
  switch (B.Kind) {
  case BinaryKind::Object:
  case BinaryKind::Library:
    if (!Binary::isBitcode(B.Code))
      return createStringError("the binary holds no bitcode");
    return Error::success();
  case BinaryKind::Executable:
    return SPIRVSummary::read(B.Code).takeError();
  }
  return createStringError("the binary is of an unknown kind");
}

Expected<Binary> Binary::decode(StringRef Bytes) {
  if (Bytes.size() < CodeOffset || !hasMagic(Bytes))
    return createStringError("the binary has no header");
  DataExtractor Header(Bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  uint64_t Offset = Magic.size();
  if (uint32_t Version = Header.getU32(&Offset); Version != FormatVersion)
    return createStringError("the binary has format version " + Twine(Version) +
                             ", and this layer reads " + Twine(FormatVersion));
  Binary B;
  uint32_t Checksum = Header.getU32(&Offset);
  B.Kind = static_cast<BinaryKind>(Header.getU32(&Offset));
  uint64_t DescriptionSize = Header.getU32(&Offset);
  uint64_t CodeSize = Header.getU64(&Offset);
  StringRef Body = Bytes.drop_front(CodeOffset);
  if (CodeSize > Body.size() || DescriptionSize != Body.size() - CodeSize)
    return createStringError("the binary is not of the size that it states");
  if (Checksum != computeChecksum(Bytes))
    return createStringError("the binary has a wrong checksum");

  B.Code = Body.take_front(CodeSize);
  DescriptionReader Reader{{Body.drop_front(CodeSize), true, 8}};
  mapDescription(Reader, B);
  if (Error Err = Reader.Cursor.takeError())
    return std::move(Err);
  if (!Reader.Data.eof(Reader.Cursor))
    return createStringError("the binary's description is too long");
  if (Error Err = checkCode(B))
    return std::move(Err);
  return B;
}
