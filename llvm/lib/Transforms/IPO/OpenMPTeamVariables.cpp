//===- OpenMPTeamVariables.cpp - Place a team's variables -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// When all threads of a team run its serial code, a variable of that code has
// one of three places:
//
//  replicated  Each thread has a copy. The serial code writes the same value to
//              all, and regions only read it or reduce into it. Such a
//              reduction gives its result to every thread.
//  partial     The copy of a `teams` reduction that is only the original of
//              reductions with the same combiner. Each thread adds to its own
//              copy, and the threads meet once, at the kernel's end.
//  shared      Any other is in shared memory.
//
// A front end passes one variable's address in another, so a variable's uses
// only show once that other one is in registers. Hence the rounds in place().
//
//===----------------------------------------------------------------------===//

#include "OpenMPTeamVariables.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Frontend/OpenMP/OMPGPUReduction.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/FunctionComparator.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

/// A larger variable would not stay in registers.
static constexpr uint64_t MaxReplicatedBytes = 1 << 10;
/// This leaves half of the budget to the reductions.
static constexpr uint64_t MaxSharedBytes = SharedMemoryBudget / 2;

static uint64_t getSize(const AllocaInst &Variable) {
  return Variable.getAllocationSize(Variable.getDataLayout())
      .value_or(TypeSize::getFixed(UINT32_MAX));
}

/// A use that SROA does not understand.
static Instruction *keepInMemory(AllocaInst &Variable) {
  return new PtrToIntInst(&Variable, Type::getInt64Ty(Variable.getContext()),
                          "", Variable.getNextNode());
}

TeamVariables::TeamVariables(FlatKernel &Kernel, bool IsGeneric)
    : Kernel(Kernel), IsGeneric(IsGeneric) {
  if (IsGeneric)
    for (AllocaInst *Variable : Kernel.find<AllocaInst>())
      Undecided[Variable] = keepInMemory(*Variable);
}

/// Unless \p IsCertain, \p U may be another variable's address.
void TeamVariables::addUse(Use &U, bool IsCertain, Uses &Result) const {
  auto *I = cast<Instruction>(U.getUser());
  if (auto *Item = dyn_cast<ItemCall>(I);
      Item && IsCertain && &U == &Item->getOriginalUse() &&
      Kernel.isInRegion(*I) && !isOneThread(Item->getConstruct()->getScope())) {
    Result.Reductions.push_back(Item);
    return;
  }
  Result.HasOthers = true;
  auto *Transfer = dyn_cast<MemTransferInst>(I);
  if (isa<LoadInst, ICmpInst, LifetimeIntrinsic>(I) ||
      (Transfer && &U == &Transfer->getRawSourceUse()))
    return;
  const bool IsWrite =
      isa<MemIntrinsic>(I) ||
      (isa<StoreInst>(I) &&
       U.getOperandNo() == StoreInst::getPointerOperandIndex());
  Result.CanReplicate &= IsWrite && IsCertain && !Kernel.isInRegion(*I);
  if (auto *Call = dyn_cast<CallBase>(I))
    Result.Calls.insert(Call);
}

TeamVariables::Uses TeamVariables::findUses(Value &Variable) const {
  Uses Result;
  const Instruction *Keeper = Undecided.lookup(dyn_cast<AllocaInst>(&Variable));
  SmallSetVector<PointerIntPair<Value *, 1, bool>, 8> Addresses;
  Addresses.insert({&Variable, true});
  for (size_t Next = 0; Next != Addresses.size(); ++Next) {
    const auto [Address, IsCertain] = Addresses[Next];
    for (Use &U : Address->uses()) {
      if (isa<GetElementPtrInst, AddrSpaceCastInst, BitCastInst>(U.getUser()))
        Addresses.insert({U.getUser(), IsCertain});
      else if (isa<PHINode, SelectInst>(U.getUser()))
        Addresses.insert({U.getUser(), false});
      else if (U.getUser() != Keeper)
        addUse(U, IsCertain, Result);
    }
  }
  return Result;
}

bool TeamVariables::tryToReplicate(AllocaInst &Variable) {
  const Uses Found = findUses(Variable);
  if (!Found.CanReplicate || getSize(Variable) > MaxReplicatedBytes)
    return false;
  for (ItemCall *Item : Found.Reductions)
    Item->setOriginalIsReplicated();
  Undecided.lookup(&Variable)->eraseFromParent();
  Undecided.erase(&Variable);
  return true;
}

bool TeamVariables::inlineCallsWith(Value &Variable) {
  return count_if(findUses(Variable).Calls,
                  [&](CallBase *Call) { return Kernel.tryToInline(*Call); });
}

static bool combineAlike(const ItemCall &Outer, const ItemCall &Inner) {
  const ListItem A = Outer.describe();
  const ListItem B = Inner.describe();
  if (!A.Combiner || !B.Combiner)
    return B.Description.IsInnerSum;
  GlobalNumberState Globals;
  return A.Description.ElementSize == B.Description.ElementSize &&
         !FunctionComparator(A.Combiner, B.Combiner, &Globals).compare();
}

/// Have the code use a variable of the team in place of the copy \p Item. Only
/// thread 0 copies that back, so the other threads' copies stay the identity.
void TeamVariables::giveOwnVariable(ItemCall &Item) {
  const ItemDescription Description = Item.describe().Description;
  const uint64_t Size = Description.getSize().value_or(0);
  const Align Alignment = Description.Alignment;
  IRBuilder<> B(&*Kernel.F.getEntryBlock().begin());
  AllocaInst *Variable = B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Size));
  Variable->setAlignment(Alignment);
  Value *Address = B.CreateAddrSpaceCast(Variable, B.getPtrTy());
  Item.replaceAllUsesWith(Address);

  BeginCall &Construct = *Item.getConstruct();
  B.SetInsertPoint(Construct.getItems().back()->getNextNode());
  B.CreateMemCpy(Address, Alignment, &Item, Alignment, Size);
  for (EndCall *End : Construct.getParts<EndCall>()) {
    B.SetInsertPoint(End);
    B.CreateMemCpy(&Item, Alignment, Address, Alignment, Size);
  }
  Undecided[Variable] = keepInMemory(*Variable);
  tryToReplicate(*Variable);
}

void TeamVariables::placeItemsOfTeams() {
  // For each copy that may be partial, the reductions into it.
  MapVector<ItemCall *, SmallVector<ItemCall *, 2>> Candidates;
  SmallVector<ItemCall *> Items = Kernel.find<ItemCall>();
  erase_if(Items, [&](ItemCall *Item) { return Kernel.isInRegion(*Item); });
  for (ItemCall *Item : Items)
    if (const Uses Found = findUses(*Item);
        !Found.HasOthers && all_of(Found.Reductions, [&](ItemCall *Inner) {
          return combineAlike(*Item, *Inner);
        }))
      Candidates[Item] = Found.Reductions;

  // A construct has one scope for all of its items.
  auto IsCandidate = [&](ItemCall *Inner) {
    return any_of(Candidates, [&](const auto &Entry) {
      return is_contained(Entry.second, Inner);
    });
  };
  auto MeetsOthers = [&](const auto &Entry) {
    return any_of(Entry.second, [&](ItemCall *Inner) {
      return !all_of(Inner->getConstruct()->getItems(), IsCandidate);
    });
  };
  for (auto *It = find_if(Candidates, MeetsOthers); It != Candidates.end();
       It = find_if(Candidates, MeetsOthers))
    Candidates.erase(It);

  for (ItemCall *Item : Items) {
    Item->getConstruct()->setScope(Scope::Grid);
    if (Candidates.contains(Item))
      Partial.insert(Item);
    else if (IsGeneric)
      giveOwnVariable(*Item);
    for (ItemCall *Inner : Candidates.lookup(Item))
      Inner->getConstruct()->setScope(Scope::Thread);
  }
}

std::optional<Obstacle> TeamVariables::place() {
  for (bool Changed = true; Changed;) {
    Kernel.promoteVariables();
    Changed = false;
    for (AllocaInst *Variable : to_vector(make_first_range(Undecided)))
      Changed |= tryToReplicate(*Variable) || inlineCallsWith(*Variable);
  }
  placeItemsOfTeams();

  uint64_t Bytes = 0;
  for (const AllocaInst *Variable : make_first_range(Undecided))
    Bytes += getSize(*Variable);
  if (Bytes > MaxSharedBytes)
    return Obstacle{"a team's variables do not fit in shared memory", nullptr};
  return std::nullopt;
}

bool TeamVariables::isOwn(const Value *Pointer) const {
  const Value *Object = getUnderlyingObject(Pointer, /*MaxLookup=*/0);
  if (const auto *Item = dyn_cast<ItemCall>(Object))
    return Partial.contains(Item) ||
           !spansTeams(Item->getConstruct()->getScope());
  const auto *Variable = dyn_cast<AllocaInst>(Object);
  return Variable && !Undecided.contains(const_cast<AllocaInst *>(Variable));
}

void TeamVariables::createShared() {
  constexpr unsigned SharedAddressSpace = 3;
  for (auto [Variable, Keeper] : Undecided) {
    for (LifetimeIntrinsic *Marker : Kernel.find<LifetimeIntrinsic>())
      if (getUnderlyingObject(Marker->getArgOperand(1)) == Variable)
        Marker->eraseFromParent();
    Keeper->eraseFromParent();
    Type *Ty = ArrayType::get(Type::getInt8Ty(Variable->getContext()),
                              getSize(*Variable));
    auto *Shared = new GlobalVariable(
        *Kernel.F.getParent(), Ty, /*isConstant=*/false,
        GlobalValue::InternalLinkage, PoisonValue::get(Ty),
        SharedMemoryPrefix + Variable->getName(), /*InsertBefore=*/nullptr,
        GlobalValue::NotThreadLocal, SharedAddressSpace);
    Shared->setAlignment(Variable->getAlign());
    // Where the stack has a space of its own, each use is a cast from that.
    for (User *U : make_early_inc_range(Variable->users())) {
      if (auto *Cast = dyn_cast<AddrSpaceCastInst>(U)) {
        Cast->replaceAllUsesWith(
            ConstantExpr::getAddrSpaceCast(Shared, Cast->getType()));
        Cast->eraseFromParent();
      }
    }
    if (!Variable->use_empty())
      Variable->replaceAllUsesWith(
          ConstantExpr::getAddrSpaceCast(Shared, Variable->getType()));
    Variable->eraseFromParent();
  }
  Undecided.clear();
}
