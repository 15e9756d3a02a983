//===- AMDGPUWaveLocks.cpp - OpenMP locks within a wave -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The lanes of a wave run in lockstep. If two want one lock, the lane that gets
// it waits at the end of the spin loop for the other, which spins for ever. So
// the code from taking a lock to releasing it, a section, is put in a loop:
//
//   for (Waiting = ballot(true); Waiting; Waiting &= Waiting - 1)
//     if (Lane == countr_zero(Waiting))
//       section;
//
// A lane then only ever spins for a lock that another wave holds. A function
// that leaves the release to its caller, or the reverse, is inlined first.
//
// A section that has a barrier in it needs all lanes at once, and is left as it
// is. That works as long as no two lanes of a wave wait for the same lock.
//
//===----------------------------------------------------------------------===//

#include "AMDGPUWaveLocks.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"
#include "llvm/Transforms/Utils/Local.h"

#include <set>

using namespace llvm;

namespace {

enum class LockCall { None, Set, Test, Unset };

using BlockSet = SmallSetVector<BasicBlock *, 16>;
using FunctionSet = SmallSetVector<const Function *, 16>;

/// The locks that a thread may hold at the end of a block, on one path.
struct Holding {
  /// The count stops here, so that walk() ends on a loop that takes locks.
  static constexpr int MaxLocks = 8;

  BasicBlock *Block = nullptr;
  int NumLocks = 0;
  /// The omp_test_lock that was the path's last lock call. If the path gets to
  /// it again, that try has failed, and so NumLocks must not count it twice.
  const Instruction *LastTest = nullptr;

  bool operator<(const Holding &Other) const {
    return std::tie(Block, NumLocks, LastTest) <
           std::tie(Other.Block, Other.NumLocks, Other.LastTest);
  }
};

} // namespace

static const Function *getCallee(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call ? dyn_cast<Function>(
                    Call->getCalledOperand()->stripPointerCastsAndAliases())
              : nullptr;
}

static LockCall classify(const Function *Callee) {
  return StringSwitch<LockCall>(Callee ? Callee->getName() : "")
      .Case("omp_set_lock", LockCall::Set)
      .Case("omp_test_lock", LockCall::Test)
      .Case("omp_unset_lock", LockCall::Unset)
      .Default(LockCall::None);
}

static LockCall classify(const Instruction &I) {
  return classify(getCallee(I));
}

static bool acquires(const Instruction &I) {
  return classify(I) == LockCall::Set || classify(I) == LockCall::Test;
}

/// Follow the paths from \p Start, as far as \p GoesOn says for each block.
static void walk(BasicBlock &Start,
                 function_ref<bool(const Holding &)> GoesOn) {
  std::set<Holding> Seen;
  SmallVector<Holding> Open = {{&Start, 0, nullptr}};
  while (!Open.empty()) {
    Holding At = Open.pop_back_val();
    for (const Instruction &I : *At.Block) {
      const LockCall Kind = classify(I);
      if (Kind == LockCall::None || &I == At.LastTest)
        continue;
      At.NumLocks = Kind == LockCall::Unset
                        ? At.NumLocks - 1
                        : std::min(At.NumLocks + 1, Holding::MaxLocks);
      At.LastTest = Kind == LockCall::Test ? &I : nullptr;
    }
    if (Seen.insert(At).second && GoesOn(At))
      for (BasicBlock *Next : successors(At.Block))
        Open.push_back({Next, At.NumLocks, At.LastTest});
  }
}

/// Whether \p F may take a lock for its caller, or release its caller's.
static bool sharesLocksWithCaller(Function &F) {
  int Balance = 0;
  bool Shares = false;
  // walk() sees only the count at the end of each block, and would miss a block
  // that releases the caller's lock and then takes one.
  for (const Instruction &I : instructions(F)) {
    Balance += acquires(I) - (classify(I) == LockCall::Unset);
    Shares |= Balance < 0;
  }
  walk(F.getEntryBlock(), [&](const Holding &At) {
    Shares |= At.NumLocks < 0 ||
              (At.NumLocks && isa<ReturnInst>(At.Block->getTerminator()));
    return !Shares;
  });
  return Shares;
}

static void inlineHalvesOfSections(Module &M) {
  SmallVector<Function *> CalleesFirst;
  CallGraph Calls(M);
  for (auto Group = scc_begin(&Calls); !Group.isAtEnd(); ++Group)
    if (Function *F = Group->front()->getFunction();
        F && !F->isDeclaration() && !Group.hasCycle())
      CalleesFirst.push_back(F);
  for (Function *F : CalleesFirst) {
    if (classify(F) != LockCall::None || !sharesLocksWithCaller(*F))
      continue;
    for (User *U : SmallVector<User *>(F->users())) {
      InlineFunctionInfo Unused;
      if (auto *Call = dyn_cast<CallInst>(U);
          Call && Call->getCalledFunction() == F)
        InlineFunction(*Call, Unused);
    }
  }
}

/// The functions in which a lane may wait for other lanes, at a barrier or a
/// shuffle. __kmpc_parallel_51 is left out: if several lanes call it, the
/// region is nested, has one thread, and passes no barrier.
static FunctionSet findCollectives(const Module &M) {
  FunctionSet Result;
  for (const Function &F : M)
    if (is_contained({Intrinsic::amdgcn_s_barrier,
                      Intrinsic::amdgcn_ds_bpermute,
                      Intrinsic::amdgcn_update_dpp},
                     F.getIntrinsicID()))
      Result.insert(&F);
  for (size_t Next = 0; Next != Result.size(); ++Next)
    for (const User *U : Result[Next]->users())
      if (const auto *Call = dyn_cast<CallInst>(U);
          Call && getCallee(*Call) == Result[Next] &&
          Call->getFunction()->getName() != "__kmpc_parallel_51")
        Result.insert(Call->getFunction());
  return Result;
}

namespace {

class SectionFinder {
public:
  /// Start a block at each acquisition and collective, and end one at each
  /// release.
  SectionFinder(Function &F, const FunctionSet &Collectives) : F(F) {
    removeUnreachableBlocks(F);
    F.getEntryBlock().splitBasicBlock(
        F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    for (Instruction *I :
         SmallVector<Instruction *>(make_pointer_range(instructions(F)))) {
      if (acquires(*I))
        I->getParent()->splitBasicBlock(I);
      else if (Collectives.contains(getCallee(*I)))
        Barriers.insert(I->getParent()->splitBasicBlock(I));
      else if (classify(*I) == LockCall::Unset)
        I->getParent()->splitBasicBlock(I->getNextNode());
    }
  }

  /// The blocks of the section that starts at \p Start, with its only entry
  /// first. None if it has no release, or a barrier.
  SmallVector<BasicBlock *> find(BasicBlock &Start) const {
    BlockSet Section;
    addPathsToReleases(Start, Section);
    if (Section.empty())
      return {};
    const DominatorTree DT(F);
    BasicBlock *Entry = &Start;
    for (size_t Before = 0; Before != Section.size();) {
      Before = Section.size();
      for (BasicBlock *Block : Section)
        Entry = DT.findNearestCommonDominator(Entry, Block);
      Section.insert(Entry);
      for (size_t Next = 0; Next != Section.size(); ++Next) {
        BasicBlock *Block = Section[Next];
        if (Block != Entry && DT.dominates(Entry, Block))
          Section.insert(pred_begin(Block), pred_end(Block));
        if (acquires(Block->front()))
          addPathsToReleases(*Block, Section);
      }
    }
    if (any_of(Section,
               [&](BasicBlock *Block) { return Barriers.contains(Block); }))
      return {};
    SmallVector<BasicBlock *> Blocks = Section.takeVector();
    std::swap(Blocks.front(), *llvm::find(Blocks, Entry));
    return Blocks;
  }

private:
  void addPathsToReleases(BasicBlock &Start, BlockSet &Section) const {
    BlockSet Held;
    BlockSet Leading;
    walk(Start, [&](const Holding &At) {
      if (Barriers.contains(At.Block))
        return false;
      Held.insert(At.Block);
      const Instruction *Last = At.Block->getTerminator()->getPrevNode();
      if (Last && classify(*Last) == LockCall::Unset)
        Leading.insert(At.Block);
      return At.NumLocks > 0;
    });
    for (size_t Next = 0; Next != Leading.size(); ++Next)
      for (BasicBlock *Before : predecessors(Leading[Next]))
        if (Held.contains(Before))
          Leading.insert(Before);
    Section.insert(Leading.begin(), Leading.end());
  }

  Function &F;
  BlockSet Barriers;
};

} // namespace

/// Have the active lanes make \p Call one after another.
static void callInTurn(CallInst &Call) {
  IRBuilder<> B(&Call);
  Value *Active =
      B.CreateIntrinsic(B.getInt64Ty(), Intrinsic::amdgcn_ballot, B.getTrue());
  Value *Lane = B.getInt32(0);
  for (auto Half : {Intrinsic::amdgcn_mbcnt_lo, Intrinsic::amdgcn_mbcnt_hi})
    Lane = B.CreateIntrinsic(Half, {}, {B.getInt32(~0U), Lane});

  BasicBlock *Before = Call.getParent();
  BasicBlock *Header = Before->splitBasicBlock(&Call, "lock.turn");
  BasicBlock *Own = Header->splitBasicBlock(&Call, "lock.own");
  BasicBlock *Latch = Own->splitBasicBlock(Call.getNextNode(), "lock.next");
  BasicBlock *After = Latch->splitBasicBlock(Latch->begin(), "lock.done");
  Header->getTerminator()->eraseFromParent();
  Latch->getTerminator()->eraseFromParent();

  // The result says by which exit the lane has left the section.
  if (Type *Ty = Call.getType(); !Ty->isVoidTy()) {
    PHINode *Earlier = PHINode::Create(Ty, 2, "", Header);
    PHINode *Result = PHINode::Create(Ty, 2, "", Latch);
    Call.replaceAllUsesWith(Result);
    Earlier->addIncoming(Constant::getNullValue(Ty), Before);
    Earlier->addIncoming(Result, Latch);
    Result->addIncoming(Earlier, Header);
    Result->addIncoming(&Call, Own);
  }
  B.SetInsertPoint(Header);
  PHINode *Waiting = B.CreatePHI(B.getInt64Ty(), 2, "lock.waiting");
  Value *First = B.CreateBinaryIntrinsic(Intrinsic::cttz, Waiting, B.getTrue());
  B.CreateCondBr(B.CreateICmpEQ(B.CreateTrunc(First, B.getInt32Ty()), Lane),
                 Own, Latch);

  // The barrier is convergent, which keeps the lanes in the loop together.
  // Without it the optimizer could move the call out of the loop, where all
  // lanes would make it at once.
  B.SetInsertPoint(Latch);
  B.CreateIntrinsic(Intrinsic::amdgcn_wave_barrier, {}, {});
  Value *Rest = B.CreateAnd(Waiting, B.CreateSub(Waiting, B.getInt64(1)));
  B.CreateCondBr(B.CreateIsNotNull(Rest), Header, After);
  Waiting->addIncoming(Active, Before);
  Waiting->addIncoming(Rest, Latch);
}

/// Outline each section of \p F, put the call in the loop over the lanes, and
/// inline it again. As a call, a section has one exit and returns its values
/// through memory, which is what that loop needs.
static void serializeSections(Function &F, const FunctionSet &Collectives) {
  const SectionFinder Sections(F, Collectives);
  SmallVector<Instruction *> Acquisitions;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    if (acquires(Block->front()))
      Acquisitions.push_back(&Block->front());

  SmallVector<Function *> Outlined;
  for (Instruction *Start : Acquisitions) {
    if (Start->getFunction() != &F)
      continue;
    const SmallVector<BasicBlock *> Blocks = Sections.find(*Start->getParent());
    if (Blocks.empty())
      continue;
    CodeExtractor Extractor(Blocks, /*DT=*/nullptr, /*AggregateArgs=*/false,
                            /*BFI=*/nullptr, /*BPI=*/nullptr, /*AC=*/nullptr,
                            /*AllowVarArgs=*/false, /*AllowAlloca=*/true);
    Function *Section =
        Extractor.extractCodeRegion(CodeExtractorAnalysisCache(F));
    if (!Section) {
      F.getContext().diagnose(DiagnosticInfoUnsupported(
          F, "the code that holds this lock cannot be run lane by lane",
          Start->getDebugLoc()));
      continue;
    }
    callInTurn(*cast<CallInst>(Section->user_back()));
    Outlined.push_back(Section);
  }
  for (Function *Section : Outlined) {
    InlineFunctionInfo Unused;
    InlineFunction(*cast<CallInst>(Section->user_back()), Unused);
    Section->eraseFromParent();
  }
}

PreservedAnalyses AMDGPUWaveLocksPass::run(Module &M, ModuleAnalysisManager &) {
  if (none_of(M, [](const Function &F) {
        return classify(&F) == LockCall::Unset &&
               any_of(F.users(), IsaPred<CallInst>);
      }))
    return PreservedAnalyses::all();
  inlineHalvesOfSections(M);
  const FunctionSet Collectives = findCollectives(M);
  for (Function *F : SmallVector<Function *>(make_pointer_range(M)))
    if (any_of(instructions(*F), acquires))
      serializeSections(*F, Collectives);
  return PreservedAnalyses::none();
}
