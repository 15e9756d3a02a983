//===- OMPGPULowering.cpp - Emit the plan of a construct ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Replaces the calls of OMPGPUConstruct.h. Each strategy has its own emitter;
// this file hands them their items, and makes each thread's own copies.
//
//===----------------------------------------------------------------------===//

#include "OMPGPUCopies.h"
#include "OMPGPUMemory.h"
#include "OMPGPUSums.h"
#include "llvm/Frontend/OpenMP/OMPGPUBins.h"
#include "llvm/Frontend/OpenMP/OMPGPUConstruct.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/Frontend/OpenMP/OMPIRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

SharedMemory::SharedMemory(Module &M, const ReductionsPlan &Plan,
                           bool IsForAnyKernel) {
  auto Create = [&](uint64_t Bytes, Align Alignment, StringRef Name,
                    uint64_t Variant) -> Constant * {
    if (!Bytes)
      return nullptr;
    if (!IsForAnyKernel)
      return createShared(M, Bytes, Alignment, Name);
    Constant *Memory = createShared(
        M, Bytes, Alignment, Name + "_" + Twine(Variant) + "_" + Twine(Bytes));
    auto *Variable = cast<GlobalVariable>(Memory->stripPointerCasts());
    Variable->setLinkage(GlobalValue::WeakODRLinkage);
    Variable->setVisibility(GlobalValue::HiddenVisibility);
    return Memory;
  };
  Exchange = Create(Plan.ExchangeBytes, Plan.ExchangeAlignment, "warps",
                    Plan.ExchangeAlignment.value());
  for (const auto [Who, Bytes] : enumerate(Plan.BinBytes))
    Bins.push_back(Create(Bytes, Align(16), "bins", Who));
}

namespace {

class Lowering {
public:
  Lowering(BeginCall &Construct, ArrayRef<ItemPlan> Plans,
           const SharedMemory &Memory)
      : Construct(Construct), Memory(Memory), Who(Construct.getScope()),
        B(Construct.getContext()), Calls(Construct.getItems()) {
    assert(Calls.size() == Plans.size() && "Expected a plan for each item");
    for (const ItemCall *Call : Calls)
      Items.push_back(Call->describe());
    for (auto [Item, Plan] : zip_equal(Items, Plans)) {
      if (addsToOuterSum(Item.Description, Who))
        Item.Private = Item.Original;
      else if (hasOwnCopy(Plan.Kind))
        Owned.push_back({&Item, &Plan});
      else if (Plan.Kind == Strategy::Bins)
        Binned.push_back({&Item, Plan.SharedOffset, Plan.SharedRoom});
      else if (Plan.Kind == Strategy::Copies)
        Copied.push_back(&Item);
      else
        SharedSums.push_back(&Item);
    }
  }

  void run() {
    // The operands of all items are known at the last one.
    B.SetCurrentDebugLocation(Construct.getDebugLoc());
    emitBefore(B, *Calls.back(), [&] { begin(); });
    for (EndCall *End : Construct.getParts<EndCall>()) {
      emitBefore(B, *End, [&] { end(); });
      End->eraseFromParent();
    }
    for (auto [Call, Item] : zip_equal(Calls, Items))
      replace(Call, Item.Private);
    for (NumThreadsCall *Call : Construct.getParts<NumThreadsCall>())
      replaceCount(Call, Copies ? Copies->getNumCopies() : nullptr,
                   Primitive::BlockSize);
    for (NumTeamsCall *Call : Construct.getParts<NumTeamsCall>())
      replaceCount(Call, Copies ? Copies->getNumTeams() : nullptr,
                   Primitive::NumTeams);
    for (TakesPartCall *Call : Construct.getParts<TakesPartCall>()) {
      BasicBlock *Block = Call->getParent();
      replace(Call, Copies ? Copies->takesPart() : B.getTrue());
      ConstantFoldTerminator(Block);
    }
    assert(Construct.use_empty() && "A part of the construct is left");
    Construct.eraseFromParent();
  }

private:
  static void replace(CallInst *Call, Value *With) {
    Call->replaceAllUsesWith(With);
    Call->eraseFromParent();
  }

  void replaceCount(CallInst *Call, Value *Count, Primitive Otherwise) {
    B.SetInsertPoint(Call);
    replace(Call, Count ? B.CreateTrunc(Count, B.getInt32Ty())
                        : emitPrimitive(B, Otherwise));
  }

  Value *callRuntime(RuntimeFunction Function, ArrayRef<Value *> Arguments) {
    OpenMPIRBuilder OMPBuilder(getModule(B));
    OMPBuilder.initialize();
    return B.CreateCall(OMPBuilder.getOrCreateRuntimeFunctionPtr(Function),
                        Arguments);
  }

  static uint64_t getSize(const ListItem &Item) {
    return std::max<uint64_t>(Item.Description.getSize().value_or(0), 1);
  }

  /// As a size_t.
  Value *emitSize(const ListItem &Item) {
    return ConstantInt::get(B.getIntPtrTy(getModule(B).getDataLayout()),
                            getSize(Item));
  }

  /// Call \p Callee on each element of the thread's own copy of \p Item.
  void forOwnElements(const ListItem &Item, Function *Callee,
                      ArrayRef<Value *> Arrays) {
    emitRepeat(B, Item.Length, "omp.red.element", [&](Value *Index) {
      SmallVector<Value *, 2> Elements;
      for (Value *Array : Arrays)
        Elements.push_back(
            advance(B, Array, Index, Item.Description.ElementSize));
      call(B, Callee, Elements);
    });
  }

  void beginOwn(ListItem &Item, const ItemPlan &Plan) {
    const Align Alignment = Item.Description.Alignment;
    if (Plan.IsTeamVariable) {
      Item.Private = callRuntime(OMPRTL___kmpc_alloc_shared, emitSize(Item));
      Item.Private->setName(Item.Name);
      cast<CallInst>(Item.Private)
          ->addRetAttr(Attribute::getWithAlignment(B.getContext(), Alignment));
    } else {
      Item.Private = createTemporary(B, getSize(Item), Alignment, Item.Name);
      B.CreateLifetimeStart(Item.Private->stripPointerCasts());
    }
    if (Plan.Kind == Strategy::Accumulators)
      B.CreateMemSet(Item.Private, B.getInt8(0), getSize(Item), Alignment);
    else
      forOwnElements(Item, Item.Initializer, {Item.Private, Item.Original});
  }

  void endOwn(const ListItem &Item, const ItemPlan &Plan) {
    if (Item.Destructor)
      forOwnElements(Item, Item.Destructor, Item.Private);
    if (Plan.IsTeamVariable)
      callRuntime(OMPRTL___kmpc_free_shared, {Item.Private, emitSize(Item)});
    else
      B.CreateLifetimeEnd(Item.Private->stripPointerCasts());
  }

  void foldOwn() {
    SmallVector<ReductionItem> Own;
    for (auto [Item, Plan] : Owned) {
      if (Plan->Kind == Strategy::Accumulators)
        Own.append(emitTotals(B, *Item));
      else if (Item->Description.getSize() != 0U)
        Own.push_back({Item->Description, Item->Original, Item->Private,
                       Item->Combiner, Item->OriginalIsReplicated});
    }
    const uint64_t SlotSize =
        Own.empty() ? 0 : emitReduction(B, Own, Who, Memory.Exchange);
    // The host runtime knows a reduction's kernel by its slots, and sizes its
    // grid to suit, so even a kernel that needs none gets them.
    if (spansTeams(Who))
      reserveSlots(*Construct.getFunction(), std::max<uint64_t>(SlotSize, 1));
  }

  void begin() {
    for (auto [Item, Plan] : Owned)
      beginOwn(*Item, *Plan);
    if (!SharedSums.empty())
      Sums.emplace(B, SharedSums, Who).begin();
    beginBins(B, Binned, Who, Memory.Bins[static_cast<size_t>(Who)]);
    // This comes last, as only the threads with copies go on from it.
    if (!Copied.empty())
      Copies.emplace(B, Copied, Who)
          .begin(/*TeamsMayIdle=*/!Construct.getParts<NumTeamsCall>().empty());
  }

  void end() {
    const bool Folds = Construct.getPurpose() == Purpose::Reduction;
    if (Copies)
      Copies->end(Folds);
    endBins(B, Binned, Who);
    if (Sums)
      Sums->end();
    if (Folds)
      foldOwn();
    for (auto [Item, Plan] : reverse(Owned))
      endOwn(*Item, *Plan);
  }

  BeginCall &Construct;
  const SharedMemory &Memory;
  Scope Who;
  IRBuilder<> B;
  SmallVector<ItemCall *, 2> Calls;
  SmallVector<ListItem, 2> Items;
  SmallVector<std::pair<ListItem *, const ItemPlan *>> Owned;
  SmallVector<BinnedItem> Binned;
  SmallVector<ListItem *> Copied;
  SmallVector<ListItem *> SharedSums;
  std::optional<CopiesEmitter> Copies;
  std::optional<SharedSumsEmitter> Sums;
};

} // namespace

void gpu::lowerConstruct(BeginCall &Construct, ArrayRef<ItemPlan> Plans,
                         const SharedMemory &Memory) {
  Lowering(Construct, Plans, Memory).run();
}
