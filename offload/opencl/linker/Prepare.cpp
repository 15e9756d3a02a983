//===- Prepare.cpp - IR that the translator can take ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Linker.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::opencl;

/// Linking gives the module each unit's version and source language. The
/// translator wants one, and lowers built-in functions only for OpenCL C.
static void keepOneVersion(Module &M) {
  std::pair<uint64_t, uint64_t> Newest = {1, 2};
  NamedMDNode *Versions = M.getOrInsertNamedMetadata("opencl.ocl.version");
  for (const MDNode *Node : Versions->operands()) {
    auto Get = [&](unsigned I) {
      return mdconst::extract<ConstantInt>(Node->getOperand(I))->getZExtValue();
    };
    Newest = std::max(Newest, {Get(0), Get(1)});
  }
  auto Make = [&](uint64_t Number) {
    Type *Int32 = Type::getInt32Ty(M.getContext());
    return ConstantAsMetadata::get(ConstantInt::get(Int32, Number));
  };
  Versions->clearOperands();
  Versions->addOperand(
      MDNode::get(M.getContext(), {Make(Newest.first), Make(Newest.second)}));
  for (StringRef Name :
       {"spirv.Source", "spirv.MemoryModel", "spirv.Generator",
        "opencl.spir.version", "opencl.cxx.version", "llvm.ident"})
    if (NamedMDNode *Node = M.getNamedMetadata(Name))
      Node->eraseFromParent();
}

/// A unit that declares `extern T A[]` indexes it as an array of no elements,
/// which SPIR-V does not have. Index it as a pointer to T.
static void dropEmptyArrayTypes(Module &M) {
  SmallVector<User *> Users;
  for (GlobalVariable &G : M.globals())
    append_range(Users, G.users());
  for (User *U : Users) {
    auto *GEP = dyn_cast<GEPOperator>(U);
    auto *Array =
        GEP ? dyn_cast<ArrayType>(GEP->getSourceElementType()) : nullptr;
    if (!Array || Array->getNumElements())
      continue;
    // On constants, the builder makes a constant and needs no position.
    IRBuilder<> Builder(M.getContext());
    auto *I = dyn_cast<Instruction>(GEP);
    if (I)
      Builder.SetInsertPoint(I);
    GEP->replaceAllUsesWith(
        Builder.CreateGEP(Array->getElementType(), GEP->getPointerOperand(),
                          SmallVector<Value *>(drop_begin(GEP->indices())), "",
                          GEP->getNoWrapFlags()));
    if (I)
      I->eraseFromParent();
  }
}

/// IR that came from SPIR-V has each decoration twice: as an attribute or a
/// linkage, and as spirv.Decorations metadata. Translated back, the metadata
/// would repeat the decoration, or export a symbol that is now internal.
static void dropCopiedDecorations(Module &M) {
  unsigned Kind = M.getMDKindID("spirv.Decorations");
  for (GlobalObject &GO : M.global_objects()) {
    GO.eraseMetadata(Kind);
    GO.eraseMetadata(M.getMDKindID("spirv.ParameterDecorations"));
  }
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      I.setMetadata(Kind, nullptr);
}

/// In SPIR-V a variable cannot be a member of a constant aggregate, but an
/// operation on its address can. So wrap each in a getelementptr of offset
/// zero. Its `inrange` only keeps LLVM from folding that away.
static Constant *wrapAddresses(Constant *C, const DataLayout &Layout) {
  auto *Aggregate = dyn_cast<ConstantAggregate>(C);
  if (!Aggregate || isa<ConstantVector>(C))
    return C;
  SmallVector<Constant *> Parts;
  for (Value *Part : Aggregate->operand_values()) {
    auto *G = dyn_cast<GlobalVariable>(Part);
    if (!G) {
      Parts.push_back(wrapAddresses(cast<Constant>(Part), Layout));
      continue;
    }
    auto *Zero = ConstantInt::get(Layout.getIndexType(G->getType()), 0);
    unsigned Bits = Zero->getType()->getIntegerBitWidth();
    uint64_t Size = Layout.getTypeAllocSize(G->getValueType());
    Parts.push_back(ConstantExpr::getGetElementPtr(
        G->getValueType(), G, Zero, GEPNoWrapFlags::inBounds(),
        ConstantRange(APInt(Bits, 0), APInt(Bits, Size + 1))));
  }
  if (auto *Array = dyn_cast<ArrayType>(C->getType()))
    return ConstantArray::get(Array, Parts);
  return ConstantStruct::get(cast<StructType>(C->getType()), Parts);
}

/// The translator infers what a pointer points to. For the format of printf it
/// would infer an array, where SPIR-V requires a pointer to a character.
static void pointFormatsAtCharacters(Module &M) {
  Function *Printf = M.getFunction("printf");
  if (!Printf)
    return;
  Type *Byte = Type::getInt8Ty(M.getContext());
  Value *Zero = ConstantInt::get(Type::getInt32Ty(M.getContext()), 0);
  for (User *U : Printf->users())
    if (auto *Call = dyn_cast<CallInst>(U))
      Call->setArgOperand(
          0, GetElementPtrInst::CreateInBounds(Byte, Call->getArgOperand(0),
                                               Zero, "", Call->getIterator()));
}

void opencl::prepareForTranslator(Module &M) {
  StripDebugInfo(M);
  keepOneVersion(M);
  dropEmptyArrayTypes(M);
  dropCopiedDecorations(M);
  pointFormatsAtCharacters(M);
  for (GlobalVariable &G : M.globals())
    if (G.hasInitializer())
      G.setInitializer(wrapAddresses(G.getInitializer(), M.getDataLayout()));
}
