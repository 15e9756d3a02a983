//===- OpenMPArrayAccesses.cpp - Follow a private array -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The address of a private array gets to a parallel region through memory: in a
// variable or a Fortran descriptor, whose address is in the list of the
// region's arguments. So the search follows each value with a path. An empty
// path means that the value points into the array. Otherwise, the first step is
// the offset at which the value, or the memory that it points to, holds a
// pointer that the rest of the path applies to.
//
//===----------------------------------------------------------------------===//

#include "OpenMPArrayAccesses.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include <set>

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

#define DEBUG_TYPE "openmp-reductions"

STATISTIC(NumInlined, "Number of calls inlined to see what they do with bins");

/// How deep the calls may be that an array is passed through.
static constexpr unsigned MaxRounds = 16;
/// Nothing is inlined into a function of more instructions than this.
static constexpr unsigned MaxCallerSize = 50000;
/// A function that only gets an element's value is inlined up to this size.
static constexpr unsigned MaxValueCalleeSize = 100;
/// How many pointers may lead to an array. This also ends a cycle.
static constexpr size_t MaxPathLength = 8;

static bool isSameReduction(const ListItem &A, const ListItem &B) {
  return A.NumberType == B.NumberType &&
         A.Description.Combiner == B.Description.Combiner &&
         A.Description.Element == B.Description.Element;
}

namespace {

class AccessFinder {
  using Path = std::vector<int64_t>;

public:
  explicit AccessFinder(ItemCall &Item)
      : Item(Item), DL(Item.getDataLayout()) {}

  ArrayAccesses run() {
    follow(&Item, {});
    while (!Pending.empty()) {
      const auto [V, Steps] = Pending.pop_back_val();
      for (Use &U : V->uses())
        if (!(Steps.empty() ? visitArray(U) : visitHolder(U, Steps)) &&
            !visitAny(U, Steps))
          Result.Escapes.insert(cast<Instruction>(U.getUser()));
    }
    // What may be the array or something else cannot be made atomic.
    for (const auto &[Merge, Input] : MergedPointers)
      if (!isa<UndefValue>(Input) && !Followed.contains(Input))
        Result.Escapes.insert(Merge);
    return std::move(Result);
  }

private:
  void follow(Value *V, const Path &Steps) {
    Followed.insert(V);
    if (Seen.insert({V, Steps}).second)
      Pending.push_back({V, Steps});
  }

  static Path shift(Path Steps, int64_t Distance) {
    Steps.front() += Distance;
    return Steps;
  }

  static Path prepend(int64_t Offset, Path Steps) {
    Steps.insert(Steps.begin(), Offset);
    return Steps;
  }

  bool covers(Type *Ty, int64_t Offset) const {
    return Offset >= 0 &&
           static_cast<uint64_t>(Offset) < DL.getTypeStoreSize(Ty);
  }

  int64_t getOffset(Type *Aggregate, ArrayRef<unsigned> Indices) const {
    IRBuilder<> B(Item.getContext());
    SmallVector<Value *> Operands = {B.getInt32(0)};
    for (const unsigned Index : Indices)
      Operands.push_back(B.getInt32(Index));
    return DL.getIndexedOffsetInType(Aggregate, Operands);
  }

  /// The path of an aggregate or of memory that has \p V at its start.
  static Path getHoldingPath(const Value *V, const Path &Steps) {
    return V->getType()->isPointerTy() ? prepend(0, Steps) : Steps;
  }

  /// Follow \p Part, which is taken from the start of what \p Steps is for.
  bool followPart(Value *Part, const Path &Steps) {
    if (!covers(Part->getType(), Steps.front()))
      return true;
    if (Part->getType()->isAggregateType())
      follow(Part, Steps);
    else if (Part->getType()->isPointerTy() && !Steps.front())
      follow(Part, Path(Steps.begin() + 1, Steps.end()));
    else
      return false;
    return true;
  }

  /// Follow the variable that \p Address is in. All of its uses can be seen.
  bool followVariable(Value *Address, const Path &Steps) {
    APInt Offset(DL.getIndexTypeSizeInBits(Address->getType()), 0);
    Value *Variable = Address->stripAndAccumulateConstantOffsets(
        DL, Offset, /*AllowNonInbounds=*/true);
    if (Steps.size() > MaxPathLength ||
        !(isa<AllocaInst>(Variable) ||
          isCallOf(Variable, OMPRTL___kmpc_alloc_shared)))
      return false;
    follow(Variable, shift(Steps, Offset.getSExtValue()));
    return true;
  }

  /// Each visitor returns whether it understands the use.
  bool visitArray(Use &U) {
    auto *I = cast<Instruction>(U.getUser());
    if (isa<GetElementPtrInst>(I)) {
      follow(I, {});
    } else if (isa<PHINode, SelectInst>(I)) {
      follow(I, {});
      for (Value *Input : drop_begin(I->operands(), isa<SelectInst>(I)))
        MergedPointers.push_back({I, Input});
    } else if (auto *Load = dyn_cast<LoadInst>(I); Load && Load->isSimple()) {
      Result.Loads.insert(Load);
    } else if (auto *Store = dyn_cast<StoreInst>(I);
               Store && Store->isSimple() &&
               U.getOperandNo() == StoreInst::getPointerOperandIndex()) {
      Result.Stores.insert(Store);
    } else if (auto *Inner = dyn_cast<ItemCall>(I);
               Inner && &U == &Inner->getOriginalUse() &&
               isSameReduction(Item.describe(), Inner->describe())) {
      Result.InnerItems.insert(Inner);
    } else {
      // The length of a section is the difference of two addresses.
      return isa<PtrToIntInst>(I) && all_of(I->users(), [](const User *Next) {
               return cast<Instruction>(Next)->getOpcode() == Instruction::Sub;
             });
    }
    return true;
  }

  bool visitHolder(Use &U, const Path &Steps) {
    auto *I = cast<Instruction>(U.getUser());
    if (auto *Address = dyn_cast<GetElementPtrInst>(I)) {
      APInt Offset(DL.getIndexTypeSizeInBits(I->getType()), 0);
      if (!Address->accumulateConstantOffset(DL, Offset))
        return false;
      follow(I, shift(Steps, -Offset.getSExtValue()));
      return true;
    }
    if (isa<LoadInst>(I))
      return followPart(I, Steps);
    if (auto *Extract = dyn_cast<ExtractValueInst>(I))
      return followPart(
          I, shift(Steps, -getOffset(U->getType(), Extract->getIndices())));
    if (auto *Insert = dyn_cast<InsertValueInst>(I);
        Insert && U.get() == Insert->getAggregateOperand()) {
      if (!covers(Insert->getInsertedValueOperand()->getType(),
                  Steps.front() -
                      getOffset(I->getType(), Insert->getIndices())))
        follow(I, Steps);
      return true;
    }
    if (auto *Store = dyn_cast<StoreInst>(I);
        Store && U.getOperandNo() == StoreInst::getPointerOperandIndex()) {
      if (covers(Store->getValueOperand()->getType(), Steps.front()))
        MergedPointers.push_back({Store, Store->getValueOperand()});
      return true;
    }
    if (auto *Copy = dyn_cast<MemTransferInst>(I)) {
      const auto *Length = dyn_cast<ConstantInt>(Copy->getLength());
      if (Steps.front() < 0 ||
          (Length && Length->getSExtValue() <= Steps.front()))
        return true;
      if (&U == &Copy->getRawSourceUse())
        return followVariable(Copy->getRawDest(), Steps);
      MergedPointers.push_back({Copy, Copy->getRawSource()});
      return true;
    }
    if (auto *Fork = dyn_cast<ForkCall>(I);
        Fork && &U == &Fork->getArgumentsUse())
      return followIntoRegion(*Fork, Steps);
    return I->isLifetimeStartOrEnd() || isCallOf(I, OMPRTL___kmpc_free_shared);
  }

  bool followIntoRegion(ForkCall &Fork, const Path &Steps) {
    Function *Region = Fork.getRegion();
    const uint64_t Index =
        ForkCall::FirstRegionParameter + Steps.front() / DL.getPointerSize();
    // A region that has been inlined with its fork has other forks too.
    if (!Region || Region->isDeclaration() || Index >= Region->arg_size() ||
        !Region->getArg(Index)->getType()->isPointerTy() ||
        count_if(Region->users(), IsaPred<ForkCall>) != 1)
      return false;
    Result.Forks.insert(&Fork);
    follow(Region->getArg(Index), Path(Steps.begin() + 1, Steps.end()));
    return true;
  }

  bool visitAny(Use &U, const Path &Steps) {
    auto *I = cast<Instruction>(U.getUser());
    if (isa<AddrSpaceCastInst>(I)) {
      follow(I, Steps);
      return true;
    }
    if (auto *Store = dyn_cast<StoreInst>(I))
      return U.getOperandNo() != StoreInst::getPointerOperandIndex() &&
             followVariable(Store->getPointerOperand(),
                            getHoldingPath(U.get(), Steps));
    if (auto *Insert = dyn_cast<InsertValueInst>(I)) {
      follow(I, shift(getHoldingPath(U.get(), Steps),
                      getOffset(I->getType(), Insert->getIndices())));
      return true;
    }
    return isa<ICmpInst>(I);
  }

  ItemCall &Item;
  const DataLayout &DL;
  ArrayAccesses Result;
  std::set<std::pair<Value *, Path>> Seen;
  SmallPtrSet<Value *, 32> Followed;
  SmallVector<std::pair<Value *, Path>> Pending;
  /// Instructions that put a value where the array's address is, too.
  SmallVector<std::pair<Instruction *, Value *>> MergedPointers;
};

} // namespace

ArrayAccesses gpu::findAccesses(ItemCall &Item) {
  return AccessFinder(Item).run();
}

bool gpu::mayBeWrittenBetween(const Instruction &From, const Instruction &To,
                              const ArrayAccesses &Accesses) {
  auto Writes = [&](Instruction *I) {
    return Accesses.Stores.contains(dyn_cast<StoreInst>(I)) ||
           Accesses.Forks.contains(dyn_cast<ForkCall>(I)) ||
           Accesses.InnerItems.contains(dyn_cast<ItemCall>(I));
  };
  SmallPtrSet<const BasicBlock *, 8> Visited;
  SmallVector<const Instruction *> Pending = {&To};
  while (!Pending.empty()) {
    const Instruction *Later = Pending.pop_back_val();
    auto *I = const_cast<Instruction *>(Later->getPrevNode());
    for (; I && I != &From; I = I->getPrevNode())
      if (Writes(I))
        return true;
    if (!I)
      for (const BasicBlock *Earlier : predecessors(Later->getParent()))
        if (Earlier->getTerminator() != &From && Visited.insert(Earlier).second)
          Pending.push_back(Earlier->getTerminator());
  }
  return false;
}

//===----------------------------------------------------------------------===//
// Exposing accesses
//===----------------------------------------------------------------------===//

static bool canInline(const CallInst &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && !Callee->isDeclaration() && !Callee->isInterposable() &&
         !Callee->isVarArg() &&
         none_of(Callee->users(),
                 [&](const User *U) {
                   const auto *I = dyn_cast<Instruction>(U);
                   return I && I->getFunction() == Callee;
                 }) &&
         Call.getFunction()->getInstructionCount() <= MaxCallerSize;
}

/// Add the calls of small functions, such as fmax, that get the value \p V.
static void findValueCalls(Value &V, SetVector<CallInst *> &Calls) {
  for (User *U : V.users()) {
    auto *Call = dyn_cast<CallInst>(U);
    if (Call && canInline(*Call) &&
        Call->getCalledFunction()->getInstructionCount() <= MaxValueCalleeSize)
      Calls.insert(Call);
    else if (isa<CastInst>(U) || Call)
      findValueCalls(*U, Calls);
  }
}

/// std::max returns a reference to one of its operands. Choose between values
/// in place of addresses.
static bool loadInPredecessors(PHINode &Address) {
  auto *Load = dyn_cast_or_null<LoadInst>(Address.getUniqueUndroppableUser());
  if (!Load || !Load->isSimple() || Load->getParent() != Address.getParent() ||
      any_of(make_range(Address.getIterator(), Load->getIterator()),
             [](const Instruction &I) { return I.mayHaveSideEffects(); }) ||
      any_of(Address.blocks(), [](const BasicBlock *From) {
        return !From->getSingleSuccessor();
      }))
    return false;
  PHINode *Chosen = IRBuilder<>(&Address).CreatePHI(Load->getType(),
                                                    Address.getNumOperands());
  for (auto [Input, From] : zip_equal(Address.operands(), Address.blocks())) {
    Instruction *Early = Load->clone();
    Early->replaceUsesOfWith(&Address, Input);
    Early->insertBefore(From->getTerminator());
    Chosen->addIncoming(Early, From);
  }
  Load->replaceAllUsesWith(Chosen);
  Load->eraseFromParent();
  Address.eraseFromParent();
  return true;
}

namespace {

class Exposer {
public:
  Exposer(Module &M, FunctionAnalysisManager &FAM) : M(M), FAM(FAM) {}

  void run() {
    for (unsigned Round = 0; Round != MaxRounds && inlineOneLevel(); ++Round)
      ;
    mergeAddresses();
    for (ItemCall *Item : getCandidates())
      mergeLoads(findAccesses(*Item));
    for (Function *F : Involved) {
      runPass(InstSimplifyPass(), *F);
      // In `e || (x && y)`, the branch on the element must stay its own.
      runPass(
          SimplifyCFGPass(SimplifyCFGOptions().setSimplifyCondBranch(false)),
          *F);
    }
  }

private:
  /// A pass manager would skip functions that are not to be optimized.
  template <typename Pass> void runPass(Pass P, Function &F) {
    FAM.invalidate(F, PreservedAnalyses::none());
    P.run(F, FAM);
    FAM.invalidate(F, PreservedAnalyses::none());
  }

  SmallVector<ItemCall *> getCandidates() const {
    SmallVector<ItemCall *> Items = getCalls<ItemCall>(M);
    erase_if(Items, [](const ItemCall *Item) {
      return !mayGetBins(Item->describe().Description,
                         Item->getConstruct()->getPurpose());
    });
    return Items;
  }

  /// \returns whether anything has changed.
  bool inlineOneLevel() {
    SetVector<Function *> Changed;
    SetVector<CallInst *> Calls;
    SetVector<PHINode *> Choices;
    for (ItemCall *Item : getCandidates()) {
      const ArrayAccesses Accesses = findAccesses(*Item);
      SmallVector<Function *> Reached = {Item->getFunction()};
      for (const ForkCall *Fork : Accesses.Forks)
        Reached.push_back(Fork->getRegion());
      for (Function *F : Reached)
        if (Involved.insert(F))
          Changed.insert(F);
      for (Instruction *I : Accesses.Escapes)
        if (auto *Call = dyn_cast<CallInst>(I); Call && canInline(*Call))
          Calls.insert(Call);
      for (LoadInst *Load : Accesses.Loads) {
        findValueCalls(*Load, Calls);
        if (auto *Choice = dyn_cast<PHINode>(Load->getPointerOperand()))
          Choices.insert(Choice);
      }
    }

    for (PHINode *Choice : Choices)
      if (Function *F = Choice->getFunction(); loadInPredecessors(*Choice))
        Changed.insert(F);
    for (CallInst *Call : Calls) {
      Function *Caller = Call->getFunction();
      InlineFunctionInfo Info;
      if (!InlineFunction(*Call, Info, /*MergeAttributes=*/false,
                          /*CalleeAAR=*/nullptr, /*InsertLifetime=*/false)
               .isSuccess())
        continue;
      Changed.insert(Caller);
      ++NumInlined;
    }
    for (Function *F : Changed) {
      runPass(SROAPass(SROAOptions::PreserveCFG), *F);
      runPass(InstSimplifyPass(), *F);
    }
    return !Changed.empty();
  }

  /// The two sides of `h[k] = h[k] + x` get one address. The accesses are
  /// volatile meanwhile, or one update would take its old value from another.
  void mergeAddresses() {
    SmallVector<WeakVH> Pinned;
    for (ItemCall *Item : getCandidates()) {
      const ArrayAccesses Accesses = findAccesses(*Item);
      Pinned.append(Accesses.Loads.begin(), Accesses.Loads.end());
      Pinned.append(Accesses.Stores.begin(), Accesses.Stores.end());
    }
    auto SetVolatile = [&](bool IsVolatile) {
      for (Value *Access : Pinned)
        if (auto *Load = dyn_cast_or_null<LoadInst>(Access))
          Load->setVolatile(IsVolatile);
        else if (Access)
          cast<StoreInst>(Access)->setVolatile(IsVolatile);
    };
    SetVolatile(true);
    for (Function *F : Involved)
      runPass(EarlyCSEPass(/*UseMemorySSA=*/true), *F);
    SetVolatile(false);
  }

  /// `x > h[k] ? x : h[k]` gets one load.
  void mergeLoads(const ArrayAccesses &Accesses) {
    SmallVector<LoadInst *> Kept(Accesses.Loads.getArrayRef());
    for (LoadInst *Load : Accesses.Loads) {
      Function &F = *Load->getFunction();
      const DominatorTree &DT = FAM.getResult<DominatorTreeAnalysis>(F);
      auto *Earlier = find_if(Kept, [&](const LoadInst *Other) {
        return Other != Load && Other->getType() == Load->getType() &&
               Other->getPointerOperand() == Load->getPointerOperand() &&
               DT.dominates(Other, Load) &&
               !mayBeWrittenBetween(*Other, *Load, Accesses);
      });
      if (Earlier == Kept.end())
        continue;
      Load->replaceAllUsesWith(*Earlier);
      erase(Kept, Load);
      Load->eraseFromParent();
    }
  }

  Module &M;
  FunctionAnalysisManager &FAM;
  /// The functions in which the arrays are used.
  SetVector<Function *> Involved;
};

} // namespace

void gpu::exposeAccesses(Module &M, FunctionAnalysisManager &FAM) {
  Exposer(M, FAM).run();
}
