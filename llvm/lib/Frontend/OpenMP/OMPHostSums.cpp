//===- OMPHostSums.cpp - Reproducible sums on a host ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each thread has its own accumulators, on its stack if they are few. At the
// construct's end it writes their totals to one list, which starts with its
// length. The runtime adds up the lists of a team, or of a league, in a
// barrier, and the primary thread rounds the result into the originals.
//
//===----------------------------------------------------------------------===//

#include "OMPGPUSums.h"
#include "OMPSumTotal.h"
#include "llvm/Frontend/OpenMP/OMPAccumulators.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

static Value *getFirstTotal(IRBuilderBase &B, Value *List) {
  return B.CreateInBoundsPtrAdd(List, B.getInt64(sizeof(uint64_t)));
}

/// `void (ptr List, ptr Other)`, which adds one list to another.
static Function *getAddLists(Module &M) {
  return sums::getFold(
      M, "add_lists", [&](IRBuilderBase &B, Value *List, Value *Other) {
        Value *Length = B.CreateLoad(B.getInt64Ty(), List);
        callOnElements(B, sums::getAddTotals(M), Length,
                       {getFirstTotal(B, List), SumTotalBytes},
                       {getFirstTotal(B, Other), SumTotalBytes});
      });
}

namespace {

class HostLowering {
public:
  explicit HostLowering(BeginCall &Construct)
      : Construct(Construct), M(*Construct.getModule()), B(M.getContext()) {}

  void run() {
    const SmallVector<ItemCall *, 2> Calls = Construct.getItems();
    SmallVector<Value *> Copies;
    B.SetCurrentDebugLocation(Construct.getDebugLoc());
    // The operands of all items are known at the last one.
    emitBefore(B, *Calls.back(), [&] {
      for (const ItemCall *Call : Calls)
        Copies.push_back(begin(Call->describe()));
    });
    for (EndCall *End : Construct.getParts<EndCall>()) {
      if (!Sums.empty())
        emitBefore(B, *End, [&] { end(); });
      End->eraseFromParent();
    }
    for (auto [Call, Copy] : zip_equal(Calls, Copies)) {
      Call->replaceAllUsesWith(Copy);
      Call->eraseFromParent();
    }
    Construct.eraseFromParent();
  }

private:
  template <typename... Values>
  CallInst *callLibrary(StringRef Name, Type *Result, Values *...Arguments) {
    return B.CreateCall(
        M.getOrInsertFunction(Name, Result, Arguments->getType()...),
        {Arguments...});
  }

  /// Memory that is all zeros. The pages of a large block that no term reaches
  /// are never written.
  Value *allocate(Value *Bytes) {
    const Align Alignment(alignof(uint64_t));
    if (auto *Known = dyn_cast<ConstantInt>(Bytes);
        Known && Known->getZExtValue() <= MaxStackBytes) {
      Value *Memory =
          createTemporary(B, Known->getZExtValue(), Alignment, "omp.sum");
      B.CreateMemSet(Memory, B.getInt8(0), Bytes, Alignment);
      return Memory;
    }
    Type *SizeTy = B.getIntPtrTy(M.getDataLayout());
    // An empty block may be null.
    Value *Size = B.CreateTrunc(B.CreateOr(Bytes, 1), SizeTy);
    Value *Memory =
        callLibrary("calloc", B.getPtrTy(), Size, ConstantInt::get(SizeTy, 1));
    emitIf(B, B.CreateIsNull(Memory), "omp.sum.no.memory", [&] {
      callLibrary("perror", B.getVoidTy(),
                  B.CreateGlobalString("error: a thread's accumulators for a "
                                       "reproducible sum cannot be allocated"));
      callLibrary("abort", B.getVoidTy());
    });
    return Memory;
  }

  void release(Value *Memory) {
    if (isa<CallInst>(Memory))
      callLibrary("free", B.getVoidTy(), Memory);
  }

  /// \returns what the construct's code is to use for \p Sum.
  Value *begin(ListItem Sum) {
    assert(Sum.Description.Sum == SumForm::Own && "A host has no other items");
    if (addsToOuterSum(Sum.Description, Construct.getScope()))
      return Sum.Original;
    Sum.Private =
        allocate(B.CreateNUWMul(Sum.Length, B.getInt64(OwnAccumulatorBytes)));
    return Sums.emplace_back(Sum).Private;
  }

  /// Call \p Body on each sum, and its totals in \p List.
  void forEachSum(Value *List,
                  function_ref<void(const ListItem &, ElementArray)> Body) {
    Value *Next = getFirstTotal(B, List);
    for (const ListItem &Sum : Sums) {
      Body(Sum, {Next, SumTotalBytes});
      Next = advance(B, Next, Sum.Length, SumTotalBytes);
    }
  }

  void end() {
    Value *Length = B.getInt64(0);
    for (const ListItem &Sum : Sums)
      Length = B.CreateNUWAdd(Sum.Length, Length);
    Value *List = allocate(
        B.CreateNUWAdd(B.CreateNUWMul(Length, B.getInt64(SumTotalBytes)),
                       B.getInt64(sizeof(uint64_t))));
    B.CreateStore(Length, List);
    forEachSum(List, [&](const ListItem &Sum, ElementArray Totals) {
      callOnElements(B, sums::getTakeTotal(M), Sum.Length, Totals,
                     {Sum.Private, OwnAccumulatorBytes});
      release(Sum.Private);
    });

    auto UpdateOriginals = [&] {
      forEachSum(List, [&](const ListItem &Sum, ElementArray Totals) {
        const auto [LastStep, Size] = getLastStep(M, Sum);
        callOnElements(B, LastStep, Sum.Length, {Sum.Original, Size}, Totals);
      });
    };
    if (Construct.getScope() == Scope::Thread) {
      UpdateOriginals();
    } else {
      CallInst *IsPrimary = callLibrary("__kmpc_reduce_to_primary",
                                        B.getInt32Ty(), List, getAddLists(M));
      IsPrimary->setConvergent();
      emitIf(B, B.CreateIsNotNull(IsPrimary), "omp.sum.primary",
             UpdateOriginals);
    }
    release(List);
  }

  BeginCall &Construct;
  Module &M;
  IRBuilder<> B;
  /// The items that have accumulators of their own.
  SmallVector<ListItem, 2> Sums;
};

} // namespace

void gpu::lowerConstructForHost(BeginCall &Construct) {
  HostLowering(Construct).run();
}
