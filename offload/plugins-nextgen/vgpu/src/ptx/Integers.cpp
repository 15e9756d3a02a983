//===- Integers.cpp - PTX's integer and comparing instructions ------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Translator.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;
using namespace llvm::omp::target::vgpu::ptx;

/// Unlike in IR, an \p Amount past the width of \p X shifts all bits out.
static Value *shift(IRBuilderBase &B, Instruction::BinaryOps How, Value *X,
                    Value *Amount) {
  Type *Ty = X->getType();
  Value *Largest = B.getInt32(Ty->getIntegerBitWidth() - 1);
  Value *Fits = B.CreateICmpULE(Amount, Largest);
  Value *Result = B.CreateBinOp(
      How, X, B.CreateZExtOrTrunc(B.CreateSelect(Fits, Amount, Largest), Ty));
  if (How == Instruction::AShr || Fits == B.getTrue())
    return Result;
  return B.CreateSelect(Fits, Result, Constant::getNullValue(Ty));
}

static Value *getLowOnes(IRBuilderBase &B, Type *Ty, Value *Count) {
  return B.CreateNot(
      shift(B, Instruction::Shl, Constant::getAllOnesValue(Ty), Count));
}

/// add, sub, mul and mad, with their carries and their 24-bit forms.
Value *Translator::computeSum(DataType T) {
  StringRef Name = Opcode;
  const bool TakesCarry = Name.consume_back("c");
  const bool Is24 = Name.consume_back("24");
  if (!is_contained({"add", "sub", "mul", "mad"}, Name))
    return nullptr;

  Type *Ty = getType(T);
  Value *Left = read(1, Ty);
  if (Name == "mul" || Name == "mad") {
    const StringRef Part = takeOneOf({"lo", "hi", "wide"});
    if (Part.empty() || T.NumPacked > 1)
      return nullptr;
    Type *Wide = Part == "lo" ? Ty : B.getIntNTy(2 * T.Width);
    auto Extend = [&](Value *X) {
      return B.CreateIntCast(Is24 ? B.CreateTrunc(X, B.getIntNTy(24)) : X, Wide,
                             T.isSigned());
    };
    Left = B.CreateMul(Extend(Left), Extend(read(2, Ty)));
    if (Part == "hi")
      Left = B.CreateTrunc(B.CreateLShr(Left, Is24 ? 16 : T.Width), Ty);
    if (Name == "mul")
      return Left;
    Ty = Left->getType();
  }
  Value *Right = read(Name == "mad" ? 3 : 2, Ty);
  const auto How = Name == "sub" ? Instruction::Sub : Instruction::Add;
  const bool SetsCarry = take("cc");
  if (!TakesCarry && !SetsCarry)
    return B.CreateBinOp(How, Left, Right);
  if (T.NumPacked > 1)
    return nullptr;

  if (!Carry)
    Carry = allocate(B.getInt1Ty());
  Type *Wide = B.getIntNTy(2 * Ty->getIntegerBitWidth());
  Right = B.CreateZExt(Right, Wide);
  if (TakesCarry)
    Right = B.CreateAdd(Right,
                        B.CreateZExt(B.CreateLoad(B.getInt1Ty(), Carry), Wide));
  Value *Sum = B.CreateBinOp(How, B.CreateZExt(Left, Wide), Right);
  if (SetsCarry)
    B.CreateStore(
        B.CreateIsNotNull(B.CreateLShr(Sum, Ty->getIntegerBitWidth())), Carry);
  return B.CreateTrunc(Sum, Ty);
}

/// bfe. A signed field is extended by its highest bit within the register.
Value *Translator::extractField(DataType T) {
  Type *Ty = getType(T);
  Value *Position = B.CreateAnd(readWord(2), 0xFF);
  Value *Length = B.CreateAnd(readWord(3), 0xFF);
  Value *Shifted =
      shift(B, T.isSigned() ? Instruction::AShr : Instruction::LShr,
            read(1, Ty), Position);
  if (!T.isSigned())
    return B.CreateAnd(Shifted, getLowOnes(B, Ty, Length));
  Value *Width = B.getInt32(T.Width);
  Value *Unused = B.CreateSelect(B.CreateICmpULT(Length, Width),
                                 B.CreateSub(Width, Length), B.getInt32(0));
  return shift(B, Instruction::AShr,
               shift(B, Instruction::Shl, Shifted, Unused), Unused);
}

Value *Translator::computeBits(DataType T) {
  Type *Ty = getType(T);
  if (Opcode == "bfe")
    return extractField(T);
  Value *X = read(1, Ty);
  auto CountZeros = [&](Value *Of) {
    return B.CreateBinaryIntrinsic(Intrinsic::ctlz, Of, B.getFalse());
  };
  if (Opcode == "not")
    return B.CreateNot(X);
  if (Opcode == "cnot")
    return B.CreateIsNull(X);
  if (Opcode == "popc")
    return B.CreateUnaryIntrinsic(Intrinsic::ctpop, X);
  if (Opcode == "brev")
    return B.CreateUnaryIntrinsic(Intrinsic::bitreverse, X);
  if (Opcode == "clz")
    return CountZeros(X);
  if (Opcode == "bfind") {
    if (T.isSigned())
      X = B.CreateXor(X, B.CreateAShr(X, T.Width - 1));
    Value *Result = B.CreateZExtOrTrunc(CountZeros(X), B.getInt32Ty());
    if (!take("shiftamt"))
      Result = B.CreateSub(B.getInt32(T.Width - 1), Result);
    return B.CreateSelect(B.CreateIsNull(X), B.getInt32(~0U), Result);
  }
  if (Opcode == "shl")
    return shift(B, Instruction::Shl, X, readWord(2));
  if (Opcode == "shr")
    return shift(B, T.isSigned() ? Instruction::AShr : Instruction::LShr, X,
                 readWord(2));

  Value *Y = read(2, Ty);
  if (Opcode == "bfi") {
    Value *Position = B.CreateAnd(readWord(3), 0xFF);
    Value *Mask =
        shift(B, Instruction::Shl,
              getLowOnes(B, Ty, B.CreateAnd(readWord(4), 0xFF)), Position);
    return B.CreateOr(
        B.CreateAnd(Y, B.CreateNot(Mask)),
        B.CreateAnd(shift(B, Instruction::Shl, X, Position), Mask));
  }
  if (T.Width != 32)
    return nullptr;
  if (Opcode == "prmt")
    return callNVVM("prmt", Ty, {X, Y, readWord(3)});
  if (Opcode == "shf") {
    const StringRef Direction = takeOneOf({"l", "r"});
    const StringRef Mode = takeOneOf({"wrap", "clamp"});
    if (Direction.empty() || Mode.empty())
      return nullptr;
    Value *Amount = readWord(3);
    Value *Result = B.CreateIntrinsic(
        Ty, Direction == "l" ? Intrinsic::fshl : Intrinsic::fshr,
        {Y, X, Amount});
    if (Mode == "wrap")
      return Result;
    return B.CreateSelect(B.CreateICmpULT(Amount, B.getInt32(32)), Result,
                          Direction == "l" ? X : Y);
  }
  return nullptr;
}

Value *Translator::computeInteger(DataType T) {
  Type *Ty = getType(T);
  const bool IsSigned = T.isSigned();
  if (const auto How =
          StringSwitch<std::optional<Instruction::BinaryOps>>(Opcode)
              .Case("and", Instruction::And)
              .Case("or", Instruction::Or)
              .Case("xor", Instruction::Xor)
              .Case("div", IsSigned ? Instruction::SDiv : Instruction::UDiv)
              .Case("rem", IsSigned ? Instruction::SRem : Instruction::URem)
              .Default(std::nullopt))
    return B.CreateBinOp(*How, read(1, Ty), read(2, Ty));

  auto Choose = [&](bool IsMin) {
    const Intrinsic::ID Min = IsSigned ? Intrinsic::smin : Intrinsic::umin;
    const Intrinsic::ID Max = IsSigned ? Intrinsic::smax : Intrinsic::umax;
    return B.CreateBinaryIntrinsic(IsMin ? Min : Max, read(1, Ty), read(2, Ty));
  };
  if (Opcode == "min" || Opcode == "max")
    return Choose(Opcode == "min");
  if (Opcode == "sad")
    return B.CreateAdd(read(3, Ty), B.CreateSub(Choose(false), Choose(true)));
  if (Opcode == "neg")
    return B.CreateNeg(read(1, Ty));
  if (Opcode == "abs")
    return B.CreateBinaryIntrinsic(Intrinsic::abs, read(1, Ty), B.getFalse());
  if (Value *Result = computeSum(T))
    return Result;
  return T.NumPacked == 1 ? computeBits(T) : nullptr;
}

bool Translator::translateInteger() {
  Value *Result = computeInteger(takeType());
  if (Result)
    writeResult(Result);
  return Result;
}

static CmpInst::Predicate getPredicate(StringRef Name, DataType T) {
  using P = CmpInst::Predicate;
  if (T.isReal())
    return StringSwitch<P>(Name)
        .Case("eq", P::FCMP_OEQ)
        .Case("ne", P::FCMP_ONE)
        .Case("lt", P::FCMP_OLT)
        .Case("le", P::FCMP_OLE)
        .Case("gt", P::FCMP_OGT)
        .Case("ge", P::FCMP_OGE)
        .Case("equ", P::FCMP_UEQ)
        .Case("neu", P::FCMP_UNE)
        .Case("ltu", P::FCMP_ULT)
        .Case("leu", P::FCMP_ULE)
        .Case("gtu", P::FCMP_UGT)
        .Case("geu", P::FCMP_UGE)
        .Case("num", P::FCMP_ORD)
        .Case("nan", P::FCMP_UNO)
        .Default(P::BAD_ICMP_PREDICATE);
  const P Result = StringSwitch<P>(Name)
                       .Case("eq", P::ICMP_EQ)
                       .Case("ne", P::ICMP_NE)
                       .Cases("lt", "lo", P::ICMP_ULT)
                       .Cases("le", "ls", P::ICMP_ULE)
                       .Cases("gt", "hi", P::ICMP_UGT)
                       .Cases("ge", "hs", P::ICMP_UGE)
                       .Default(P::BAD_ICMP_PREDICATE);
  return T.isSigned() && CmpInst::isUnsigned(Result)
             ? CmpInst::getSignedPredicate(Result)
             : Result;
}

/// The `.and`, `.or` or `.xor` of setp, if there is one.
Value *Translator::combineWithPredicate(StringRef Operation, Value *Holds) {
  if (Operation.empty())
    return Holds;
  return B.CreateBinOp(StringSwitch<Instruction::BinaryOps>(Operation)
                           .Case("and", Instruction::And)
                           .Case("or", Instruction::Or)
                           .Default(Instruction::Xor),
                       Holds, read(3, B.getInt1Ty()));
}

bool Translator::translateComparison() {
  if (Opcode == "selp") {
    Type *Ty = getType(takeType());
    writeResult(
        B.CreateSelect(read(3, B.getInt1Ty()), read(1, Ty), read(2, Ty)));
    return true;
  }
  if (Opcode != "setp" || Modifiers.empty())
    return false;
  const StringRef Name = Modifiers.front();
  take(Name);
  take("ftz");
  const StringRef Operation = takeOneOf({"and", "or", "xor"});
  const DataType T = takeType();
  const CmpInst::Predicate Predicate = getPredicate(Name, T);
  if (Predicate == CmpInst::BAD_ICMP_PREDICATE ||
      (T.NumPacked > 1 && !T.isReal())) {
    refuse();
    return true;
  }
  auto Compare = [&](unsigned Element) {
    auto Read = [&](unsigned Index) {
      return T.isReal() ? readReal(Index, T, Element) : read(Index, getType(T));
    };
    return B.CreateCmp(Predicate, Read(1), Read(2));
  };
  Value *First = Compare(0);
  const Operand &To = operand(0);
  if (To.Elements.size() != 2) {
    write(To, combineWithPredicate(Operation, First));
    return true;
  }
  Value *Second = combineWithPredicate(
      Operation, T.NumPacked > 1 ? Compare(1) : B.CreateNot(First));
  write(To.Elements[0], combineWithPredicate(Operation, First));
  write(To.Elements[1], Second);
  return true;
}
