//===- Reals.cpp - PTX's floating point and conversions -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Floats of 16 bits are computed as floats of 32, and rounded at the end. As in
// LowerMath.cpp, approximations are exact and denormals are never flushed.
//
//===----------------------------------------------------------------------===//

#include "Translator.h"
#include "ir/Values.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;
using namespace llvm::omp::target::vgpu::ptx;

/// The letter by which the names of NVVM's intrinsics know \p Ty.
static StringRef getLetter(Type *Ty) { return Ty->isFloatTy() ? "f" : "d"; }

static unsigned getNumSources(StringRef Opcode) {
  return StringSwitch<unsigned>(Opcode)
      .Cases("neg", "abs", "rcp", "sqrt", "rsqrt", 1)
      .Cases("sin", "cos", "lg2", "ex2", "tanh", 1)
      .Cases("add", "sub", "mul", "div", "min", "max", "copysign", 2)
      .Cases("fma", "mad", 3)
      .Default(0);
}

Value *Translator::readReal(unsigned Index, DataType T, unsigned Element) {
  Value *X = read(Index, getType(T));
  if (T.Width > 16)
    return X;
  X = B.CreateTrunc(B.CreateLShr(X, uint64_t(16) * Element), B.getInt16Ty());
  if (T.Is == DataType::BFloat)
    return B.CreateBitCast(B.CreateShl(B.CreateZExt(X, B.getInt32Ty()), 16),
                           B.getFloatTy());
  return B.CreateFPExt(B.CreateBitCast(X, B.getHalfTy()), B.getFloatTy());
}

/// Round \p X to the nearest element of the type \p T.
Value *Translator::encodeReal(Value *X, DataType T) {
  if (T.Width > 16)
    return B.CreateFPCast(X, getType(T));
  if (T.Is == DataType::BFloat)
    X = B.CreateFPTrunc(B.CreateFPCast(X, B.getFloatTy()), B.getBFloatTy());
  else
    X = B.CreateFPTrunc(X, B.getHalfTy());
  return B.CreateBitCast(X, B.getInt16Ty());
}

Value *Translator::applyClamps(Value *X) {
  Value *Zero = ConstantFP::get(X->getType(), 0);
  if (take("relu"))
    return B.CreateSelect(B.CreateFCmpOLT(X, Zero), Zero, X);
  if (take("sat"))
    return B.CreateMinNum(B.CreateMaxNum(X, Zero),
                          ConstantFP::get(X->getType(), 1));
  return X;
}

/// \p Rounding is empty for the nearest.
Value *Translator::computeReal(ArrayRef<Value *> X, StringRef Rounding) {
  Type *Ty = X[0]->getType();
  if (!Rounding.empty()) {
    if (Opcode == "sub")
      return callNVVM("add." + Rounding + "." + getLetter(Ty), Ty,
                      {X[0], B.CreateFNeg(X[1])});
    return callNVVM((Opcode == "mad" ? "fma" : Opcode) + "." + Rounding + "." +
                        getLetter(Ty),
                    Ty, X);
  }
  if (const auto How =
          StringSwitch<std::optional<Instruction::BinaryOps>>(Opcode)
              .Case("add", Instruction::FAdd)
              .Case("sub", Instruction::FSub)
              .Case("mul", Instruction::FMul)
              .Case("div", Instruction::FDiv)
              .Default(std::nullopt))
    return B.CreateBinOp(*How, X[0], X[1]);
  if (Opcode == "neg")
    return B.CreateFNeg(X[0]);
  if (Opcode == "copysign")
    return B.CreateCopySign(X[1], X[0]);
  if (Opcode == "rcp" || Opcode == "rsqrt")
    return B.CreateFDiv(
        ConstantFP::get(Ty, 1),
        Opcode == "rcp" ? X[0] : B.CreateUnaryIntrinsic(Intrinsic::sqrt, X[0]));
  if (Opcode == "tanh") {
    // LLVM has no intrinsic of this name, but lowerMath goes by the name.
    Value *Result = callNVVM("tanh.approx." + getLetter(Ty), Ty, X);
    if (auto *Call = dyn_cast<CallInst>(Result))
      Call->setDoesNotAccessMemory();
    return Result;
  }
  if (Opcode == "min" || Opcode == "max") {
    // Both order -0 below +0. Only `.NaN` lets a NaN win over a number.
    Value *Result = Opcode == "min" ? B.CreateMinimum(X[0], X[1])
                                    : B.CreateMaximum(X[0], X[1]);
    if (take("NaN"))
      return Result;
    return B.CreateSelect(
        B.CreateFCmpUNO(X[0], X[0]), X[1],
        B.CreateSelect(B.CreateFCmpUNO(X[1], X[1]), X[0], Result));
  }
  return B.CreateIntrinsic(Ty,
                           StringSwitch<Intrinsic::ID>(Opcode)
                               .Case("abs", Intrinsic::fabs)
                               .Case("sqrt", Intrinsic::sqrt)
                               .Case("sin", Intrinsic::sin)
                               .Case("cos", Intrinsic::cos)
                               .Case("lg2", Intrinsic::log2)
                               .Case("ex2", Intrinsic::exp2)
                               .Cases("fma", "mad", Intrinsic::fma),
                           X);
}

void Translator::translateClassTest() {
  const StringRef Name = takeOneOf(
      {"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  const DataType T = takeType();
  if (Name.empty())
    return refuse();
  writeResult(
      B.createIsFPClass(readReal(1, T), StringSwitch<FPClassTest>(Name)
                                            .Case("finite", fcFinite)
                                            .Case("infinite", fcInf)
                                            .Case("number", ~fcNan)
                                            .Case("notanumber", fcNan)
                                            .Case("normal", fcNormal | fcZero)
                                            .Default(fcSubnormal)));
}

bool Translator::translateReal() {
  if (Opcode == "cvt") {
    translateConversion();
    return true;
  }
  const auto T = DataType::parse(Modifiers.empty() ? "" : Modifiers.back());
  if (!T || !T->isReal())
    return false;
  if (Opcode == "testp") {
    translateClassTest();
    return true;
  }
  const unsigned NumSources = getNumSources(Opcode);
  if (!NumSources) {
    refuse();
    return true;
  }
  Modifiers.pop_back();
  take("ftz");
  takeOneOf({"rn", "approx", "full"});
  const StringRef Rounding = T->Width > 16 ? takeOneOf({"rz", "rm", "rp"}) : "";

  const auto ForEachElement = Modifiers;
  Value *Result = nullptr;
  for (const unsigned Element : seq(T->NumPacked)) {
    Modifiers = ForEachElement;
    SmallVector<Value *, 3> Sources;
    for (const unsigned Index : seq(NumSources))
      Sources.push_back(readReal(1 + Index, *T, Element));
    Value *Part = convertBits(
        B, encodeReal(applyClamps(computeReal(Sources, Rounding)), *T),
        getType(*T));
    Result = Element ? B.CreateOr(Result, B.CreateShl(Part, 16)) : Part;
  }
  writeResult(Result);
  return true;
}

/// Apply the `.rni` or its kin that the opcode has, if any.
Value *Translator::roundToIntegral(Value *X) {
  const Intrinsic::ID Id =
      StringSwitch<Intrinsic::ID>(takeOneOf({"rni", "rzi", "rmi", "rpi"}))
          .Case("rni", Intrinsic::rint)
          .Case("rzi", Intrinsic::trunc)
          .Case("rmi", Intrinsic::floor)
          .Case("rpi", Intrinsic::ceil)
          .Default(Intrinsic::not_intrinsic);
  return Id ? B.CreateUnaryIntrinsic(Id, X) : X;
}

Value *Translator::convertToReal(unsigned Index, DataType From, DataType To) {
  take("rn");
  const StringRef Rounding = To.Width > 16 ? takeOneOf({"rz", "rm", "rp"}) : "";
  Type *Ty = To.Width > 16 ? getType(To) : B.getDoubleTy();
  Value *X = nullptr;
  if (From.isReal()) {
    X = roundToIntegral(readReal(Index, From));
    if (!Rounding.empty() && From.Width > To.Width)
      X = callNVVM("d2f." + Rounding, Ty, X);
  } else if (X = read(Index, getType(From)); Rounding.empty()) {
    X = From.isSigned() ? B.CreateSIToFP(X, Ty) : B.CreateUIToFP(X, Ty);
  } else {
    X = callNVVM((From.isSigned() ? "ll2" : "ull2") + getLetter(Ty) + "." +
                     Rounding,
                 Ty, B.CreateIntCast(X, B.getInt64Ty(), From.isSigned()));
  }
  return encodeReal(applyClamps(X), To);
}

void Translator::translateConversion() {
  take("ftz");
  const DataType To = takeType();
  const DataType From = takeType();
  if (From.NumPacked > 1 || (To.NumPacked > 1 && !To.isReal()))
    return refuse();
  if (To.NumPacked > 1) {
    const auto ForEachElement = Modifiers;
    Value *High = B.CreateZExt(convertToReal(1, From, To), B.getInt32Ty());
    Modifiers = ForEachElement;
    Value *Low = B.CreateZExt(convertToReal(2, From, To), B.getInt32Ty());
    return writeResult(B.CreateOr(B.CreateShl(High, 16), Low));
  }
  if (To.isReal())
    return writeResult(convertToReal(1, From, To));

  Value *Result = nullptr;
  if (From.isReal()) {
    // A conversion from a float to an integer saturates even without `.sat`.
    take("sat");
    Result = B.CreateIntrinsic(getType(To),
                               To.isSigned() ? Intrinsic::fptosi_sat
                                             : Intrinsic::fptoui_sat,
                               roundToIntegral(readReal(1, From)));
  } else {
    Result =
        B.CreateIntCast(read(1, getType(From)), getType(To), From.isSigned());
  }
  write(operand(0), Result, To.isSigned());
}
