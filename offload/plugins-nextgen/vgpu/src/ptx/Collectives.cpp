//===- Collectives.cpp - PTX's barriers and warp instructions -------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Translator.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu::ptx;

/// `bar` is `barrier.aligned`: all threads must come to the same instruction.
void Translator::translateBarrier() {
  take("cta");
  const bool IsAligned = take("aligned") || Opcode == "bar";
  if (take("red")) {
    const StringRef Fold = takeOneOf({"popc", "and", "or"});
    takeType();
    // NVVM has these only for the whole team, at barrier 0.
    if (Fold.empty() || getNumOperands() != 3 ||
        operand(1).Is != Operand::Integer || operand(1).Number)
      return refuse();
    return writeResult(
        callNVVM("barrier0." + Fold, B.getInt32Ty(),
                 B.CreateZExt(read(2, B.getInt1Ty()), B.getInt32Ty())));
  }
  if (!take("sync"))
    return refuse();
  if (take("warp"))
    callNVVM("bar.warp.sync", B.getVoidTy(), readWord(0));
  else if (getNumOperands() == 2)
    callNVVM("barrier.sync.cnt", B.getVoidTy(), {readWord(0), readWord(1)});
  else
    callNVVM(IsAligned ? "bar.sync" : "barrier.sync", B.getVoidTy(),
             readWord(0));
}

void Translator::translateShuffle() {
  const StringRef Mode = takeOneOf({"up", "down", "bfly", "idx"});
  if (Mode.empty() || !take("sync") || !take("b32"))
    return refuse();
  const std::array<Value *, 4> Arguments = {readWord(4), readWord(1),
                                            readWord(2), readWord(3)};
  const Operand &To = operand(0);
  if (To.Elements.size() != 2)
    return write(
        To, callNVVM("shfl.sync." + Mode + ".i32", B.getInt32Ty(), Arguments));
  Value *Pair =
      callNVVM("shfl.sync." + Mode + ".i32p",
               StructType::get(B.getInt32Ty(), B.getInt1Ty()), Arguments);
  for (const unsigned Index : {0, 1})
    write(To.Elements[Index], B.CreateExtractValue(Pair, Index));
}

bool Translator::translateCollective() {
  Type *Word = B.getInt32Ty();
  if (Opcode == "bar" || Opcode == "barrier") {
    translateBarrier();
  } else if (Opcode == "shfl") {
    translateShuffle();
  } else if (Opcode == "activemask" && take("b32")) {
    writeResult(callNVVM("activemask", Word));
  } else if (Opcode == "nanosleep" && take("u32")) {
    callNVVM("nanosleep", B.getVoidTy(), readWord(0));
  } else if (Opcode == "vote" && take("sync")) {
    const StringRef Mode = takeOneOf({"all", "any", "uni", "ballot"});
    if (Mode.empty() || !take(Mode == "ballot" ? "b32" : "pred"))
      refuse();
    writeResult(callNVVM("vote." + Mode + ".sync",
                         Mode == "ballot" ? Word : B.getInt1Ty(),
                         {readWord(2), read(1, B.getInt1Ty())}));
  } else if (Opcode == "match" && take("any") && take("sync")) {
    Value *X = B.CreateZExtOrTrunc(read(1, B.getIntNTy(takeType().getBits())),
                                   B.getInt64Ty());
    writeResult(callNVVM("match.any.sync.i64", Word, {readWord(2), X}));
  } else if (Opcode == "redux" && take("sync")) {
    const StringRef Fold = takeOneOf({"add", "min", "max", "and", "or", "xor"});
    const DataType T = takeType();
    if (Fold.empty() || T.isReal())
      refuse();
    const bool IsUnsigned = Fold.starts_with("m") && !T.isSigned();
    writeResult(callNVVM((IsUnsigned ? "redux.sync.u" : "redux.sync.") + Fold,
                         Word, {readWord(1), readWord(2)}));
  } else {
    return false;
  }
  return true;
}
