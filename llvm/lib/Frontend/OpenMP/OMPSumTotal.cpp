//===- OMPSumTotal.cpp - Arithmetic that ignores order --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OMPSumTotal.h"
#include "llvm/Frontend/OpenMP/OMPControlFlow.h"
#include "llvm/Frontend/OpenMP/OMPGPUPlan.h"
#include "llvm/IR/Module.h"
#include <cmath>

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::sums;

static constexpr unsigned FractionBits = 52;
static constexpr int ExponentBias = 1023;
static constexpr int NonFiniteExponent = 2047;

/// The exponent of the unit of bin 0. It is below that of every double, and
/// gives one window to all terms from 2^-20 to 2^20, so that sums of numbers
/// near one seldom move theirs.
static constexpr int LowestUnit = -1099;
/// Window 0 holds the terms below two to this power.
static constexpr int LowestLimit = LowestUnit + int{NumBins * BinBits} - 1;

static constexpr uint32_t InfinityFlags =
    PositiveInfinityFlag | NegativeInfinityFlag;

static Value *emitBiasedExponent(IRBuilderBase &B, Value *Term) {
  Value *High =
      B.CreateLShr(B.CreateBitCast(Term, B.getInt64Ty()), FractionBits);
  return B.CreateAnd(B.CreateTrunc(High, B.getInt32Ty()), NonFiniteExponent);
}

static Value *emitIsFinite(IRBuilderBase &B, Value *Term) {
  return B.CreateICmpNE(emitBiasedExponent(B, Term),
                        B.getInt32(NonFiniteExponent));
}

static Value *emitPowerOfTwo(IRBuilderBase &B, Value *BiasedExponent) {
  return B.CreateBitCast(
      B.CreateShl(B.CreateZExt(BiasedExponent, B.getInt64Ty()), FractionBits),
      B.getDoubleTy());
}

/// By how many binary places \p Window is above window 0.
static Value *emitHeight(IRBuilderBase &B, Value *Window) {
  return B.CreateMul(B.CreateAnd(Window, LowestBinMask), B.getInt32(BinBits));
}

Value *sums::emitWindowOf(IRBuilderBase &B, Value *Term) {
  // The biased exponent of the smallest term of window 1, less a bin's width.
  constexpr int Start = LowestLimit + ExponentBias - int{BinBits};
  Value *Lowest = B.CreateUDiv(
      B.CreateBinaryIntrinsic(Intrinsic::usub_sat, emitBiasedExponent(B, Term),
                              B.getInt32(Start)),
      B.getInt32(BinBits));
  Value *Flags = B.getInt32(InfinityFlags);
  for (const bool IsNegative : {false, true}) {
    Value *IsInfinity = B.CreateFCmpOEQ(
        Term, ConstantFP::getInfinity(B.getDoubleTy(), IsNegative));
    Flags = B.CreateSelect(
        IsInfinity,
        B.getInt32(IsNegative ? NegativeInfinityFlag : PositiveInfinityFlag),
        Flags);
  }
  // The exponent of an infinity is in the highest window, which holds any term.
  return B.CreateOr(
      Lowest, B.CreateSelect(emitIsFinite(B, Term), B.getInt32(0), Flags));
}

Value *sums::emitJoin(IRBuilderBase &B, Value *Window, Value *Other) {
  Value *Flags = B.CreateAnd(B.CreateOr(Window, Other), InfinityFlags);
  return B.CreateOr(B.CreateBinaryIntrinsic(Intrinsic::umax, Window, Other),
                    Flags);
}

Value *sums::emitFinitePart(IRBuilderBase &B, Value *Term) {
  return B.CreateSelect(emitIsFinite(B, Term), Term,
                        ConstantFP::getZero(B.getDoubleTy()));
}

Value *sums::emitScale(IRBuilderBase &B, Value *Window) {
  constexpr int HighestUnit = LowestUnit + int{(NumBins - 1) * BinBits};
  return emitPowerOfTwo(B, B.CreateSub(B.getInt32(ExponentBias - HighestUnit),
                                       emitHeight(B, Window)));
}

Value *sums::emitLimit(IRBuilderBase &B, Value *Window) {
  Value *Exponent = B.CreateAdd(emitHeight(B, Window),
                                B.getInt32(LowestLimit + ExponentBias));
  return emitPowerOfTwo(
      B, gpu::emitUMin(B, Exponent, B.getInt32(NonFiniteExponent - 1)));
}

/// Two to the \p Power, in units of the highest bin, times that of \p Bin.
static double getUnit(unsigned Bin, int Power = 0) {
  return std::ldexp(1.0,
                    Power - static_cast<int>((NumBins - 1 - Bin) * BinBits));
}

PerBin sums::emitNegatedSlices(IRBuilderBase &B, Value *Term, Value *Scale) {
  // The product is exact, or else too small for any bin. So a target may fuse
  // it with the addition or not.
  Value *Rest = nullptr;
  auto AddRest = [&](Value *Addend) -> Value * {
    return Rest ? B.CreateFAdd(Rest, Addend)
                : B.CreateIntrinsic(Intrinsic::fmuladd, B.getDoubleTy(),
                                    {Term, Scale, Addend});
  };
  PerBin Slices;
  for (unsigned Bin = NumBins; Bin--;) {
    // The last place of this number, and of its sum with the rest, is the unit.
    Value *Rounder =
        ConstantFP::get(B.getDoubleTy(), 1.5 * getUnit(Bin, FractionBits));
    Slices[Bin] = B.CreateFSub(Rounder, AddRest(Rounder));
    if (Bin)
      Rest = AddRest(Slices[Bin]);
  }
  return Slices;
}

Value *sums::emitUnits(IRBuilderBase &B, Value *Slices, unsigned Bin) {
  return B.CreateFPToSI(
      B.CreateFMul(Slices, ConstantFP::get(B.getDoubleTy(), 1 / getUnit(Bin))),
      B.getInt64Ty());
}

Total Total::ofTerm(IRBuilderBase &B, Value *Term) {
  Total Result = {emitWindowOf(B, Term), {}};
  Value *Finite = emitFinitePart(B, Term);
  const PerBin Slices =
      emitNegatedSlices(B, Finite, emitScale(B, Result.Window));
  for (unsigned Bin = 0; Bin != NumBins; ++Bin)
    Result.Bins[Bin] = B.CreateSExt(B.CreateNeg(emitUnits(B, Slices[Bin], Bin)),
                                    getBinType(B));
  return Result;
}

// In memory, the low 64 bits of each bin come first, then the high 32 bits of
// each, and then the window.
static constexpr uint64_t HighOffset = NumBins * sizeof(uint64_t);
static constexpr uint64_t WindowOffset =
    HighOffset + NumBins * sizeof(uint32_t);
static_assert(WindowOffset + sizeof(uint32_t) == gpu::SumTotalBytes);

static Value *getField(IRBuilderBase &B, Value *Address, uint64_t Offset) {
  return B.CreateInBoundsPtrAdd(Address, B.getInt64(Offset));
}

Total Total::load(IRBuilderBase &B, Value *Address) {
  Total Result = {
      B.CreateLoad(B.getInt32Ty(), getField(B, Address, WindowOffset)), {}};
  for (unsigned Bin = 0; Bin != NumBins; ++Bin) {
    Value *Low = B.CreateLoad(B.getInt64Ty(),
                              getField(B, Address, Bin * sizeof(uint64_t)));
    Value *High =
        B.CreateLoad(B.getInt32Ty(),
                     getField(B, Address, HighOffset + Bin * sizeof(uint32_t)));
    High = B.CreateShl(B.CreateZExt(High, getBinType(B)), 64);
    Result.Bins[Bin] = B.CreateOr(High, B.CreateZExt(Low, getBinType(B)));
  }
  return Result;
}

void Total::storeWindow(IRBuilderBase &B, Value *Window, Value *Address) {
  B.CreateStore(Window, getField(B, Address, WindowOffset));
}

void Total::store(IRBuilderBase &B, Value *Address) const {
  storeWindow(B, Window, Address);
  for (unsigned Bin = 0; Bin != NumBins; ++Bin) {
    Value *Low = B.CreateTrunc(Bins[Bin], B.getInt64Ty());
    B.CreateStore(Low, getField(B, Address, Bin * sizeof(uint64_t)));
    Value *High = B.CreateTrunc(B.CreateLShr(Bins[Bin], 64), B.getInt32Ty());
    B.CreateStore(High,
                  getField(B, Address, HighOffset + Bin * sizeof(uint32_t)));
  }
}

void Total::moveTo(IRBuilderBase &B, Value *Higher) {
  Value *Distance = B.CreateSub(Higher, Window);
  Window = Higher;
  for (unsigned Bin = 0; Bin != NumBins; ++Bin) {
    Value *Moved = Constant::getNullValue(getBinType(B));
    for (unsigned From = Bin; From != NumBins; ++From)
      Moved = B.CreateSelect(B.CreateICmpEQ(Distance, B.getInt32(From - Bin)),
                             Bins[From], Moved);
    Bins[Bin] = Moved;
  }
}

static PerBin addBins(IRBuilderBase &B, PerBin Bins, const PerBin &Others) {
  for (auto [Bin, Other] : zip_equal(Bins, Others))
    Bin = B.CreateAdd(Bin, Other);
  return Bins;
}

void Total::add(IRBuilderBase &B, Total Other) {
  // Most totals that meet have the same window.
  const PerBin Unmoved = addBins(B, Bins, Other.Bins);
  PerBin Moved;
  BasicBlock *Same = B.GetInsertBlock();
  BasicBlock *Different = nullptr;
  Value *Higher = emitJoin(B, Window, Other.Window);
  gpu::emitIf(B, B.CreateICmpNE(Window, Other.Window), "omp.sum.move", [&] {
    moveTo(B, Higher);
    Other.moveTo(B, Higher);
    Moved = addBins(B, Bins, Other.Bins);
    Different = B.GetInsertBlock();
  });
  for (unsigned Bin = 0; Bin != NumBins; ++Bin) {
    PHINode *Either = B.CreatePHI(getBinType(B), 2);
    Either->addIncoming(Unmoved[Bin], Same);
    Either->addIncoming(Moved[Bin], Different);
    Bins[Bin] = Either;
  }
}

namespace {
/// The magnitude of a total: 62 bits from its leading one, of which the last is
/// also set if any below it is, and the exponent of the first. Both are i64.
struct Magnitude {
  static constexpr unsigned Bits = 62;

  Value *Significand;
  Value *Exponent;
};
} // namespace

/// \p Wide has three words, and \p Unit is the exponent of its last bit. A
/// shift of all three by a variable would go through a GPU's stack.
static Magnitude normalize(IRBuilderBase &B, Value *Wide, Value *Unit) {
  std::array<Value *, 3> Words;
  for (auto [Index, Word] : enumerate(reverse(Words)))
    Word = B.CreateTrunc(B.CreateLShr(Wide, 64 * Index), B.getInt64Ty());
  Value *Exponent = B.CreateAdd(Unit, B.getInt64(64 * Words.size() - 1));
  for (size_t Round = 1; Round != Words.size(); ++Round) {
    Value *Shifts = B.CreateIsNull(Words[0]);
    for (size_t Index = 0; Index != Words.size(); ++Index)
      Words[Index] = B.CreateSelect(
          Shifts, Index + 1 == Words.size() ? B.getInt64(0) : Words[Index + 1],
          Words[Index]);
    Exponent =
        B.CreateSelect(Shifts, B.CreateSub(Exponent, B.getInt64(64)), Exponent);
  }
  Value *Zeros = B.CreateBinaryIntrinsic(Intrinsic::ctlz,
                                         B.CreateOr(Words[0], 1), B.getTrue());
  Value *Leading = B.CreateIntrinsic(Intrinsic::fshl, B.getInt64Ty(),
                                     {Words[0], Words[1], Zeros});
  Value *Below = B.CreateOr({B.CreateShl(Leading, Magnitude::Bits),
                             B.CreateShl(Words[1], Zeros), Words[2]});
  Value *IsInexact = B.CreateZExt(B.CreateIsNotNull(Below), B.getInt64Ty());
  return {B.CreateOr(B.CreateLShr(Leading, 64 - Magnitude::Bits), IsInexact),
          B.CreateSub(Exponent, Zeros)};
}

/// The bits of the number in \p Format that is nearest to \p Exact, as an i64.
static Value *roundToFormat(IRBuilderBase &B, Magnitude Exact,
                            const fltSemantics &Format) {
  const unsigned Precision = APFloat::semanticsPrecision(Format);
  Value *Height = B.CreateSub(
      Exact.Exponent, B.getInt64(APFloat::semanticsMinExponent(Format)));
  Value *Field =
      B.CreateBinaryIntrinsic(Intrinsic::smax, Height, B.getInt64(0));
  // A subnormal number has fewer bits, down to none.
  Value *Dropped =
      gpu::emitUMin(B,
                    B.CreateAdd(B.CreateSub(Field, Height),
                                B.getInt64(Magnitude::Bits - Precision)),
                    B.getInt64(Magnitude::Bits + 1));
  Value *IsOdd = B.CreateAnd(B.CreateLShr(Exact.Significand, Dropped), 1);
  Value *BelowHalf = B.CreateLShr(
      B.CreateNot(B.CreateShl(B.getInt64(UINT64_MAX), Dropped)), 1);
  Value *Rounded = B.CreateLShr(
      B.CreateAdd(B.CreateAdd(Exact.Significand, BelowHalf), IsOdd), Dropped);
  // The leading one, and a carry from rounding, add to the exponent's field.
  return gpu::emitUMin(
      B, B.CreateAdd(B.CreateShl(Field, Precision - 1), Rounded),
      B.getInt64(APFloat::getInf(Format).bitcastToAPInt().getZExtValue()));
}

Value *Total::round(IRBuilderBase &B, Type *Ty) const {
  Type *WideTy = B.getIntNTy(3 * 64);
  Value *Wide = Constant::getNullValue(WideTy);
  for (unsigned Bin = 0; Bin != NumBins; ++Bin)
    Wide = B.CreateAdd(
        B.CreateShl(B.CreateSExt(Bins[Bin], WideTy), uint64_t{Bin} * BinBits),
        Wide);
  Value *IsNegative = B.CreateIsNeg(Wide);
  Value *Unit = B.CreateAdd(B.CreateZExt(emitHeight(B, Window), B.getInt64Ty()),
                            B.getInt64(LowestUnit));
  const Magnitude Exact =
      normalize(B, B.CreateSelect(IsNegative, B.CreateNeg(Wide), Wide), Unit);

  const unsigned Width = Ty->getScalarSizeInBits();
  Value *Bits = roundToFormat(B, Exact, Ty->getFltSemantics());
  Bits = B.CreateSelect(B.CreateIsNull(Exact.Significand), B.getInt64(0), Bits);
  Bits = B.CreateOr(
      Bits, B.CreateShl(B.CreateZExt(IsNegative, B.getInt64Ty()), Width - 1));
  Value *Result = B.CreateBitCast(B.CreateTrunc(Bits, B.getIntNTy(Width)), Ty);

  Value *Flags = B.CreateAnd(Window, InfinityFlags);
  for (auto [Seen, Special] :
       {std::pair(PositiveInfinityFlag, ConstantFP::getInfinity(Ty)),
        std::pair(NegativeInfinityFlag, ConstantFP::getInfinity(Ty, true)),
        std::pair(InfinityFlags, ConstantFP::getQNaN(Ty))})
    Result = B.CreateSelect(B.CreateICmpEQ(Flags, B.getInt32(Seen)), Special,
                            Result);
  return Result;
}

void Total::finish(IRBuilderBase &B, Type *Ty, Value *Address) {
  add(B, ofTerm(B, B.CreateFPExt(B.CreateLoad(Ty, Address), B.getDoubleTy())));
  B.CreateStore(round(B, Ty), Address);
}

std::string sums::getFormatName(Type *Ty) {
  std::string Name;
  raw_string_ostream(Name) << *Ty;
  return Name;
}

Function *
sums::getHelper(Module &M, const Twine &Name, ArrayRef<Type *> Parameters,
                function_ref<void(IRBuilderBase &, Function &)> Body) {
  const std::string FullName = ("__omp_sum." + Name).str();
  if (Function *Known = M.getFunction(FullName))
    return Known;
  IRBuilder<> B(M.getContext());
  Function *F = Function::Create(
      FunctionType::get(B.getVoidTy(), Parameters, /*isVarArg=*/false),
      GlobalValue::InternalLinkage, FullName, M);
  // A call would force an accumulator out of its registers.
  F->addFnAttr(Attribute::AlwaysInline);
  F->setDoesNotThrow();
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "entry", F));
  Body(B, *F);
  B.CreateRetVoid();
  return F;
}

Function *
sums::getFold(Module &M, const Twine &Name,
              function_ref<void(IRBuilderBase &, Value *, Value *)> Body) {
  Type *Pointer = PointerType::getUnqual(M.getContext());
  return getHelper(M, Name, {Pointer, Pointer},
                   [&](IRBuilderBase &B, Function &F) {
                     Body(B, F.getArg(0), F.getArg(1));
                   });
}
