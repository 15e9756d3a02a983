//===- Globals.cpp - An image's variables ---------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Globals.h"
#include "HostCalls.h"
#include "check/MemoryMap.h"
#include "ir/Conventions.h"
#include "machine/Names.h"
#include "machine/Operations.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

static constexpr uint64_t DynamicSharedAlignment = 256;

Globals::~Globals() {
  for (const char *Address : Recorded)
    Map->remove(Address, Origin::Variable);
}

std::optional<MutableArrayRef<char>> Globals::find(StringRef Name) const {
  const auto Found = Exported.find(Name);
  if (Found == Exported.end())
    return std::nullopt;
  const auto [Offset, Size] = Found->second;
  return MutableArrayRef<char>(static_cast<char *>(Memory.base()) + Offset,
                               Size);
}

/// A variable that \p C refers to and that nothing defines, if there is one.
static const GlobalVariable *findUndefined(const Value *C) {
  if (const auto *Variable = dyn_cast<GlobalVariable>(C))
    return Variable->isDeclaration() && !Variable->hasExternalWeakLinkage() &&
                   Variable->getAddressSpace() != SharedAddressSpace
               ? Variable
               : nullptr;
  if (isa<ConstantExpr, ConstantAggregate>(C))
    for (const Value *Operand : cast<User>(C)->operand_values())
      if (const GlobalVariable *Found = findUndefined(Operand))
        return Found;
  return nullptr;
}

static std::string describeUndefined(const GlobalVariable &Variable) {
  return ("'" + Variable.getName() + "' is not defined in the device code")
      .str();
}

void Globals::place(const GlobalVariable &Variable) {
  const bool IsShared = Variable.getAddressSpace() == SharedAddressSpace;
  const DataLayout &DL = Variable.getDataLayout();
  const uint64_t Size = DL.getTypeAllocSize(Variable.getValueType());
  const Align Alignment = DL.getPreferredAlign(&Variable);
  uint64_t &End = IsShared ? SharedSize : GlobalSize;
  const uint64_t Margin = Map && !IsShared ? MemoryMap::getMargin(Size) : 0;
  Offsets[&Variable] = alignTo(End + Margin, Alignment);
  End = Offsets[&Variable] + std::max<uint64_t>(Size, 1) + Margin;
  if (!IsShared && !Variable.hasLocalLinkage())
    Exported[Variable.getName()] = {Offsets[&Variable], Size};
}

char *Globals::getAddress(const GlobalVariable &Variable) const {
  if (Variable.isDeclaration() ||
      Variable.getAddressSpace() == SharedAddressSpace)
    return nullptr;
  return static_cast<char *>(Memory.base()) + Offsets.at(&Variable);
}

uint64_t Globals::getSharedOffset(const GlobalVariable &Variable) const {
  return Variable.isDeclaration() ? SharedSize : Offsets.at(&Variable);
}

std::optional<uint64_t> Globals::evaluate(const Constant &C,
                                          const DataLayout &DL) {
  if (C.isNullValue())
    return 0;
  if (const auto *Integer = dyn_cast<ConstantInt>(&C))
    return Integer->getValue().tryZExtValue();
  if (const auto *Variable = dyn_cast<GlobalVariable>(&C)) {
    if (Variable->getAddressSpace() == SharedAddressSpace)
      return getSharedOffset(*Variable);
    return reinterpret_cast<uintptr_t>(getAddress(*Variable));
  }
  const auto *Expression = dyn_cast<ConstantExpr>(&C);
  if (!Expression)
    return std::nullopt;
  // A shared variable's generic address differs from team to team.
  if (const auto *Cast = dyn_cast<AddrSpaceCastOperator>(Expression);
      Cast && Cast->getSrcAddressSpace() == SharedAddressSpace)
    return std::nullopt;
  const std::optional<uint64_t> First =
      evaluate(*Expression->getOperand(0), DL);
  if (!First)
    return std::nullopt;
  if (Expression->isCast())
    return *First & maskTrailingOnes<uint64_t>(std::min<uint64_t>(
                        DL.getTypeSizeInBits(C.getType()), 64));
  if (const auto *Element = dyn_cast<GEPOperator>(Expression)) {
    APInt Offset(DL.getIndexTypeSizeInBits(C.getType()), 0);
    if (!Element->accumulateConstantOffset(DL, Offset))
      return std::nullopt;
    return *First + Offset.getSExtValue();
  }
  const std::optional<uint64_t> Second =
      evaluate(*Expression->getOperand(1), DL);
  if (!Second || !Instruction::isBinaryOp(Expression->getOpcode()))
    return std::nullopt;
  Constant *Result = ConstantFoldBinaryOpOperands(
      Expression->getOpcode(), ConstantInt::get(C.getType(), *First),
      ConstantInt::get(C.getType(), *Second), DL);
  return Result ? evaluate(*Result, DL) : std::nullopt;
}

/// The function that \p C is the address of, if any.
static Function *getFunction(Constant &C) {
  auto *Expression = dyn_cast<ConstantExpr>(&C);
  if (Expression && Expression->isCast())
    return getFunction(*Expression->getOperand(0));
  return dyn_cast<Function>(&C);
}

bool Globals::write(Constant &C, char *To, const DataLayout &DL) {
  Type *Ty = C.getType();
  const uint64_t Size = DL.getTypeStoreSize(Ty);
  if (C.isNullValue() || isa<UndefValue>(C))
    return true;
  if (auto *Data = dyn_cast<ConstantDataSequential>(&C)) {
    llvm::copy(Data->getRawDataValues(), To);
    return true;
  }
  if (isa<ConstantAggregate>(C)) {
    auto *Struct = dyn_cast<StructType>(Ty);
    return all_of(seq(C.getNumOperands()), [&](unsigned Index) {
      Constant &Element = *C.getAggregateElement(Index);
      const uint64_t Offset =
          Struct ? DL.getStructLayout(Struct)->getElementOffset(Index)
                 : Index * DL.getTypeAllocSize(Element.getType());
      return write(Element, To + Offset, DL);
    });
  }
  if (Function *F = getFunction(C); F && Size == sizeof(void *)) {
    // The JIT only tells the addresses of functions that are exported.
    if (F->hasLocalLinkage())
      F->setLinkage(GlobalValue::ExternalLinkage);
    F->setName(F->hasName() ? F->getName().str() : "unnamed");
    Fixups.push_back({To, F->getName().str()});
    return true;
  }

  APInt Bits;
  if (auto *Integer = dyn_cast<ConstantInt>(&C))
    Bits = Integer->getValue();
  else if (auto *Real = dyn_cast<ConstantFP>(&C))
    Bits = Real->getValueAPF().bitcastToAPInt();
  else if (const std::optional<uint64_t> Number = evaluate(C, DL))
    Bits = APInt(64, *Number);
  else
    return false;
  StoreIntToMemory(Bits.zextOrTrunc(8 * Size), reinterpret_cast<uint8_t *>(To),
                   Size);
  return true;
}

/// Whether \p C holds an address or an offset that depends on the data layout.
static bool needsRewriting(const Value *C) {
  if (isa<GlobalVariable, ConstantExpr>(C))
    return true;
  const auto *Aggregate = dyn_cast<ConstantAggregate>(C);
  return Aggregate && any_of(Aggregate->operand_values(), needsRewriting);
}

/// Replace each constant in \p F for which needsRewriting holds with
/// instructions. They go at the start of the function, where they dominate
/// every use.
void Globals::rewriteUses(Function &F) {
  SmallVector<Use *> Uses;
  for (Instruction &I : instructions(F))
    for (Use &U : I.operands())
      if (needsRewriting(U))
        Uses.push_back(&U);

  IRBuilder<> B(&F.getEntryBlock(), F.getEntryBlock().begin());
  Value *Shared = nullptr;
  DenseMap<Constant *, Value *> Rewritten;
  std::function<Value *(Constant *)> Rewrite = [&](Constant *C) -> Value * {
    if (!needsRewriting(C))
      return C;
    if (Value *Known = Rewritten.lookup(C))
      return Known;

    Value *Result = PoisonValue::get(C->getType());
    auto *Variable = dyn_cast<GlobalVariable>(C);
    if (Variable && Variable->getAddressSpace() != SharedAddressSpace) {
      Result = getHostAddress(getAddress(*Variable), C->getType());
    } else if (Variable) {
      if (!Shared)
        Shared = callHost(B, ops::getSharedMemory);
      const uint64_t Offset = getSharedOffset(*Variable);
      Result = B.CreateAddrSpaceCast(B.CreatePtrAdd(Shared, B.getInt64(Offset)),
                                     C->getType());
    } else if (auto *Expression = dyn_cast<ConstantExpr>(C)) {
      Instruction *I = Expression->getAsInstruction();
      for (Use &Operand : I->operands())
        Operand = Rewrite(cast<Constant>(Operand));
      Result = B.Insert(I);
    } else {
      for (const unsigned Index : seq(C->getNumOperands())) {
        Value *Element = Rewrite(C->getAggregateElement(Index));
        Result = isa<ConstantVector>(C)
                     ? B.CreateInsertElement(Result, Element, Index)
                     : B.CreateInsertValue(Result, Element, Index);
      }
    }
    return Rewritten[C] = Result;
  };
  for (Use *U : Uses) {
    if (const GlobalVariable *Missing = findUndefined(U->get())) {
      auto *Place = cast<Instruction>(U->getUser());
      if (auto *Phi = dyn_cast<PHINode>(Place))
        Place = Phi->getIncomingBlock(*U)->getTerminator();
      IRBuilder<> Before(Place);
      emitFailure(Before, describeUndefined(*Missing));
    }
    U->set(Rewrite(cast<Constant>(U->get())));
  }
}

Error Globals::extractFrom(Module &M) {
  for (const GlobalVariable &Variable : M.globals())
    if (!Variable.isDeclaration())
      place(Variable);
  SharedSize = alignTo(SharedSize, DynamicSharedAlignment);

  // The variables get a mapping of their own, since that lies at a higher
  // address than the device heap, which is allocated later. The allocator in
  // stock LLVM 19's AMDGPU runtime traps otherwise: it takes the address of one
  // of its variables for the start of the heap.
  std::error_code Failure;
  Memory = sys::OwningMemoryBlock(sys::Memory::allocateMappedMemory(
      GlobalSize, nullptr, sys::Memory::MF_READ | sys::Memory::MF_WRITE,
      Failure));
  if (Failure)
    return createStringError("cannot allocate the device's variables: " +
                             Failure.message());

  for (GlobalVariable &Variable : M.globals()) {
    if (Variable.isDeclaration())
      continue;
    char *Address = getAddress(Variable);
    const uint64_t Size =
        M.getDataLayout().getTypeAllocSize(Variable.getValueType());
    Variables.push_back({getSourceName(Variable.getName()).str(),
                         /*IsShared=*/!Address,
                         Address ? reinterpret_cast<uintptr_t>(Address)
                                 : getSharedOffset(Variable),
                         Size});
    if (!Address)
      continue;
    if (const GlobalVariable *Missing =
            findUndefined(Variable.getInitializer()))
      return createStringError(describeUndefined(*Missing));
    if (!write(*Variable.getInitializer(), Address, M.getDataLayout()))
      return createStringError("cannot evaluate the initializer of '" +
                               Variable.getName() + "'");
    if (!Map)
      continue;
    Map->add({Address, Size, MemoryMap::getMargin(Size), Origin::Variable,
              /*IsLive=*/true, Variables.back().Name});
    Recorded.push_back(Address);
  }
  for (Function &F : M)
    if (!F.isDeclaration())
      rewriteUses(F);

  // Only initializers and dead constants still refer to the variables.
  for (GlobalVariable &Variable : M.globals())
    Variable.setInitializer(nullptr);
  for (GlobalVariable &Variable : make_early_inc_range(M.globals())) {
    Variable.replaceAllUsesWith(PoisonValue::get(Variable.getType()));
    Variable.eraseFromParent();
  }
  Offsets.clear();
  return Error::success();
}
