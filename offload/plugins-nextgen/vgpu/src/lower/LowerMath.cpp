//===- LowerMath.cpp - GPU arithmetic on the host -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The intrinsics that libdevice and ocml are written with. An approximation is
// computed exactly, and denormals are never flushed, so the last bits of a
// result may differ from a GPU's.
//
//===----------------------------------------------------------------------===//

#include "HostCalls.h"
#include "Lowering.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/MathExtras.h"

#include <cfenv>
#include <cmath>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

namespace {
enum class Operation : uint32_t { Add, Multiply, Divide, MultiplyAdd, Root };
} // namespace

// The operands and the result are volatile to keep the arithmetic between the
// two changes of the rounding mode.

template <typename T>
static double computeRounded(Operation Which, int Mode, double X, double Y,
                             double Z) {
  const int Before = std::fegetround();
  const volatile T A = X, B = Y, C = Z;
  volatile T Result = 0;
  std::fesetround(Mode);
  if (Which == Operation::Add)
    Result = A + B;
  else if (Which == Operation::Multiply)
    Result = A * B;
  else if (Which == Operation::Divide)
    Result = A / B;
  else if (Which == Operation::MultiplyAdd)
    Result = std::fma(A, B, C);
  else
    Result = std::sqrt(A);
  std::fesetround(Before);
  return Result;
}

template <typename To, typename From>
static double convertRounded(int Mode, From X) {
  const int Before = std::fegetround();
  const volatile From Source = X;
  std::fesetround(Mode);
  const volatile To Result = static_cast<To>(Source);
  std::fesetround(Before);
  return Result;
}

/// The bits of 2/pi that follow the point, as an integer.
static constexpr unsigned TwoOverPiBits = 1280;
static APInt computeTwoOverPi() {
  constexpr unsigned Scale = TwoOverPiBits + 64;
  constexpr unsigned Width = Scale + TwoOverPiBits + 64;
  auto ArctanOfInverse = [](uint64_t N) {
    APInt Sum(Width, 0);
    APInt Power = APInt::getOneBitSet(Width, Scale).udiv(N);
    for (uint64_t K = 1; !Power.isZero(); K += 2, Power = Power.udiv(N * N))
      Sum += K % 4 == 1 ? Power.udiv(K) : -Power.udiv(K);
    return Sum;
  };
  // Machin's formula.
  const APInt Pi = ArctanOfInverse(5) * 16 - ArctanOfInverse(239) * 4;
  return APInt::getOneBitSet(Width, Scale + TwoOverPiBits + 1).udiv(Pi);
}

/// V_TRIG_PREOP_F64: 53 bits of 2/pi, scaled for reducing the argument \p X.
static double getTrigonometricSegment(double X, uint32_t Segment) {
  static const APInt TwoOverPi = computeTwoOverPi();
  const int Exponent = static_cast<int>(bit_cast<uint64_t>(X) >> 52 & 0x7FF);
  const int Shift =
      static_cast<int>(Segment % 32) * 53 + std::max(Exponent - 1077, 0);
  const int Below = static_cast<int>(TwoOverPiBits) - Shift - 53;
  if (Below < 0)
    return 0;
  return std::ldexp(
      static_cast<double>(TwoOverPi.extractBitsAsZExtValue(53, Below)),
      -53 - Shift + (Exponent >= 1968 ? 128 : 0));
}

/// PTX's prmt: each digit of \p Selector picks a byte, or copies of its sign.
static uint32_t permuteBytes(uint32_t Low, uint32_t High, uint32_t Selector) {
  uint32_t Result = 0;
  for (unsigned Index = 0; Index != 4; ++Index, Selector >>= 4) {
    uint32_t Byte = Make_64(High, Low) >> 8 * (Selector & 7) & 0xFF;
    if (Selector & 8)
      Byte = Byte & 0x80 ? 0xFF : 0;
    Result |= Byte << 8 * Index;
  }
  return Result;
}

namespace {

class MathLowering {
public:
  /// \p Words are the parts of the operation's name, without its target's.
  MathLowering(IRBuilderBase &B, ArrayRef<StringRef> Words, Type *Ty,
               ArrayRef<Value *> Operands)
      : B(B), Ty(Ty), Operands(Operands), Words(Words) {}

  Value *lowerIntrinsic(StringRef Target, Intrinsic::ID Id) {
    if (Target == "amdgcn")
      return lowerAMDGPU(Id);
    if (Target != "nvvm")
      return nullptr;
    if (Value *Result = lowerNVPTXBits(Id))
      return Result;
    if (!hasKnownModifiers())
      return nullptr;
    if (Value *Result = lowerNVPTXArithmetic())
      return Result;
    return lowerConversion();
  }

private:
  /// Whether the intrinsic's name has only modifiers that this class
  /// implements. Others select 16-bit types or clamp the result.
  bool hasKnownModifiers() const {
    return all_of(drop_begin(Words), [](StringRef Word) {
      return is_contained({"f", "d", "approx", "ftz", "rn", "rz", "rm", "rp"},
                          Word);
    });
  }

  Value *real(double X) { return ConstantFP::get(Ty, X); }
  Value *unary(Intrinsic::ID Id, Value *X) {
    return B.CreateUnaryIntrinsic(Id, X);
  }
  Value *unary(Intrinsic::ID Id) { return unary(Id, Operands[0]); }
  Value *min(Value *X, Value *Y) { return B.CreateMinNum(X, Y); }
  Value *max(Value *X, Value *Y) { return B.CreateMaxNum(X, Y); }
  Value *invert(Value *X) { return B.CreateFDiv(real(1), X); }

  int getRoundingMode() const {
    if (is_contained(Words, "rz"))
      return FE_TOWARDZERO;
    if (is_contained(Words, "rm"))
      return FE_DOWNWARD;
    return is_contained(Words, "rp") ? FE_UPWARD : FE_TONEAREST;
  }

  Value *rounded(Operation Which, ArrayRef<Value *> Given) {
    std::array<Value *, 3> Wide = {};
    for (const size_t Index : seq(Wide.size()))
      Wide[Index] = B.CreateFPExt(Given[std::min(Index, Given.size() - 1)],
                                  B.getDoubleTy());
    return B.CreateFPTrunc(
        callHost(
            B, Ty->isFloatTy() ? computeRounded<float> : computeRounded<double>,
            Which, getRoundingMode(), Wide[0], Wide[1], Wide[2]),
        Ty);
  }

  Value *lowerNVPTXArithmetic() {
    const StringRef Name = Words[0];
    if (const Intrinsic::ID Id = StringSwitch<Intrinsic::ID>(Name)
                                     .Case("fabs", Intrinsic::fabs)
                                     .Case("floor", Intrinsic::floor)
                                     .Case("ceil", Intrinsic::ceil)
                                     .Case("trunc", Intrinsic::trunc)
                                     .Case("round", Intrinsic::rint)
                                     .Case("ex2", Intrinsic::exp2)
                                     .Case("lg2", Intrinsic::log2)
                                     .Case("sin", Intrinsic::sin)
                                     .Case("cos", Intrinsic::cos)
                                     .Default(Intrinsic::not_intrinsic))
      return unary(Id);
    if (const auto Which = StringSwitch<std::optional<Operation>>(Name)
                               .Case("add", Operation::Add)
                               .Case("mul", Operation::Multiply)
                               .Case("div", Operation::Divide)
                               .Case("fma", Operation::MultiplyAdd)
                               .Case("sqrt", Operation::Root)
                               .Default(std::nullopt))
      return rounded(*Which, Operands);
    if (Name == "tanh")
      return B.CreateFPTrunc(
          callHost<double, double>(B, std::tanh,
                                   B.CreateFPExt(Operands[0], B.getDoubleTy())),
          Ty);
    if (Name == "rcp")
      return rounded(Operation::Divide, {real(1), Operands[0]});
    if (Name == "rsqrt")
      return invert(unary(Intrinsic::sqrt));
    if (Name == "fmin")
      return min(Operands[0], Operands[1]);
    if (Name == "fmax")
      return max(Operands[0], Operands[1]);
    if (Name == "saturate")
      return min(max(Operands[0], real(0)), real(1));
    return nullptr;
  }

  template <typename From> Value *convertToReal(Value *X) {
    return B.CreateFPTrunc(callHost(B,
                                    Ty->isFloatTy()
                                        ? convertRounded<float, From>
                                        : convertRounded<double, From>,
                                    getRoundingMode(), X),
                           Ty);
  }

  /// Names such as `ull2f`: from one type to another.
  Value *lowerConversion() {
    const auto [From, To] = Words[0].split('2');
    auto IsType = [](StringRef Name) {
      return is_contained({"f", "d", "i", "ui", "ll", "ull"}, Name);
    };
    if (From == "f" && To == "h")
      return B.CreateFPTrunc(Operands[0], B.getHalfTy());
    if (!IsType(From) || !IsType(To))
      return nullptr;
    Value *X = Operands[0];
    if (From == "d" && To == "f")
      return convertToReal<double>(X);
    if (From.starts_with("u"))
      return convertToReal<uint64_t>(X);
    if (X->getType()->isIntegerTy())
      return convertToReal<int64_t>(B.CreateSExt(X, B.getInt64Ty()));

    const int Mode = getRoundingMode();
    if (Mode == FE_TONEAREST)
      X = unary(Intrinsic::rint);
    else if (Mode != FE_TOWARDZERO)
      X = unary(Mode == FE_UPWARD ? Intrinsic::ceil : Intrinsic::floor);
    return B.CreateIntrinsic(
        Ty, To.starts_with("u") ? Intrinsic::fptoui_sat : Intrinsic::fptosi_sat,
        X);
  }

  Value *multiplyHigh(bool IsSigned) {
    Type *Wide = Ty->getExtendedType();
    Value *Product = B.CreateMul(B.CreateIntCast(Operands[0], Wide, IsSigned),
                                 B.CreateIntCast(Operands[1], Wide, IsSigned));
    return B.CreateLShr(Product, Ty->getIntegerBitWidth());
  }

  Value *multiply24(bool IsSigned) {
    auto Low = [&](Value *X) {
      return B.CreateIntCast(B.CreateTrunc(X, B.getIntNTy(24)), Ty, IsSigned);
    };
    return B.CreateMul(Low(Operands[0]), Low(Operands[1]));
  }

  Value *lowerNVPTXBits(Intrinsic::ID Id) {
    if (Words[0] == "bitcast")
      return Operands[0];
    if (Words[0] == "mulhi")
      return multiplyHigh(!Words[1].starts_with("u"));
    if (Words[0] == "mul24")
      return multiply24(!Words[1].starts_with("u"));
    if (Words[0] == "sad") {
      Value *X = Operands[0], *Y = Operands[1];
      Value *IsLess = Words[1].starts_with("u") ? B.CreateICmpULT(X, Y)
                                                : B.CreateICmpSLT(X, Y);
      return B.CreateAdd(Operands[2], B.CreateSelect(IsLess, B.CreateSub(Y, X),
                                                     B.CreateSub(X, Y)));
    }
    switch (Id) {
    case Intrinsic::nvvm_d2i_lo:
      return Operands[0];
    case Intrinsic::nvvm_d2i_hi:
      return B.CreateLShr(B.CreateBitCast(Operands[0], B.getInt64Ty()), 32);
    case Intrinsic::nvvm_lohi_i2d:
      return B.CreateOr(
          B.CreateZExt(Operands[0], B.getInt64Ty()),
          B.CreateShl(B.CreateZExt(Operands[1], B.getInt64Ty()), 32));
    case Intrinsic::nvvm_prmt:
      return callHost(B, permuteBytes, Operands[0], Operands[1], Operands[2]);
    default:
      return nullptr;
    }
  }

  /// Part \p Index of frexp. The exponent of an infinity or a NaN is zero.
  Value *splitExponent(unsigned Index) {
    Value *X = Operands[0];
    Value *Parts =
        B.CreateIntrinsic(Intrinsic::frexp, {X->getType(), B.getInt32Ty()}, X);
    Value *Part = B.CreateExtractValue(Parts, Index);
    if (Index == 0)
      return Part;
    return B.CreateSelect(B.createIsFPClass(X, fcFinite), Part, B.getInt32(0));
  }

  /// `class`, whose mask has the bits of FPClassTest and need not be a
  /// constant.
  Value *testClass() {
    Value *Classes = B.getInt32(0);
    for (unsigned Class = 1; Class & fcAllFlags; Class *= 2)
      Classes = B.CreateSelect(B.createIsFPClass(Operands[0], Class),
                               B.getInt32(Class), Classes);
    return B.CreateIsNotNull(B.CreateAnd(Classes, Operands[1]));
  }

  /// The fraction is below one even where the subtraction rounds up.
  Value *getFraction() {
    Value *X = Operands[0];
    APFloat BelowOne(Ty->getFltSemantics(), 1);
    BelowOne.next(/*nextDown=*/true);
    Value *Fraction = B.CreateFSub(X, unary(Intrinsic::floor));
    Value *Limit = ConstantFP::get(Ty, BelowOne);
    return B.CreateSelect(B.CreateFCmpOGT(Fraction, Limit), Limit, Fraction);
  }

  Value *extractBits(bool IsSigned) {
    const unsigned Size = Ty->getIntegerBitWidth();
    Value *Offset = B.CreateZExt(B.CreateAnd(Operands[1], Size - 1), Ty);
    Value *Width = B.CreateZExt(B.CreateAnd(Operands[2], Size - 1), Ty);
    auto Right = [&](Value *X, Value *Amount) {
      return IsSigned ? B.CreateAShr(X, Amount) : B.CreateLShr(X, Amount);
    };
    Value *Unused = B.CreateSub(ConstantInt::get(Ty, Size), Width);
    Value *Field =
        Right(B.CreateShl(Right(Operands[0], Offset), Unused), Unused);
    return B.CreateSelect(B.CreateIsNull(Width), Width, Field);
  }

  Value *lowerAMDGPU(Intrinsic::ID Id) {
    Value *X = Operands[0];
    switch (Id) {
    case Intrinsic::amdgcn_rcp:
      return invert(X);
    case Intrinsic::amdgcn_rsq:
      return invert(unary(Intrinsic::sqrt));
    case Intrinsic::amdgcn_sqrt:
      return unary(Intrinsic::sqrt);
    case Intrinsic::amdgcn_exp2:
      return unary(Intrinsic::exp2);
    case Intrinsic::amdgcn_log:
      return unary(Intrinsic::log2);
    case Intrinsic::amdgcn_sin:
      return unary(Intrinsic::sin, B.CreateFMul(X, real(2 * numbers::pi)));
    case Intrinsic::amdgcn_cos:
      return unary(Intrinsic::cos, B.CreateFMul(X, real(2 * numbers::pi)));
    case Intrinsic::amdgcn_fdiv_fast:
      return B.CreateFDiv(X, Operands[1]);
    case Intrinsic::amdgcn_fract:
      return getFraction();
    case Intrinsic::amdgcn_fmed3:
      return max(min(X, Operands[1]), min(max(X, Operands[1]), Operands[2]));
    case Intrinsic::amdgcn_frexp_mant:
      return splitExponent(0);
    case Intrinsic::amdgcn_frexp_exp:
      return splitExponent(1);
    case Intrinsic::amdgcn_class:
      return testClass();
    case Intrinsic::amdgcn_trig_preop:
      return Ty->isDoubleTy()
                 ? callHost(B, getTrigonometricSegment, X, Operands[1])
                 : nullptr;
    case Intrinsic::amdgcn_mul_u24:
      return multiply24(/*IsSigned=*/false);
    case Intrinsic::amdgcn_mul_i24:
      return multiply24(/*IsSigned=*/true);
    case Intrinsic::amdgcn_ubfe:
      return extractBits(/*IsSigned=*/false);
    case Intrinsic::amdgcn_sbfe:
      return extractBits(/*IsSigned=*/true);
    default:
      return nullptr;
    }
  }

  IRBuilderBase &B;
  Type *Ty;
  ArrayRef<Value *> Operands;
  ArrayRef<StringRef> Words;
};

} // namespace

Value *omp::target::vgpu::lowerMath(IRBuilderBase &B, CallInst &Call) {
  SmallVector<StringRef> Words;
  Call.getCalledFunction()->getName().split(Words, '.');
  const SmallVector<Value *> Operands(Call.args());
  if (Words.size() < 3 || Call.getType()->isVoidTy() || Operands.empty())
    return nullptr;
  return MathLowering(B, ArrayRef<StringRef>(Words).drop_front(2),
                      Call.getType(), Operands)
      .lowerIntrinsic(Words[1], Call.getIntrinsicID());
}
