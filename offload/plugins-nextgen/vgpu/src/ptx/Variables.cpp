//===- Variables.cpp - PTX's variables as globals -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Variables.h"
#include "ir/Conventions.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;
using namespace llvm::omp::target::vgpu::ptx;

GlobalValue::LinkageTypes ptx::getLinkage(Linkage Link) {
  if (Link == Linkage::Internal)
    return GlobalValue::InternalLinkage;
  return Link == Linkage::Weak ? GlobalValue::WeakAnyLinkage
                               : GlobalValue::ExternalLinkage;
}

/// A packed structure of runs of bytes, with the addresses in between.
static Expected<Constant *> createInitializer(const Variable &V, Module &M) {
  LLVMContext &C = M.getContext();
  const unsigned ElementSize = V.Element.getBits() / 8;
  SmallVector<Constant *> Pieces;
  SmallVector<uint8_t> Bytes;
  uint64_t Size = 0;
  auto Add = [&](Constant *Piece) {
    Size += M.getDataLayout().getTypeAllocSize(Piece->getType());
    Pieces.push_back(Piece);
  };
  auto EndRun = [&] {
    if (!Bytes.empty())
      Add(ConstantDataArray::get(C, Bytes));
    Bytes.clear();
  };

  for (size_t Index = 0; Index < V.Initializer.size(); ++Index) {
    const Operand &Element = V.Initializer[Index];
    if (Element.Name.empty()) {
      for (const unsigned Byte : seq(ElementSize))
        Bytes.push_back(Byte < 8 ? Element.Number >> 8 * Byte : 0);
      continue;
    }
    Constant *Target = M.getNamedValue(Element.Name);
    if (!Target)
      return createStringError("the PTX does not declare '" + Element.Name +
                               "'");
    // The back end writes the eight bytes of an unaligned address in a row.
    if (Element.Is == Operand::ByteOfAddress)
      Index += 7;
    EndRun();
    Type *Long = Type::getInt64Ty(C);
    Target = ConstantExpr::getPtrToInt(Target, Long);
    Add(ConstantExpr::getAdd(Target, ConstantInt::get(Long, Element.Number)));
  }
  EndRun();
  if (Size < V.getSize())
    Add(Constant::getNullValue(
        ArrayType::get(Type::getInt8Ty(C), V.getSize() - Size)));
  return ConstantStruct::getAnon(C, Pieces, /*Packed=*/true);
}

Expected<GlobalVariable *> ptx::createGlobal(const Variable &V, Module &M) {
  Constant *Initializer = nullptr;
  if (Error Err = createInitializer(V, M).moveInto(Initializer))
    return Err;
  auto *Result = new GlobalVariable(
      M, Initializer->getType(), /*isConstant=*/false, getLinkage(V.Link),
      V.Link == Linkage::Extern ? nullptr : Initializer, V.Name,
      /*InsertBefore=*/nullptr, GlobalValue::NotThreadLocal,
      V.Where == Space::Shared ? SharedAddressSpace : 0);
  Result->setAlignment(Align(bit_ceil<uint64_t>(
      std::max<uint64_t>(V.Alignment, V.Element.getBits() / 8))));
  return Result;
}
