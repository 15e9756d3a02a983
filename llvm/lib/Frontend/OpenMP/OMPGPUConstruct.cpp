//===- OMPGPUConstruct.cpp - Reductions, described in IR ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Frontend/OpenMP/OMPGPUConstruct.h"
#include "llvm/Frontend/OpenMP/OMPControlFlow.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

namespace {
enum BeginOperand { BeginScope, BeginPurpose, BeginMayFork };

enum ItemOperand {
  ItemConstruct,
  ItemOriginal,
  ItemLength,
  ItemElementSize,
  ItemAlignment,
  ItemOperator,
  ItemNumberKind,
  ItemMovesAsBytes,
  ItemInitializer,
  ItemReadsOriginal,
  ItemCombiner,
  ItemDestructor,
  /// A value of the elements' type, if they are numbers.
  ItemNumber,
  NumItemOperands
};

enum ScanMemoryOperand { ScanBytes, ScanAlignment };
} // namespace

/// The metadata with the name of an item, or the text of a note.
static constexpr char TextName[] = "omp.text";
/// The attribute on an item's original.
static constexpr char ReplicatedName[] = "omp-replicated";
/// That on the original of an inner sum, and that on the call of any sum.
static constexpr char InnerSumName[] = "omp-inner-sum";
static constexpr char SumName[] = "omp-sum";
/// The last one's value for each SumForm.
static constexpr std::array<StringLiteral, 4> SumForms = {"", "numbers", "own",
                                                          "shared"};

template <typename View>
static View *emitCall(IRBuilderBase &B, Type *Result,
                      ArrayRef<Value *> Arguments, StringRef Text = "") {
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      View::getCalleeName(), FunctionType::get(Result, /*isVarArg=*/true));
  auto *F = cast<Function>(Callee.getCallee());
  F->setConvergent();
  F->setDoesNotThrow();
  CallInst *Call = B.CreateCall(Callee, Arguments);
  if (!Text.empty())
    Call->setMetadata(
        TextName,
        MDNode::get(B.getContext(), MDString::get(B.getContext(), Text)));
  return cast<View>(Call);
}

static StringRef getTextOf(const CallInst &Call) {
  const MDNode *Node = Call.getMetadata(TextName);
  return Node ? cast<MDString>(Node->getOperand(0))->getString() : "";
}

template <typename T> static T getNumber(const CallInst &Call, unsigned Index) {
  return static_cast<T>(
      cast<ConstantInt>(Call.getArgOperand(Index))->getZExtValue());
}

Scope BeginCall::getScope() const {
  return getNumber<Scope>(*this, BeginScope);
}

void BeginCall::setScope(Scope Who) {
  IRBuilder<> B(getContext());
  setArgOperand(BeginScope, B.getInt32(static_cast<uint32_t>(Who)));
  setArgOperand(BeginMayFork, B.getFalse());
}

Purpose BeginCall::getPurpose() const {
  return getNumber<Purpose>(*this, BeginPurpose);
}

SmallVector<ItemCall *, 2> BeginCall::getItems() {
  SmallVector<ItemCall *, 2> Items = getParts<ItemCall>();
  assert(all_of(Items,
                [&](ItemCall *I) { return I->getParent() == getParent(); }) &&
         "An item is apart from its construct");
  sort(Items, [](ItemCall *A, ItemCall *B) { return A->comesBefore(B); });
  return Items;
}

ConstructDescription BeginCall::describe() {
  ConstructDescription Result = {
      getScope(), getPurpose(), getNumber<bool>(*this, BeginMayFork), {}};
  for (const ItemCall *Item : getItems())
    Result.Items.push_back(Item->describe().Description);
  return Result;
}

BeginCall *ItemCall::getConstruct() const {
  return cast<BeginCall>(getArgOperand(ItemConstruct));
}

const Use &ItemCall::getOriginalUse() const {
  return getArgOperandUse(ItemOriginal);
}

void ItemCall::setOriginalIsReplicated() {
  addParamAttr(ItemOriginal, Attribute::get(getContext(), ReplicatedName));
}

static void setSumForm(ItemCall &Item, SumForm Form) {
  Item.addFnAttr(Attribute::get(Item.getContext(), SumName,
                                SumForms[static_cast<size_t>(Form)]));
}

void ItemCall::setAccumulators(SumForm Form, bool IsInnerSum) {
  assert((Form == SumForm::Own || Form == SumForm::Shared) && "Not a form");
  IRBuilder<> B(getContext());
  setSumForm(*this, Form);
  setArgOperand(ItemElementSize,
                B.getInt64(Form == SumForm::Own ? OwnAccumulatorBytes
                                                : SharedAccumulatorBytes));
  setArgOperand(ItemAlignment, B.getInt64(alignof(uint64_t)));
  if (IsInnerSum)
    addParamAttr(ItemOriginal, Attribute::get(getContext(), InnerSumName));
}

ListItem ItemCall::describe() const {
  assert(arg_size() == NumItemOperands && "Malformed item");
  ListItem Item;
  Item.Name = getTextOf(*this);
  Item.Location = getDebugLoc();
  Item.Original = getArgOperand(ItemOriginal);
  Item.OriginalIsReplicated =
      getParamAttr(ItemOriginal, ReplicatedName).isValid();
  Item.Length = getArgOperand(ItemLength);
  Item.NumberType = getArgOperand(ItemNumber)->getType();
  Item.Initializer = dyn_cast<Function>(getArgOperand(ItemInitializer));
  Item.InitializerReadsOriginal = getNumber<bool>(*this, ItemReadsOriginal);
  Item.Combiner = dyn_cast<Function>(getArgOperand(ItemCombiner));
  Item.Destructor = dyn_cast<Function>(getArgOperand(ItemDestructor));

  ItemDescription &D = Item.Description;
  D.Length = std::nullopt;
  if (isa<ConstantInt>(Item.Length))
    D.Length = getNumber<uint64_t>(*this, ItemLength);
  D.ElementSize = getNumber<uint64_t>(*this, ItemElementSize);
  D.Alignment = Align(getNumber<uint64_t>(*this, ItemAlignment));
  D.Combiner = getNumber<OperatorKind>(*this, ItemOperator);
  D.Element = getNumber<NumberKind>(*this, ItemNumberKind);
  D.MovesAsBytes = getNumber<bool>(*this, ItemMovesAsBytes);
  D.Sum = static_cast<SumForm>(
      find(SumForms, getFnAttr(SumName).getValueAsString()) - SumForms.begin());
  D.IsInnerSum = getParamAttr(ItemOriginal, InnerSumName).isValid();
  return Item;
}

uint64_t ScanMemoryCall::getBytes() const {
  return getNumber<uint64_t>(*this, ScanBytes);
}

Align ScanMemoryCall::getAlignment() const {
  return Align(getNumber<uint64_t>(*this, ScanAlignment));
}

StringRef NoteCall::getText() const { return getTextOf(*this); }

bool NoteCall::isMissed() const { return getNumber<bool>(*this, 0); }

static Value *emitItem(IRBuilderBase &B, BeginCall &Construct,
                       const ListItem &Item) {
  const ItemDescription &D = Item.Description;
  assert((Item.NumberType || D.Element == NumberKind::Other) &&
         "A number without a type");
  Value *Null = ConstantPointerNull::get(B.getPtrTy());
  std::array<Value *, NumItemOperands> Operands;
  Operands[ItemConstruct] = &Construct;
  Operands[ItemOriginal] = B.CreateAddrSpaceCast(Item.Original, B.getPtrTy());
  Operands[ItemLength] = Item.Length;
  Operands[ItemElementSize] = B.getInt64(D.ElementSize);
  Operands[ItemAlignment] = B.getInt64(D.Alignment.value());
  Operands[ItemOperator] = B.getInt32(static_cast<uint32_t>(D.Combiner));
  Operands[ItemNumberKind] = B.getInt32(static_cast<uint32_t>(D.Element));
  Operands[ItemMovesAsBytes] = B.getInt1(D.MovesAsBytes);
  Operands[ItemInitializer] = Item.Initializer ? Item.Initializer : Null;
  Operands[ItemReadsOriginal] = B.getInt1(Item.InitializerReadsOriginal);
  Operands[ItemCombiner] = Item.Combiner ? Item.Combiner : Null;
  Operands[ItemDestructor] = Item.Destructor ? Item.Destructor : Null;
  Operands[ItemNumber] =
      Item.NumberType ? Constant::getNullValue(Item.NumberType) : Null;
  auto *Call = emitCall<ItemCall>(B, B.getPtrTy(), Operands, Item.Name);
  if (D.Sum != SumForm::None)
    setSumForm(*Call, D.Sum);
  if (Item.Location)
    Call->setDebugLoc(Item.Location);
  return Call;
}

BeginCall *gpu::beginReduction(IRBuilderBase &B,
                               MutableArrayRef<ListItem> Items, Scope Who,
                               Purpose Why, bool MayFork) {
  assert(!Items.empty() && "A reduction of nothing");
  assert((Why == Purpose::Reduction || Who == Scope::Thread) &&
         "An iteration of a scan belongs to one thread");
  auto *Construct = emitCall<BeginCall>(B, B.getPtrTy(),
                                        {B.getInt32(static_cast<uint32_t>(Who)),
                                         B.getInt32(static_cast<uint32_t>(Why)),
                                         B.getInt1(MayFork)});
  for (ListItem &Item : Items)
    Item.Private = emitItem(B, *Construct, Item);
  if (!mayIdleThreads(Construct->describe()))
    return Construct;

  // The front end never gets to endReduction if the code does not return.
  BasicBlock *Join = createNextBlock(B, "omp.red.join");
  IRBuilder<>(Join).CreateUnreachable();
  BasicBlock *Body = createNextBlock(B, "omp.red.body");
  B.CreateCondBr(emitCall<TakesPartCall>(B, B.getInt1Ty(), Construct), Body,
                 Join);
  B.SetInsertPoint(Body);
  return Construct;
}

void gpu::endReduction(IRBuilderBase &B, BeginCall &Construct) {
  for (TakesPartCall *Test : Construct.getParts<TakesPartCall>()) {
    BasicBlock *Join = cast<BranchInst>(Test->user_back())->getSuccessor(1);
    Join->getTerminator()->eraseFromParent();
    Join->moveAfter(B.GetInsertBlock());
    B.CreateBr(Join);
    B.SetInsertPoint(Join);
  }
  emitCall<EndCall>(B, B.getVoidTy(), &Construct);
}

/// Ask the construct that spans the parallel kernel, if it may idle threads.
template <typename View>
static Value *askGridConstruct(IRBuilderBase &B, Primitive Otherwise) {
  Function &Kernel = *B.GetInsertBlock()->getParent();
  assert(isParallelKernel(Kernel) && "Other kernels ask the runtime");
  for (BeginCall *Construct : getCalls<BeginCall>(*Kernel.getParent()))
    if (Construct->getFunction() == &Kernel &&
        Construct->getScope() == Scope::Grid &&
        !Construct->getParts<TakesPartCall>().empty())
      return emitCall<View>(B, B.getInt32Ty(), Construct);
  return emitPrimitive(B, Otherwise);
}

bool gpu::mayIdleThreads(const Function &F) {
  return any_of(getCalls<TakesPartCall>(*F.getParent()),
                [&](CallInst *Call) { return Call->getFunction() == &F; });
}

Value *gpu::emitNumActiveThreads(IRBuilderBase &B) {
  return askGridConstruct<NumThreadsCall>(B, Primitive::BlockSize);
}

Value *gpu::emitNumActiveTeams(IRBuilderBase &B) {
  return askGridConstruct<NumTeamsCall>(B, Primitive::NumTeams);
}

Value *gpu::emitScanMemory(IRBuilderBase &B, uint64_t Bytes, Align Alignment) {
  return emitCall<ScanMemoryCall>(
      B, B.getPtrTy(), {B.getInt64(Bytes), B.getInt64(Alignment.value())});
}

void gpu::emitNote(IRBuilderBase &B, const Twine &Text, bool IsMissed) {
  // A front end tracks locations whenever remarks are asked for.
  if (B.getCurrentDebugLocation())
    emitCall<NoteCall>(B, B.getVoidTy(), B.getInt1(IsMissed), Text.str());
}
