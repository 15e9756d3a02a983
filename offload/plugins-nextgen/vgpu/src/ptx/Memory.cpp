//===- Memory.cpp - PTX's moves, accesses and atomics ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An address in the shared or the local state space is an offset, as on a GPU,
// so code that lacks a `cvta` fails here too. The reader's data layout gives
// such pointers 32 bits, and HostLayout.cpp turns those into host addresses.
//
//===----------------------------------------------------------------------===//

#include "Translator.h"
#include "ir/Conventions.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;
using namespace llvm::omp::target::vgpu::ptx;

/// PTX asks that every access be aligned to its whole size.
static Align getAlignment(Type *Ty) {
  return Align(Ty->getPrimitiveSizeInBits() / 8);
}

/// The generic pointer for the integer \p Address of the state space \p Where.
Value *Translator::getPointer(Value *Address, Space Where) {
  unsigned AddressSpace = 0;
  if (Where == Space::Shared)
    AddressSpace = SharedAddressSpace;
  else if (Where == Space::Local || Where == Space::Parameter)
    AddressSpace = LocalAddressSpace;
  return B.CreateAddrSpaceCast(
      B.CreateIntToPtr(Address, B.getPtrTy(AddressSpace)), B.getPtrTy());
}

Value *Translator::getPointer(const Operand &Address, Space Where) {
  if (Address.Is != Operand::Address)
    refuse();
  Value *Offset = B.getInt64(Address.Number);
  if (Address.Name.empty())
    return getPointer(Offset, Where);
  const Symbol Base = find(Address.Name);
  if (!Base.IsRegister && Base.Place && Base.Place->getType()->isPointerTy())
    return B.CreateInBoundsPtrAdd(Base.Place, Offset);
  Operand Sum = Address;
  Sum.Is = Operand::Symbol;
  return getPointer(read(Sum, B.getInt64Ty()), Where);
}

/// The ordering is NotAtomic if the opcode names none.
std::pair<AtomicOrdering, SyncScope::ID> Translator::takeOrdering() {
  const auto Ordering =
      StringSwitch<AtomicOrdering>(
          takeOneOf({"relaxed", "acquire", "release", "acq_rel", "sc"}))
          .Case("relaxed", AtomicOrdering::Monotonic)
          .Case("acquire", AtomicOrdering::Acquire)
          .Case("release", AtomicOrdering::Release)
          .Case("acq_rel", AtomicOrdering::AcquireRelease)
          .Case("sc", AtomicOrdering::SequentiallyConsistent)
          .Default(AtomicOrdering::NotAtomic);
  if (takeOneOf({"cta", "gpu", "gl", "sys"}) == "cta")
    return {Ordering, F.getContext().getOrInsertSyncScopeID(TeamScopeName)};
  return {Ordering, SyncScope::System};
}

/// Either side may be a list of the other's parts, the lowest first.
void Translator::translateMove() {
  const DataType T = takeType();
  const Operand &To = operand(0);
  const Operand &From = operand(1);
  const size_t NumParts = std::max(To.Elements.size(), From.Elements.size());
  if (!NumParts)
    return write(To, read(From, getType(T)));
  const unsigned PartBits = T.getBits() / NumParts;
  if (PartBits < 8)
    return refuse();

  Type *Whole = B.getIntNTy(T.getBits());
  Type *Part = B.getIntNTy(PartBits);
  if (To.Is == Operand::List) {
    Value *All = read(From, Whole);
    for (auto [Index, Element] : enumerate(To.Elements))
      write(Element, B.CreateTrunc(B.CreateLShr(All, Index * PartBits), Part));
    return;
  }
  Value *All = Constant::getNullValue(Whole);
  for (auto [Index, Element] : enumerate(From.Elements))
    All = B.CreateOr(
        B.CreateShl(B.CreateZExt(read(Element, Part), Whole), Index * PartBits),
        All);
  write(To, All);
}

void Translator::translateAccess(bool IsLoad) {
  const DataType T = takeType();
  const StringRef Shape = takeOneOf({"v2", "v4"});
  const unsigned Count = Shape.empty() ? 1 : Shape.back() - '0';
  const bool IsVolatile = take("volatile");
  const auto [Ordering, Reach] = takeOrdering();
  // These only choose a cache.
  while (!takeOneOf({"weak", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt"})
              .empty())
    ;
  Value *Pointer = getPointer(operand(IsLoad), takeSpace());
  const Operand &Data = operand(!IsLoad);
  const ArrayRef<Operand> Elements =
      Data.Is == Operand::List ? ArrayRef(Data.Elements) : ArrayRef(Data);
  if (Elements.size() != Count || T.Width == 1 ||
      (Count > 1 && Ordering != AtomicOrdering::NotAtomic))
    return refuse();

  Type *Element = T.NumPacked > 1 ? B.getInt32Ty() : getType(T);
  Type *Ty = Count > 1 ? FixedVectorType::get(Element, Count) : Element;
  if (IsLoad) {
    LoadInst *Load =
        B.CreateAlignedLoad(Ty, Pointer, getAlignment(Ty), IsVolatile);
    Load->setAtomic(Ordering, Reach);
    for (auto [Index, To] : enumerate(Elements))
      write(To, Count > 1 ? B.CreateExtractElement(Load, Index) : Load,
            T.isSigned());
    return;
  }
  Value *All = PoisonValue::get(Ty);
  for (auto [Index, From] : enumerate(Elements))
    All = Count > 1 ? B.CreateInsertElement(All, read(From, Element), Index)
                    : read(From, Element);
  B.CreateAlignedStore(All, Pointer, getAlignment(Ty), IsVolatile)
      ->setAtomic(Ordering, Reach);
}

static AtomicRMWInst::BinOp getUpdate(StringRef Name, DataType T) {
  using Op = AtomicRMWInst::BinOp;
  if (T.isReal())
    return Name == "add" ? Op::FAdd : Op::BAD_BINOP;
  return StringSwitch<Op>(Name)
      .Case("add", Op::Add)
      .Case("exch", Op::Xchg)
      .Case("and", Op::And)
      .Case("or", Op::Or)
      .Case("xor", Op::Xor)
      .Case("min", T.isSigned() ? Op::Min : Op::UMin)
      .Case("max", T.isSigned() ? Op::Max : Op::UMax)
      .Case("inc", Op::UIncWrap)
      .Case("dec", Op::UDecWrap)
      .Default(Op::BAD_BINOP);
}

void Translator::translateAtomic(bool HasResult) {
  const DataType T = takeType();
  const StringRef Name = takeOneOf(
      {"add", "exch", "and", "or", "xor", "min", "max", "inc", "dec", "cas"});
  take("noftz");
  auto [Ordering, Reach] = takeOrdering();
  if (Ordering == AtomicOrdering::NotAtomic)
    Ordering = AtomicOrdering::Monotonic;
  Value *Pointer = getPointer(operand(HasResult), takeSpace());
  if (T.NumPacked > 1 || T.Width < 16 || T.Width > 64)
    return refuse();
  Type *Ty = getType(T);
  if (T.isReal() && T.Width == 16)
    Ty = T.Is == DataType::BFloat ? B.getBFloatTy() : B.getHalfTy();
  Value *X = read(HasResult + 1, Ty);

  Value *Old = nullptr;
  if (Name == "cas" && !T.isReal())
    Old = B.CreateExtractValue(
        B.CreateAtomicCmpXchg(
            Pointer, X, read(3, Ty), getAlignment(Ty), Ordering,
            AtomicCmpXchgInst::getStrongestFailureOrdering(Ordering), Reach),
        0);
  else if (const auto Update = getUpdate(Name, T);
           Update != AtomicRMWInst::BAD_BINOP)
    Old = B.CreateAtomicRMW(Update, Pointer, X, getAlignment(Ty), Ordering,
                            Reach);
  else
    return refuse();
  if (HasResult)
    writeResult(Old);
}

void Translator::translateAddressCast() {
  const bool IsFromGeneric = take("to");
  const Space Where = takeSpace();
  takeType();
  Value *Address = read(1, B.getInt64Ty());
  if (Where == Space::Global || Where == Space::Const)
    return writeResult(Address);
  if (!IsFromGeneric)
    return writeResult(getPointer(Address, Where));
  writeResult(B.CreateAddrSpaceCast(B.CreateIntToPtr(Address, B.getPtrTy()),
                                    B.getPtrTy(Where == Space::Shared
                                                   ? SharedAddressSpace
                                                   : LocalAddressSpace)));
}

void Translator::translateFence() {
  auto [Ordering, Reach] = takeOrdering();
  if (Opcode == "membar")
    Ordering = AtomicOrdering::SequentiallyConsistent;
  else if (!isStrongerThanMonotonic(Ordering))
    Ordering = AtomicOrdering::AcquireRelease;
  B.CreateFence(Ordering, Reach);
}

bool Translator::translateMemory() {
  if (Opcode == "mov") {
    translateMove();
  } else if (Opcode == "ld" || Opcode == "ldu" || Opcode == "st") {
    translateAccess(/*IsLoad=*/Opcode != "st");
  } else if (Opcode == "atom" || Opcode == "red") {
    translateAtomic(/*HasResult=*/Opcode == "atom");
  } else if (Opcode == "cvta") {
    translateAddressCast();
  } else if (Opcode == "membar" || Opcode == "fence") {
    translateFence();
  } else if (Opcode == "isspacep") {
    const StringRef Where = takeOneOf({"global", "shared", "local"});
    if (Where.empty())
      refuse();
    writeResult(
        callNVVM("isspacep." + Where, B.getInt1Ty(), read(1, B.getPtrTy())));
  } else if (Opcode == "alloca") {
    AllocaInst *Bytes =
        B.CreateAlloca(B.getInt8Ty(), read(1, getType(takeType())));
    Bytes->setAlignment(Align(
        bit_ceil<uint64_t>(getNumOperands() > 2 ? operand(2).Number : 8)));
    writeResult(B.CreateAddrSpaceCast(Bytes, B.getPtrTy(LocalAddressSpace)));
  } else {
    return false;
  }
  return true;
}
