//===- LowerPTX.cpp - Inline PTX on the host ------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libdevice is partly written in inline PTX: single floating-point
// instructions, and straight-line code for wide integer arithmetic. This
// translates that much.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

namespace {

class Translator {
public:
  Translator(IRBuilderBase &B, CallInst &Call) : B(B), Call(Call) {
    if (auto *Struct = dyn_cast<StructType>(Call.getType()))
      append_range(Outputs, Struct->elements());
    else
      Outputs.push_back(Call.getType());
    for (auto [Index, Input] : enumerate(Call.args()))
      Registers["$" + std::to_string(Outputs.size() + Index)] = Input;
  }

  Value *run(StringRef Text) {
    SmallVector<StringRef> Statements;
    Text.trim("{} \t\n").split(Statements, ';');
    if (!all_of(Statements, [&](StringRef S) { return translate(S.trim()); }))
      return nullptr;

    Value *Result = PoisonValue::get(Call.getType());
    for (auto [Index, Ty] : enumerate(Outputs)) {
      Value *Output = Registers.lookup("$" + std::to_string(Index));
      if (!Output)
        return nullptr;
      Output = convertBits(B, Output, Ty);
      Result = Outputs.size() == 1 ? Output
                                   : B.CreateInsertValue(Result, Output, Index);
    }
    return Result;
  }

private:
  bool translate(StringRef Statement) {
    if (Statement.empty() || Statement.starts_with(".reg"))
      return true;
    SmallVector<StringRef> Tokens;
    SplitString(Statement, Tokens, " \t\n,{}");
    if (Tokens.size() < 3)
      return false;
    Words.clear();
    Tokens[0].split(Words, '.');

    const bool Unpacks = Statement.contains("},");
    Sources.clear();
    for (const StringRef Name : drop_begin(Tokens, Unpacks ? 3 : 2)) {
      uint32_t Number = 0;
      Sources.push_back(Name.getAsInteger(0, Number) ? Registers.lookup(Name)
                                                     : B.getInt32(Number));
    }
    if (Sources.empty() || is_contained(Sources, nullptr))
      return false;

    if (Tokens[0] == "mov.b64" && Unpacks) {
      Value *Whole = convertBits(B, Sources[0], B.getInt64Ty());
      Registers[Tokens[1]] = getLow(Whole);
      Registers[Tokens[2]] = getHigh(Whole);
      return true;
    }
    Value *Result = Unpacks ? nullptr : evaluate(Tokens[0]);
    Registers[Tokens[1]] = Result;
    return Result;
  }

  Value *widen(Value *Word) {
    return B.CreateZExt(convertBits(B, Word, B.getInt32Ty()), B.getInt64Ty());
  }
  Value *getLow(Value *X) { return B.CreateTrunc(X, B.getInt32Ty()); }
  Value *getHigh(Value *X) { return getLow(B.CreateLShr(X, 32)); }

  Value *evaluate(StringRef Opcode) {
    const size_t Count = Sources.size();
    if (Opcode == "mov.b64" && Count == 2)
      return B.CreateOr(widen(Sources[0]), B.CreateShl(widen(Sources[1]), 32));
    if (Opcode == "setp.equ.f64" && Count == 2)
      return B.CreateFCmpUEQ(Sources[0], Sources[1]);
    if (Words[0] == "selp" && Count == 3)
      return B.CreateSelect(Sources[2], Sources[0], Sources[1]);
    if (Opcode == "bfind.shiftamt.u32")
      return B.CreateSelect(
          B.CreateIsNull(Sources[0]), B.getInt32(~0U),
          B.CreateBinaryIntrinsic(Intrinsic::ctlz, Sources[0], B.getFalse()));
    if (Words.back() == "u32")
      return evaluateWithCarry();
    if (!all_of(Sources,
                [](Value *V) { return V->getType()->isFloatingPointTy(); }))
      return nullptr;
    return lowerPTXArithmetic(B, Words, Sources[0]->getType(), Sources);
  }

  /// add, sub, mul and mad. A final `c` takes the carry in, and `.cc` sets it.
  Value *evaluateWithCarry() {
    StringRef Name = Words[0];
    const bool TakesCarry = Name.consume_back("c");
    if (!is_contained({"add", "sub", "mul", "mad"}, Name) ||
        Sources.size() != (Name == "mad" ? 3 : 2) || (TakesCarry && !Carry))
      return nullptr;

    Value *Left = widen(Sources[0]);
    if (Name == "mul" || Name == "mad") {
      if (Words[1] != "lo" && Words[1] != "hi")
        return nullptr;
      Value *Product = B.CreateMul(Left, widen(Sources[1]));
      Left = widen(Words[1] == "lo" ? getLow(Product) : getHigh(Product));
    }
    Value *Right = Name == "mul" ? B.getInt64(0) : widen(Sources.back());
    if (TakesCarry)
      Right = B.CreateAdd(Right, Carry);
    Value *Wide =
        Name == "sub" ? B.CreateSub(Left, Right) : B.CreateAdd(Left, Right);
    if (is_contained(Words, "cc"))
      Carry = B.CreateAnd(B.CreateLShr(Wide, 32), 1);
    return getLow(Wide);
  }

  IRBuilderBase &B;
  CallInst &Call;
  SmallVector<Type *> Outputs;
  StringMap<Value *> Registers;
  Value *Carry = nullptr;

  /// Of the current statement.
  SmallVector<StringRef> Words;
  SmallVector<Value *> Sources;
};

} // namespace

Value *omp::target::vgpu::lowerInlinePTX(IRBuilderBase &B, CallInst &Call,
                                         StringRef Text) {
  return Call.getType()->isVoidTy() ? nullptr : Translator(B, Call).run(Text);
}
