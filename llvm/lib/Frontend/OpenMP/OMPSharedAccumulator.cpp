//===- OMPSharedAccumulator.cpp - Many threads' reproducible sum ----------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Threads add slices with plain atomic additions, and none waits for another.
//
// The window is a ring: bin B is in word B % 3, whose low bits hold the tag
// B / 3. The other bits are the bin's sum. A term first raises each word to at
// least the tag of its own bin there, which empties the word if that is higher.
// So the three words end with the window of the largest term.
//
// Another thread may raise a word just before a slice is added to it. The
// addition returns the word, so its thread sees that the slice went to a wrong
// bin, and subtracts it. If the word has been raised once more by then, the
// slice is gone already, and the subtraction is what must be undone. Tags only
// grow, so this ends.
//
// A sum that wraps around is counted in a second word, with the same tag. No
// access needs an ordering: nothing reads a sum before all threads have met.
//
//===----------------------------------------------------------------------===//

#include "OMPSumTotal.h"
#include "llvm/Frontend/OpenMP/OMPAccumulators.h"
#include "llvm/Frontend/OpenMP/OMPControlFlow.h"
#include "llvm/Frontend/OpenMP/OMPGPUPlan.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::sums;
using gpu::createNextBlock;
using gpu::emitIf;

static constexpr unsigned TagBits = 5;
static constexpr uint64_t TagMask = (1 << TagBits) - 1;

namespace {

class SharedAccumulator {
public:
  SharedAccumulator(IRBuilderBase &B, const Module &M, Value *Address)
      : B(B), Address(Address),
        Device(B.getContext().getOrInsertSyncScopeID(
            Triple(M.getTargetTriple()).isAMDGCN() ? "agent" : "")) {}

  void addTerm(Value *Term) {
    const Total Own = Total::ofTerm(B, Term);
    Value *Window = B.CreateZExt(Own.Window, B.getInt64Ty());
    Value *Flags = B.CreateAnd(Window, ~uint64_t{LowestBinMask});
    emitIf(B, B.CreateIsNotNull(Flags), "omp.sum.infinite", [&] {
      update(AtomicRMWInst::Or, getWord(Infinities, B.getInt64(0)), Flags);
    });
    Value *Lowest = B.CreateAnd(Window, LowestBinMask);
    for (unsigned Bin = 0; Bin != NumBins; ++Bin) {
      const Place Where = locate(B.CreateAdd(Lowest, B.getInt64(Bin)));
      Value *Amount =
          B.CreateShl(B.CreateTrunc(Own.Bins[Bin], B.getInt64Ty()), TagBits);
      Value *IsInWindow =
          raiseAndAdd(getWord(Sums, Where.Index), Where.Tag, B.getInt64(0));
      emitIf(B, B.CreateAnd(IsInWindow, B.CreateIsNotNull(Amount)),
             "omp.sum.slice", [&] { addSlice(Where, Amount); });
    }
  }

  Total getTotal() {
    Value *Lowest = B.getInt64(LowestBinMask);
    for (unsigned Index = 0; Index != NumBins; ++Index) {
      Value *Tag = B.CreateAnd(load(Sums, B.getInt64(Index)), TagMask);
      Lowest = gpu::emitUMin(B, Lowest,
                             B.CreateAdd(B.CreateMul(Tag, B.getInt64(NumBins)),
                                         B.getInt64(Index)));
    }
    Total Result = {
        B.CreateTrunc(B.CreateOr(load(Infinities, B.getInt64(0)), Lowest),
                      B.getInt32Ty()),
        {}};
    auto Widen = [&](Value *Word) {
      return B.CreateSExt(B.CreateAShr(Word, TagBits), Total::getBinType(B));
    };
    for (unsigned Bin = 0; Bin != NumBins; ++Bin) {
      const Place Where = locate(B.CreateAdd(Lowest, B.getInt64(Bin)));
      Value *Count = load(Wraps, Where.Index);
      Count =
          B.CreateSelect(B.CreateICmpEQ(B.CreateAnd(Count, TagMask), Where.Tag),
                         Count, B.getInt64(0));
      Value *High = B.CreateShl(Widen(Count), 64 - TagBits);
      Result.Bins[Bin] = B.CreateAdd(High, Widen(load(Sums, Where.Index)));
    }
    return Result;
  }

private:
  /// Where the words of each kind start.
  enum Field : unsigned { Sums = 0, Wraps = NumBins, Infinities = 2 * NumBins };
  static_assert((Infinities + 1) * sizeof(uint64_t) ==
                gpu::SharedAccumulatorBytes);

  struct Place {
    Value *Index;
    Value *Tag;
  };

  /// A GPU divides 32 bits by a constant in fewer instructions than 64.
  Place locate(Value *Bin) {
    Value *Tag = B.CreateZExt(
        B.CreateUDiv(B.CreateTrunc(Bin, B.getInt32Ty()), B.getInt32(NumBins)),
        B.getInt64Ty());
    return {B.CreateSub(Bin, B.CreateMul(Tag, B.getInt64(NumBins))), Tag};
  }

  Value *getWord(Field Kind, Value *Index) {
    return B.CreateInBoundsGEP(B.getInt64Ty(), Address,
                               B.CreateAdd(Index, B.getInt64(Kind)));
  }

  Value *load(Field Kind, Value *Index) {
    return B.CreateLoad(B.getInt64Ty(), getWord(Kind, Index));
  }

  Value *update(AtomicRMWInst::BinOp Operation, Value *Word, Value *Operand) {
    return B.CreateAtomicRMW(Operation, Word, Operand, MaybeAlign(),
                             AtomicOrdering::Monotonic, Device);
  }

  /// Raise \p Word to \p Tag, and add \p Amount to it, as one step.
  /// \returns an i1 that is false if its tag is higher, and it has not changed.
  Value *raiseAndAdd(Value *Word, Value *Tag, Value *Amount) {
    BasicBlock *Done = createNextBlock(B, "omp.sum.raised");
    BasicBlock *Replace = createNextBlock(B, "omp.sum.replace");
    BasicBlock *Look = createNextBlock(B, "omp.sum.raise");
    B.CreateBr(Look);

    B.SetInsertPoint(Look);
    LoadInst *Old = B.CreateLoad(B.getInt64Ty(), Word);
    Old->setAtomic(AtomicOrdering::Monotonic, Device);
    Value *OldTag = B.CreateAnd(Old, TagMask);
    Value *Takes = B.CreateICmpULE(OldTag, Tag);
    Value *New = B.CreateAdd(
        B.CreateSelect(B.CreateICmpEQ(OldTag, Tag), Old, Tag), Amount);
    B.CreateCondBr(B.CreateAnd(Takes, B.CreateICmpNE(New, Old)), Replace, Done);

    B.SetInsertPoint(Replace);
    Value *Attempt = B.CreateAtomicCmpXchg(Word, Old, New, MaybeAlign(),
                                           AtomicOrdering::Monotonic,
                                           AtomicOrdering::Monotonic, Device);
    B.CreateCondBr(B.CreateExtractValue(Attempt, 1), Done, Look);
    B.SetInsertPoint(Done);
    return Takes;
  }

  void addSlice(Place Where, Value *Slice) {
    BasicBlock *Entry = B.GetInsertBlock();
    BasicBlock *Done = createNextBlock(B, "omp.sum.added");
    BasicBlock *Add = createNextBlock(B, "omp.sum.add");
    B.CreateBr(Add);

    B.SetInsertPoint(Add);
    PHINode *Expected = B.CreatePHI(B.getInt64Ty(), 2);
    PHINode *Amount = B.CreatePHI(B.getInt64Ty(), 2);
    Value *Old = update(AtomicRMWInst::Add, getWord(Sums, Where.Index), Amount);
    Value *Found = B.CreateAnd(Old, TagMask);
    Value *HasWrapped = B.CreateExtractValue(
        B.CreateBinaryIntrinsic(Intrinsic::sadd_with_overflow, Old, Amount), 1);
    emitIf(B, HasWrapped, "omp.sum.wrap", [&] {
      Value *Sign = B.CreateOr(B.CreateAShr(Amount, 63), 1);
      raiseAndAdd(getWord(Wraps, Where.Index), Found,
                  B.CreateShl(Sign, TagBits));
    });
    Expected->addIncoming(Where.Tag, Entry);
    Expected->addIncoming(Found, B.GetInsertBlock());
    Amount->addIncoming(Slice, Entry);
    Amount->addIncoming(B.CreateNeg(Amount), B.GetInsertBlock());
    B.CreateCondBr(B.CreateICmpEQ(Found, Expected), Done, Add);
    B.SetInsertPoint(Done);
  }

  IRBuilderBase &B;
  Value *Address;
  SyncScope::ID Device;
};

} // namespace

Function *sums::getAddTermToShared(Module &M) {
  LLVMContext &C = M.getContext();
  return getHelper(M, "add_term_to_shared",
                   {PointerType::getUnqual(C), Type::getDoubleTy(C)},
                   [&](IRBuilderBase &B, Function &F) {
                     SharedAccumulator(B, M, F.getArg(0)).addTerm(F.getArg(1));
                   });
}

Function *sums::getFinishShared(Module &M, Type *Ty) {
  return getFold(M, "finish_shared." + getFormatName(Ty),
                 [&](IRBuilderBase &B, Value *Out, Value *In) {
                   SharedAccumulator(B, M, In).getTotal().finish(B, Ty, Out);
                 });
}
