//===- OMPGPUBins.cpp - Arrays that threads share -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Frontend/OpenMP/OMPGPUBins.h"
#include "OMPGPUMemory.h"
#include "OMPGPUTeam.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

static AtomicRMWInst::BinOp getAtomic(const ItemDescription &Item) {
  auto Pick = [&](auto Floating, auto Signed, auto Unsigned) {
    if (Item.Element == NumberKind::Floating)
      return Floating;
    return Item.Element == NumberKind::Signed ? Signed : Unsigned;
  };
  switch (Item.Combiner) {
  case gpu::OperatorKind::Add:
    return Pick(AtomicRMWInst::FAdd, AtomicRMWInst::Add, AtomicRMWInst::Add);
  case gpu::OperatorKind::Min:
    return Pick(AtomicRMWInst::FMin, AtomicRMWInst::Min, AtomicRMWInst::UMin);
  case gpu::OperatorKind::Max:
    return Pick(AtomicRMWInst::FMax, AtomicRMWInst::Max, AtomicRMWInst::UMax);
  case gpu::OperatorKind::And:
    return AtomicRMWInst::And;
  case gpu::OperatorKind::Or:
    return AtomicRMWInst::Or;
  case gpu::OperatorKind::Xor:
    return AtomicRMWInst::Xor;
  case gpu::OperatorKind::Other:
    break;
  }
  llvm_unreachable("bins for an operator without an atomic");
}

Constant *gpu::getIdentity(const ListItem &Item) {
  Type *Ty = Item.NumberType;
  const unsigned Bits = Ty->getScalarSizeInBits();
  switch (const AtomicRMWInst::BinOp Atomic = getAtomic(Item.Description)) {
  case AtomicRMWInst::And:
    if (Item.Description.Element == NumberKind::Boolean)
      return ConstantInt::get(Ty, 1);
    [[fallthrough]];
  case AtomicRMWInst::UMin:
    return Constant::getAllOnesValue(Ty);
  case AtomicRMWInst::Min:
    return ConstantInt::get(Ty, APInt::getSignedMaxValue(Bits));
  case AtomicRMWInst::Max:
    return ConstantInt::get(Ty, APInt::getSignedMinValue(Bits));
  case AtomicRMWInst::FAdd:
    return ConstantFP::getNegativeZero(Ty);
  case AtomicRMWInst::FMin:
  case AtomicRMWInst::FMax:
    return ConstantFP::getInfinity(Ty, Atomic == AtomicRMWInst::FMax);
  default:
    return Constant::getNullValue(Ty);
  }
}

void gpu::emitBinUpdate(IRBuilderBase &B, const ItemDescription &Item,
                        Scope Who, Value *Bin, Value *Operand) {
  assert(Operand->getType()->getScalarSizeInBits() == 8 * Item.ElementSize &&
         "Not an element");
  LLVMContext &C = B.getContext();
  const AtomicRMWInst::BinOp Atomic = getAtomic(Item);
  const bool IsAMD = Triple(getModule(B).getTargetTriple()).isAMDGCN();
  Bin = B.CreateAddrSpaceCast(Bin, B.getPtrTy());
  // The original may be in host memory. AMDGPU gets there with an addition or a
  // cmpxchg loop, and makes such a loop of the other integer operations only at
  // system scope.
  const bool StaysOnDevice = IsAMD && (Atomic == AtomicRMWInst::Add ||
                                       AtomicRMWInst::isFPOperation(Atomic));
  auto UpdateAtomically = [&] {
    B.CreateAtomicRMW(Atomic, Bin, Operand, MaybeAlign(),
                      AtomicOrdering::Monotonic,
                      C.getOrInsertSyncScopeID(StaysOnDevice ? "agent" : ""))
        ->setMetadata(BinUpdateName, MDNode::get(C, {}));
  };
  if (Who == Scope::Grid || Who == Scope::MainThreads)
    return UpdateAtomically();

  // Within a team the original may be on a stack, where atomics do not work.
  Value *IsOnStack =
      B.CreateIntrinsic(IsAMD ? Intrinsic::ID(Intrinsic::amdgcn_is_private)
                              : Intrinsic::ID(Intrinsic::nvvm_isspacep_local),
                        {}, Bin);
  emitIf(B, IsOnStack, "omp.red.own", [&] {
    Value *Old = B.CreateLoad(Operand->getType(), Bin);
    B.CreateStore(buildAtomicRMWValue(Atomic, B, Old, Operand), Bin);
  });
  emitIf(B, B.CreateNot(IsOnStack), "omp.red.atomic", UpdateAtomically);
}

static bool usesSharedMemory(ArrayRef<BinnedItem> Items) {
  return any_of(Items, [](const BinnedItem &Bins) { return Bins.SharedRoom; });
}

/// Whether the team has \p Bins in shared memory, as an i1.
static Value *isShared(const Team &T, const BinnedItem &Bins) {
  IRBuilderBase &B = T.B;
  Value *Fits = B.CreateICmpULE(
      Bins.Item->Length,
      B.getInt64(Bins.SharedRoom / Bins.Item->Description.ElementSize));
  // Each thread of a team may be alone in a nested region at once.
  return T.isBlock() ? Fits : B.CreateAnd(Fits, B.CreateNot(T.IsAlone));
}

/// Call \p Body on each bin that the team has in shared memory, and its index.
static void
forEachSharedBin(const Team &T, ArrayRef<BinnedItem> Items,
                 function_ref<void(const ListItem &, Value *, Value *)> Body) {
  IRBuilderBase &B = T.B;
  for (const BinnedItem &Bins : Items) {
    if (!Bins.SharedRoom)
      continue;
    const ListItem &Item = *Bins.Item;
    T.forEach(
        B.CreateSelect(isShared(T, Bins), Item.Length, B.getInt64(0)),
        [&](Value *Index) {
          Body(Item,
               advance(B, Item.Private, Index, Item.Description.ElementSize),
               Index);
        });
  }
}

void gpu::beginBins(IRBuilderBase &B, ArrayRef<BinnedItem> Items, Scope Who,
                    Value *Shared) {
  for (const BinnedItem &Bins : Items)
    Bins.Item->Private = Bins.Item->Original;
  if (!usesSharedMemory(Items))
    return;

  assert(Shared && !isOneThread(Who) && "The plan has no memory for these");
  const Team T(B, Who);
  for (const BinnedItem &Bins : Items) {
    if (!Bins.SharedRoom)
      continue;
    Value *Place = advance(B, Shared, B.getInt64(Bins.SharedOffset), 1);
    Value *Fits = isShared(T, Bins);
    Bins.Item->Private = Fits == B.getTrue()
                             ? Place
                             : B.CreateSelect(Fits, Place, Bins.Item->Original);
  }
  forEachSharedBin(T, Items, [&](const ListItem &Item, Value *Bin, Value *) {
    B.CreateStore(getIdentity(Item), Bin);
  });
  T.wait();
}

void gpu::endBins(IRBuilderBase &B, ArrayRef<BinnedItem> Items, Scope Who) {
  if (!usesSharedMemory(Items))
    return;
  const Team T(B, Who);
  T.wait();
  auto Flush = [&](const ListItem &Item, Value *Bin, Value *Index) {
    Value *Sum = B.CreateLoad(Item.NumberType, Bin);
    Type *Bits = B.getIntNTy(Item.NumberType->getScalarSizeInBits());
    Value *IsUsed = B.CreateICmpNE(B.CreateBitCast(Sum, Bits),
                                   B.CreateBitCast(getIdentity(Item), Bits));
    emitIf(B, IsUsed, "omp.red.used", [&] {
      emitBinUpdate(
          B, Item.Description, Who,
          advance(B, Item.Original, Index, Item.Description.ElementSize), Sum);
    });
  };
  forEachSharedBin(T, Items, Flush);
  // The next construct will clear the same memory.
  if (Who != Scope::Grid)
    T.wait();
}
