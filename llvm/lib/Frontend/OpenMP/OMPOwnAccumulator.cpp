//===- OMPOwnAccumulator.cpp - One thread's reproducible sum --------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An own accumulator is a total, and a double for each of its bins that takes
// the slices of recent terms. A term costs one comparison and twelve additions,
// whatever its value, unless it is the first that the window does not hold.
//
// The doubles stay exact for 2^14 terms, and must be emptied into the total
// before that. Counting the terms would take three more instructions. So the
// limit that they are compared with starts just below that of the window, and
// the gap grows by a fixed share with each term. It stays tiny for thousands of
// terms, and then no term is below the limit.
//
//===----------------------------------------------------------------------===//

#include "OMPSumTotal.h"
#include "llvm/Frontend/OpenMP/OMPAccumulators.h"
#include "llvm/Frontend/OpenMP/OMPControlFlow.h"
#include "llvm/Frontend/OpenMP/OMPGPUPlan.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::sums;

/// The first gap is this share of the window's limit, and each term adds that
/// share to the gap. So it has the whole limit after some 7,100 terms.
static constexpr double FirstGap = 0x1p-40;
static constexpr double GapGrowth = 0x1p-8;
static constexpr uint32_t TermsBetweenRenewals = 7100;

namespace {

class OwnAccumulator {
public:
  OwnAccumulator(IRBuilderBase &B, Value *Address) : B(B), Address(Address) {}

  void addTerm(Value *Term) {
    Value *Fits = B.CreateFCmpOLT(B.CreateUnaryIntrinsic(Intrinsic::fabs, Term),
                                  load(Limit));
    BasicBlock *Test = B.GetInsertBlock();
    BasicBlock *Add = gpu::createNextBlock(B, "omp.sum.add");
    BasicBlock *Renew = gpu::createNextBlock(B, "omp.sum.renew");
    B.CreateCondBr(
        Fits, Add, Renew,
        MDBuilder(B.getContext()).createBranchWeights(TermsBetweenRenewals, 1));
    B.SetInsertPoint(Renew);
    renew(Term);
    Value *Finite = emitFinitePart(B, Term);
    BasicBlock *Renewed = B.CreateBr(Add)->getParent();

    B.SetInsertPoint(Add);
    PHINode *Added = B.CreatePHI(B.getDoubleTy(), 2);
    Added->addIncoming(Term, Test);
    Added->addIncoming(Finite, Renewed);
    const PerBin Slices = emitNegatedSlices(B, Added, load(Scale));
    for (unsigned Bin = 0; Bin != NumBins; ++Bin)
      store(Recent + Bin, B.CreateFSub(load(Recent + Bin), Slices[Bin]));
    Value *Operands[] = {load(Limit), getNumber(1 + GapGrowth), load(Step)};
    store(Limit,
          B.CreateIntrinsic(Intrinsic::fmuladd, B.getDoubleTy(), Operands));
  }

  void addTotal(const Total &Other) {
    Total Sum = getTotal();
    Sum.add(B, Other);
    setTotal(Sum);
    // The next term renews the scale, for the window that there is now.
    store(Limit, getNumber(0));
    store(Step, getNumber(-1));
  }

  Total getTotal() const {
    Total Sum = Total::load(B, Address);
    for (unsigned Bin = 0; Bin != NumBins; ++Bin)
      Sum.Bins[Bin] = B.CreateAdd(
          Sum.Bins[Bin], B.CreateSExt(emitUnits(B, load(Recent + Bin), Bin),
                                      Total::getBinType(B)));
    return Sum;
  }

private:
  /// The doubles after the total. Step is the window's limit times -GapGrowth,
  /// and only zero while the accumulator is empty.
  enum Field : unsigned { Scale, Limit, Step, Recent };
  static_assert(gpu::SumTotalBytes + (Recent + NumBins) * sizeof(double) ==
                gpu::OwnAccumulatorBytes);

  Value *getField(unsigned Index) const {
    return B.CreateInBoundsPtrAdd(
        Address, B.getInt64(gpu::SumTotalBytes + Index * sizeof(double)));
  }

  Value *load(unsigned Index) const {
    return B.CreateLoad(B.getDoubleTy(), getField(Index));
  }

  void store(unsigned Index, Value *Number) {
    B.CreateStore(Number, getField(Index));
  }

  Value *getNumber(double Number) const {
    return ConstantFP::get(B.getDoubleTy(), Number);
  }

  void setTotal(const Total &Sum) {
    Sum.store(B, Address);
    for (unsigned Bin = 0; Bin != NumBins; ++Bin)
      store(Recent + Bin, getNumber(0));
  }

  /// Make room for \p Term, and for as many after it as can be.
  void renew(Value *Term) {
    Value *Window =
        emitJoin(B, Total::load(B, Address).Window, emitWindowOf(B, Term));
    // On a GPU, a thread may get only a few terms after its first.
    gpu::emitIf(B, B.CreateFCmpONE(load(Step), getNumber(0)), "omp.sum.empty",
                [&] {
                  Total Sum = getTotal();
                  Sum.moveTo(B, Window);
                  setTotal(Sum);
                });
    Total::storeWindow(B, Window, Address);
    store(Scale, emitScale(B, Window));
    Value *Whole = emitLimit(B, Window);
    store(Limit, B.CreateFMul(Whole, getNumber(1 - FirstGap)));
    store(Step, B.CreateFMul(Whole, getNumber(-GapGrowth)));
  }

  IRBuilderBase &B;
  Value *Address;
};

} // namespace

Function *sums::getAddTerm(Module &M) {
  LLVMContext &C = M.getContext();
  return getHelper(M, "add_term",
                   {PointerType::getUnqual(C), Type::getDoubleTy(C)},
                   [](IRBuilderBase &B, Function &F) {
                     OwnAccumulator(B, F.getArg(0)).addTerm(F.getArg(1));
                   });
}

Function *sums::getTakeTotal(Module &M) {
  return getFold(M, "take_total", [](IRBuilderBase &B, Value *Out, Value *In) {
    OwnAccumulator(B, In).getTotal().store(B, Out);
  });
}

Function *sums::getAddTotals(Module &M) {
  return getFold(M, "add_totals", [](IRBuilderBase &B, Value *Out, Value *In) {
    Total Sum = Total::load(B, Out);
    Sum.add(B, Total::load(B, In));
    Sum.store(B, Out);
  });
}

Function *sums::getAddTotalToOwn(Module &M) {
  return getFold(M, "add_total", [](IRBuilderBase &B, Value *Out, Value *In) {
    OwnAccumulator(B, Out).addTotal(Total::load(B, In));
  });
}

Function *sums::getFinish(Module &M, Type *Ty) {
  return getFold(M, "finish." + getFormatName(Ty),
                 [&](IRBuilderBase &B, Value *Out, Value *In) {
                   Total::load(B, In).finish(B, Ty, Out);
                 });
}
