//===- OpenMPExposeAccesses.cpp - Code that can be followed ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMPExposeAccesses.h"
#include "OpenMPArrayAccesses.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

#define DEBUG_TYPE "openmp-reductions"

STATISTIC(NumInlined,
          "Number of calls inlined to see what they do with an item");

/// How deep the calls may be that an array is passed through.
static constexpr unsigned MaxRounds = 16;
/// Nothing is inlined into a function of more instructions than this.
static constexpr unsigned MaxCallerSize = 50000;
/// A function that only gets an element's value is inlined up to this size.
static constexpr unsigned MaxValueCalleeSize = 100;

bool gpu::isWanted(const ItemCall &Item, Wanted Kind) {
  const ItemDescription Description = Item.describe().Description;
  return Kind == Wanted::Sums
             ? Description.Sum == SumForm::Numbers
             : mayGetBins(Description, Item.getConstruct()->getPurpose());
}

SmallVector<ItemCall *> gpu::getWantedItems(const Module &M, Wanted Kind) {
  SmallVector<ItemCall *> Items = getCalls<ItemCall>(M);
  erase_if(Items, [&](const ItemCall *Item) { return !isWanted(*Item, Kind); });
  return Items;
}

void gpu::moveToStack(CallBase &Call) {
  const auto *Size = dyn_cast<ConstantInt>(Call.getArgOperand(0));
  if (!Size)
    return;
  IRBuilder<> B(&*Call.getFunction()->getEntryBlock().begin());
  AllocaInst *Variable =
      B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Size->getZExtValue()),
                     nullptr, Call.getName());
  Variable->setAlignment(Call.getRetAlign().value_or(Align(16)));
  for (User *U : make_early_inc_range(Call.users()))
    if (isCallOf(U, OMPRTL___kmpc_free_shared))
      cast<Instruction>(U)->eraseFromParent();
  Call.replaceAllUsesWith(B.CreateAddrSpaceCast(Variable, Call.getType()));
  Call.eraseFromParent();
}

static bool canInline(const CallBase &Call) {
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

static bool isSmall(const CallBase &Call) {
  return canInline(Call) &&
         Call.getCalledFunction()->getInstructionCount() <= MaxValueCalleeSize;
}

/// Add the calls of small functions, such as fmax, that get the value \p V.
static void findValueCalls(Value &V, SetVector<CallBase *> &Calls) {
  for (User *U : V.users()) {
    auto *Call = dyn_cast<CallBase>(U);
    if (Call && isSmall(*Call))
      Calls.insert(Call);
    else if (isa<CastInst>(U) || Call)
      findValueCalls(*U, Calls);
  }
}

/// Whether \p Address is only accessed, and so stays with its thread.
static bool isOnlyAccessed(const Value &Address) {
  return all_of(Address.uses(), [](const Use &U) {
    const User *I = U.getUser();
    if (isa<GetElementPtrInst>(I))
      return isOnlyAccessed(*I);
    return isa<StoreInst>(I)
               ? U.getOperandNo() == StoreInst::getPointerOperandIndex()
               : isa<LoadInst, MemIntrinsic>(I) ||
                     isCallOf(I, OMPRTL___kmpc_free_shared);
  });
}

/// Add what hides the way of a copy that \p Start makes of a sum, or stores in
/// it: the calls of small functions that get it, by value or in a variable, and
/// those variables if they are globalized. std::complex has both.
static void findHiddenCopies(Instruction &Start, SetVector<CallBase *> &Calls,
                             SetVector<CallBase *> &Variables) {
  SmallSetVector<Value *, 16> Reached;
  auto ReachVariable = [&](Value *Address) {
    Value *Variable = getUnderlyingObject(Address);
    const bool IsGlobalized = isCallOf(Variable, OMPRTL___kmpc_alloc_shared);
    if (IsGlobalized || isa<AllocaInst>(Variable))
      Reached.insert(Variable);
    if (IsGlobalized && isOnlyAccessed(*Variable) &&
        isa<Constant>(cast<CallBase>(Variable)->getArgOperand(0)))
      Variables.insert(cast<CallBase>(Variable));
  };
  auto Visit = [&](Instruction &I) {
    if (auto *Copy = dyn_cast<MemTransferInst>(&I))
      ReachVariable(Copy->getDest());
    else if (auto *Store = dyn_cast<StoreInst>(&I))
      ReachVariable(Store->getPointerOperand());
    else if (auto *Call = dyn_cast<CallBase>(&I); Call && isSmall(*Call))
      Calls.insert(Call);
    else
      Reached.insert(&I);
  };
  if (auto *Copy = dyn_cast<MemTransferInst>(&Start))
    ReachVariable(Copy->getSource());
  Visit(Start);
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    for (User *U : Reached[Next]->users())
      Visit(*cast<Instruction>(U));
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

/// Give \p Fork a region of its own, if it has to share one.
static void cloneRegion(Instruction &Fork) {
  Function *Region = getForkedRegion(Fork);
  if (isOnlyStart(Fork, *Region))
    return;
  ValueToValueMapTy Copies;
  Function *Copy = CloneFunction(Region, Copies);
  Fork.replaceUsesOfWith(Region, Copy);
  if (auto *OnGPU = dyn_cast<ForkCall>(&Fork))
    if (auto *Wrapper = dyn_cast<Function>(OnGPU->getWrapper())) {
      Copies[Region] = Copy;
      Fork.replaceUsesOfWith(Wrapper, CloneFunction(Wrapper, Copies));
    }
}

namespace {

class Exposer {
public:
  Exposer(Module &M, FunctionAnalysisManager &FAM, Wanted Kind)
      : M(M), FAM(FAM), Kind(Kind) {}

  void run() {
    for (unsigned Round = 0; Round != MaxRounds && inlineOneLevel(); ++Round)
      ;
    mergeAddresses();
    for (ItemCall *Item : getWantedItems(M, Kind))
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

  /// What stands in the way of the search.
  struct Obstacles {
    SetVector<CallBase *> Calls;
    SetVector<PHINode *> Choices;
    /// Only for sums: globalized variables, and forks that share a region.
    SetVector<CallBase *> Variables;
    SetVector<Instruction *> Forks;
  };

  void findObstacles(const ArrayAccesses &Accesses, Obstacles &Found) const {
    for (Instruction *I : Accesses.Escapes)
      if (auto *Call = dyn_cast<CallBase>(I); Call && canInline(*Call))
        Found.Calls.insert(Call);
    for (LoadInst *Load : Accesses.Loads) {
      if (Kind == Wanted::Sums)
        findHiddenCopies(*Load, Found.Calls, Found.Variables);
      else
        findValueCalls(*Load, Found.Calls);
      if (auto *Choice = dyn_cast<PHINode>(Load->getPointerOperand()))
        Found.Choices.insert(Choice);
    }
    if (Kind != Wanted::Sums)
      return;
    for (Instruction *I : Accesses.Escapes) {
      const Function *Region = getForkedRegion(*I);
      if (Region && !Region->isDeclaration() && !isOnlyStart(*I, *Region))
        Found.Forks.insert(I);
      else if (isa<MemTransferInst>(I))
        findHiddenCopies(*I, Found.Calls, Found.Variables);
    }
  }

  /// \returns whether anything has changed.
  bool inlineOneLevel() {
    SetVector<Function *> Changed;
    Obstacles Found;
    for (ItemCall *Item : getWantedItems(M, Kind)) {
      const ArrayAccesses Accesses = findAccesses(*Item);
      SmallVector<Function *> Reached = {Item->getFunction()};
      append_range(Reached, make_second_range(Accesses.Forks));
      for (Function *F : Reached)
        if (Involved.insert(F))
          Changed.insert(F);
      findObstacles(Accesses, Found);
    }

    for (PHINode *Choice : Found.Choices)
      if (Function *F = Choice->getFunction(); loadInPredecessors(*Choice))
        Changed.insert(F);
    for (CallBase *Variable : Found.Variables) {
      Changed.insert(Variable->getFunction());
      moveToStack(*Variable);
    }
    SetVector<Function *> Callees;
    for (CallBase *Call : Found.Calls) {
      Function *Caller = Call->getFunction();
      Callees.insert(Call->getCalledFunction());
      InlineFunctionInfo Info;
      if (!InlineFunction(*Call, Info, /*MergeAttributes=*/false,
                          /*CalleeAAR=*/nullptr, /*InsertLifetime=*/false)
               .isSuccess())
        continue;
      Changed.insert(Caller);
      ++NumInlined;
    }
    // What has been inlined may have been all that shared a region.
    if (Found.Calls.empty())
      for (Instruction *Fork : Found.Forks)
        cloneRegion(*Fork);
    for (Function *F : Changed)
      promoteVariables(*F);
    if (Kind == Wanted::Sums)
      for (Function *Callee : Callees)
        eraseIfDead(*Callee);
    return !Changed.empty() || !Found.Forks.empty();
  }

  void promoteVariables(Function &F) {
    // On a host, a region that OpenMPIRBuilder has outlined has its variables
    // in later blocks, where SROA does not look.
    if (!isGPU(M))
      while (BasicBlock *Next = F.getEntryBlock().getSingleSuccessor())
        if (!MergeBlockIntoPredecessor(Next))
          break;
    runPass(SROAPass(SROAOptions::PreserveCFG), F);
    runPass(InstSimplifyPass(), F);
  }

  /// Its forks would count as other starts of their regions.
  void eraseIfDead(Function &F) {
    if (!F.hasLocalLinkage() || !F.use_empty())
      return;
    Involved.remove(&F);
    FAM.clear(F, F.getName());
    F.eraseFromParent();
  }

  /// The two sides of `h[k] = h[k] + x` get one address. The accesses are
  /// volatile meanwhile, or one update would take its old value from another.
  void mergeAddresses() {
    SmallVector<WeakVH> Pinned;
    for (ItemCall *Item : getWantedItems(M, Kind)) {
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
  Wanted Kind;
  /// The functions in which the arrays are used.
  SetVector<Function *> Involved;
};

} // namespace

void gpu::exposeAccesses(Module &M, FunctionAnalysisManager &FAM, Wanted Kind) {
  Exposer(M, FAM, Kind).run();
}
