//===- HostLayout.cpp - The GPU's data layout on the host -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The host's layout differs from a GPU's in some alignments, and in AMDGPU's
// 32-bit pointers to shared and private memory. So types are turned into bytes
// wherever they give a size or an offset.
//
// In registers, a 32-bit pointer becomes a whole host address. In memory, or as
// an integer, it is an offset in the team's shared memory or in the Arena, and
// all ones for the null pointer, as on the GPU.
//
//===----------------------------------------------------------------------===//

#include "HostCalls.h"
#include "Lowering.h"
#include "ir/Conventions.h"
#include "ir/Values.h"
#include "machine/Operations.h"

#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/NoFolder.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

namespace {

class LayoutFixer {
public:
  explicit LayoutFixer(Module &M) : DL(M.getDataLayout()), B(M.getContext()) {}

  void run(Function &F) {
    F.setAttributes(fixAttributes(F.getAttributes(), F.arg_size()));
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      B.SetInsertPoint(&I);
      Value *Replacement = fix(I);
      if (!Replacement)
        continue;
      if (!I.getType()->isVoidTy())
        I.replaceAllUsesWith(Replacement);
      I.eraseFromParent();
    }
  }

private:
  bool isShort(Type *Ty) const {
    return Ty->isPtrOrPtrVectorTy() &&
           DL.getPointerSize(Ty->getPointerAddressSpace()) == 4;
  }

  Type *getBytes(Type *Ty) {
    return ArrayType::get(B.getInt8Ty(), DL.getTypeAllocSize(Ty));
  }

  /// The address that pointers of type \p Ty count from, as an integer.
  Value *getBase(Type *Ty) {
    Value *Base = Ty->getPointerAddressSpace() == SharedAddressSpace
                      ? callHost(B, ops::getSharedMemory)
                      : callHost(B, ops::getArenaBase);
    Base = convertBits(B, Base, B.getInt64Ty());
    auto *Vector = dyn_cast<VectorType>(Ty);
    return Vector ? B.CreateVectorSplat(Vector->getElementCount(), Base) : Base;
  }

  Value *narrow(Value *Pointer) {
    Type *OffsetTy = DL.getIntPtrType(Pointer->getType());
    Value *Base = getBase(Pointer->getType());
    Value *Address = B.CreatePtrToInt(Pointer, Base->getType());
    Value *Offset = B.CreateTrunc(B.CreateSub(Address, Base), OffsetTy);
    return B.CreateSelect(B.CreateIsNull(Address),
                          Constant::getAllOnesValue(OffsetTy), Offset);
  }

  Value *widen(Value *Offset, Type *PointerTy) {
    Type *OffsetTy = DL.getIntPtrType(PointerTy);
    Value *Base = getBase(PointerTy);
    Offset = B.CreateZExtOrTrunc(Offset, OffsetTy);
    Value *Address = B.CreateAdd(Base, B.CreateZExt(Offset, Base->getType()));
    Value *IsNull = B.CreateICmpEQ(Offset, Constant::getAllOnesValue(OffsetTy));
    return B.CreateSelect(IsNull, Constant::getNullValue(PointerTy),
                          B.CreateIntToPtr(Address, PointerTy));
  }

  AttributeList fixAttributes(AttributeList List, unsigned NumParameters) {
    LLVMContext &C = B.getContext();
    for (const unsigned Index : seq(NumParameters)) {
      if (Type *Ty = List.getParamByValType(Index)) {
        AttrBuilder Copy(C);
        Copy.addByValAttr(getBytes(Ty));
        Copy.addAlignmentAttr(
            DL.getValueOrABITypeAlignment(List.getParamAlignment(Index), Ty));
        List = List.addParamAttributes(C, Index, Copy);
      }
      List = List.removeParamAttribute(C, Index, Attribute::ByRef);
    }
    return List;
  }

  /// Call \p Visit with the index, type and address of each member of \p Ty.
  void forEachMember(Type *Ty, Value *Address,
                     function_ref<void(unsigned, Type *, Value *)> Visit) {
    auto *Struct = dyn_cast<StructType>(Ty);
    for (const unsigned Index : seq<unsigned>(
             Struct ? Struct->getNumElements() : Ty->getArrayNumElements())) {
      Type *Member = GetElementPtrInst::getTypeAtIndex(Ty, Index);
      const uint64_t Offset =
          Struct ? DL.getStructLayout(Struct)->getElementOffset(Index)
                 : Index * DL.getTypeAllocSize(Member);
      Visit(Index, Member, B.CreatePtrAdd(Address, B.getInt64(Offset)));
    }
  }

  Value *load(Type *Ty, Value *Address) {
    if (isShort(Ty))
      return widen(load(DL.getIntPtrType(Ty), Address), Ty);
    if (!Ty->isAggregateType())
      return B.CreateAlignedLoad(Ty, Address, Align(1));
    Value *Result = PoisonValue::get(Ty);
    forEachMember(Ty, Address, [&](unsigned Index, Type *Member, Value *At) {
      Result = B.CreateInsertValue(Result, load(Member, At), Index);
    });
    return Result;
  }

  void store(Value *V, Value *Address) {
    if (!V->getType()->isAggregateType()) {
      B.CreateAlignedStore(isShort(V->getType()) ? narrow(V) : V, Address,
                           Align(1));
      return;
    }
    forEachMember(V->getType(), Address, [&](unsigned I, Type *, Value *At) {
      store(B.CreateExtractValue(V, I), At);
    });
  }

  Value *fixLoad(LoadInst &Load) {
    Type *Ty = Load.getType();
    if (Ty->isAggregateType())
      return load(Ty, Load.getPointerOperand());
    if (!isShort(Ty))
      return nullptr;
    LoadInst *Offset =
        B.CreateAlignedLoad(DL.getIntPtrType(Ty), Load.getPointerOperand(),
                            Load.getAlign(), Load.isVolatile());
    Offset->setAtomic(Load.getOrdering(), Load.getSyncScopeID());
    return widen(Offset, Ty);
  }

  Value *fixStore(StoreInst &Store) {
    Value *V = Store.getValueOperand();
    if (isShort(V->getType()))
      Store.setOperand(0, narrow(V));
    if (!V->getType()->isAggregateType())
      return nullptr;
    store(V, Store.getPointerOperand());
    return V;
  }

  Value *fixCall(CallInst &Call) {
    Call.setAttributes(fixAttributes(Call.getAttributes(), Call.arg_size()));
    if (Call.getIntrinsicID() != Intrinsic::ptrmask || !isShort(Call.getType()))
      return nullptr;
    return widen(B.CreateAnd(narrow(Call.getOperand(0)), Call.getOperand(1)),
                 Call.getType());
  }

  /// Return what replaces \p I, or null to keep it.
  Value *fix(Instruction &I) {
    if (auto *Alloca = dyn_cast<AllocaInst>(&I)) {
      AllocaInst *Bytes =
          B.CreateAlloca(getBytes(Alloca->getAllocatedType()), /*AddrSpace=*/0,
                         Alloca->getArraySize());
      Bytes->setAlignment(Alloca->getAlign());
      return B.CreateAddrSpaceCast(Bytes, I.getType());
    }
    if (auto *Element = dyn_cast<GetElementPtrInst>(&I)) {
      if (Element->getSourceElementType() == B.getInt8Ty())
        return nullptr;
      return B.CreatePtrAdd(Element->getPointerOperand(),
                            emitGEPOffset(&B, DL, Element));
    }
    if (auto *Load = dyn_cast<LoadInst>(&I))
      return fixLoad(*Load);
    if (auto *Store = dyn_cast<StoreInst>(&I))
      return fixStore(*Store);
    if (auto *Call = dyn_cast<CallInst>(&I))
      return fixCall(*Call);
    if (isa<IntToPtrInst>(I) && isShort(I.getType()))
      return widen(I.getOperand(0), I.getType());
    if (isa<PtrToIntInst>(I) && isShort(I.getOperand(0)->getType()))
      return B.CreateZExtOrTrunc(narrow(I.getOperand(0)), I.getType());
    return nullptr;
  }

  const DataLayout &DL;
  /// Folding would bring back constants that depend on the layout.
  IRBuilder<NoFolder> B;
};

} // namespace

void omp::target::vgpu::fixLayout(Module &M) {
  LayoutFixer Fixer(M);
  for (Function &F : M)
    Fixer.run(F);
}
