//===- OpenMPReductions.cpp - Plan GPU reductions -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Front ends only describe their reductions. This pass completes the
// description with what takes the whole module to know, asks the planner of
// OMPGPUPlan.h, and has the plan emitted:
//
//  1. For each array that threads might share, it finds out whether the
//     construct only updates elements.
//  2. It groups the constructs that one kernel may reach. Each group has one
//     plan, and one block of shared memory.
//  3. It makes the updates of shared arrays atomic, and replaces the calls that
//     described the constructs.
//
// Nothing here depends on the optimization level, and so no strategy does.
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/IPO/OpenMPReductions.h"
#include "OpenMPArrayAccesses.h"
#include "OpenMPArrayUpdates.h"
#include "OpenMPExposeAccesses.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Support/Debug.h"
#include <set>

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

#define DEBUG_TYPE "openmp-reductions"

STATISTIC(NumOwn, "Number of items in registers or on the stack");
STATISTIC(NumBins, "Number of items that threads share");
STATISTIC(NumCopies, "Number of items with copies in global memory");

/// Users ask for all remarks on OpenMP by this name.
static constexpr char RemarkSource[] = "openmp-opt";

static bool isPassedAsPointer(const Use &U) {
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  return Call ? !Call->isCallee(&U) : isa<Instruction>(U.getUser());
}

namespace {

/// What one or more kernels may reach. No kernel reaches two groups.
struct Group {
  SmallVector<BeginCall *> Constructs;
  SmallVector<ScanMemoryCall *> Scans;
  /// Whether it is reached through a pointer, as a forked region is. A back end
  /// then counts its shared memory for every kernel that makes such calls.
  bool IsForAnyKernel = false;
};

class ReductionPlanner {
public:
  explicit ReductionPlanner(Module &M) : M(M) {
    constexpr unsigned SharedAddressSpace = 3;
    for (const GlobalVariable &Variable : M.globals())
      if (Variable.getAddressSpace() == SharedAddressSpace)
        VariableBytes +=
            M.getDataLayout().getTypeAllocSize(Variable.getValueType());
  }

  void run() {
    for (NoteCall *Note : getCalls<NoteCall>(M)) {
      if (Note->isMissed())
        remark<OptimizationRemarkMissed>(*Note, "Plan", Note->getText());
      else
        remark<OptimizationRemark>(*Note, "Plan", Note->getText());
      Note->eraseFromParent();
    }
    // An item's answer depends on the constructs inside, so all come first.
    for (ItemCall *Item : getCalls<ItemCall>(M))
      findOtherUse(*Item);
    for (auto &[Item, Updates] : Uses) {
      if (!Updates.Other)
        continue;
      // The remark names a line of the construct, not of an inlined function.
      const DILocation *Where = Updates.Other->getDebugLoc();
      while (Where && Where->getInlinedAt())
        Where = Where->getInlinedAt();
      OtherUses[Item] = Where ? Where->getLine() : 0;
    }
    for (auto &[Item, Updates] : Uses)
      if (!Updates.Other)
        makeAtomic(*Item, Updates);
    for (auto &Entry : findGroups())
      lower(Entry.second);
  }

private:
  /// A loop's body may have been emitted twice, or a function inlined.
  template <typename Remark>
  void remark(Instruction &At, StringRef Name, const Twine &Text) {
    const DILocation *Where = At.getDebugLoc();
    if (Where && !Remarked
                      .insert({Where->getFile(), Where->getLine(),
                               Where->getColumn(), Text.str()})
                      .second)
      return;
    M.getContext().diagnose(Remark(RemarkSource, Name, &At) << Text.str());
  }

  /// Where the construct does more with \p Item than update elements, if it
  /// does. A construct inside that repeats the reduction may share the bins.
  Instruction *findOtherUse(ItemCall &Item) {
    if (!isWanted(Item, Wanted::Bins))
      return &Item;
    if (auto *Known = Uses.find(&Item); Known != Uses.end())
      return Known->second.Other;
    // A recursive function may pass the item to its own construct.
    Uses[&Item].Other = &Item;

    const ArrayAccesses Accesses = findAccesses(Item);
    ArrayUpdates Updates = findUpdates(Item, Accesses);
    for (ItemCall *Inner : Accesses.InnerItems)
      if (!Updates.Other)
        Updates.Other = findOtherUse(*Inner);
    LLVM_DEBUG(if (Updates.Other) dbgs() << "Other use of" << Item << ":\n"
                                         << *Updates.Other << "\n");
    return (Uses[&Item] = std::move(Updates)).Other;
  }

  MapVector<Function *, Group> findGroups() {
    SmallVector<BeginCall *> Constructs = getCalls<BeginCall>(M);
    SmallVector<ScanMemoryCall *> Scans = getCalls<ScanMemoryCall>(M);
    SetVector<Function *> Reaching;
    for (BeginCall *Call : Constructs)
      Reaching.insert(Call->getFunction());
    for (ScanMemoryCall *Call : Scans)
      Reaching.insert(Call->getFunction());

    EquivalenceClasses<Function *> Classes;
    Function *AddressTaken = nullptr;
    for (size_t Next = 0; Next != Reaching.size(); ++Next) {
      Function *F = Reaching[Next];
      Classes.insert(F);
      if (any_of(F->uses(), isPassedAsPointer)) {
        AddressTaken = AddressTaken ? AddressTaken : F;
        Classes.unionSets(F, AddressTaken);
      }
      for (User *U : F->users())
        if (auto *I = dyn_cast<Instruction>(U)) {
          Reaching.insert(I->getFunction());
          Classes.unionSets(F, I->getFunction());
        }
    }

    MapVector<Function *, Group> Groups;
    auto GetGroup = [&](Function *F) -> Group & {
      return Groups[Classes.getLeaderValue(F)];
    };
    // A list of uses has the latest first.
    for (BeginCall *Call : reverse(Constructs))
      GetGroup(Call->getFunction()).Constructs.push_back(Call);
    for (ScanMemoryCall *Call : Scans)
      GetGroup(Call->getFunction()).Scans.push_back(Call);
    if (AddressTaken)
      GetGroup(AddressTaken).IsForAnyKernel = true;
    return Groups;
  }

  ConstructDescription describe(BeginCall &Construct) {
    ConstructDescription Result = Construct.describe();
    for (auto [Item, Call] : zip_equal(Result.Items, Construct.getItems()))
      if (auto Known = OtherUses.find(Call); Known != OtherUses.end())
        Item.OtherUse = Known->second;
    return Result;
  }

  void report(BeginCall &Construct, const ConstructDescription &Description,
              ArrayRef<ItemPlan> Plans) {
    const SmallVector<ItemCall *, 2> Items = Construct.getItems();
    for (auto [Index, Plan] : enumerate(Plans)) {
      NumOwn += Plan.Kind == Strategy::Own;
      NumBins += Plan.Kind == Strategy::Bins;
      NumCopies += Plan.Kind == Strategy::Copies;
      assert((Plan.Kind == Strategy::Bins) ==
                 (Uses.count(Items[Index]) && !OtherUses.count(Items[Index])) &&
             "Only the updates of bins are atomic, and all of them are");
      const StringRef Name = Items[Index]->describe().Name;
      if (!Name.empty())
        remark<OptimizationRemark>(*Items[Index], "Reduction",
                                   "Reduction of '" + Name + "' " +
                                       explain(Description, Index, Plan) + ".");
    }
  }

  void lower(const Group &G) {
    SharedMemoryNeeds Needs;
    Needs.VariableBytes = VariableBytes;
    for (const ScanMemoryCall *Scan : G.Scans) {
      Needs.ScanBytes = std::max(Needs.ScanBytes, Scan->getBytes());
      Needs.ScanAlignment = std::max(Needs.ScanAlignment, Scan->getAlignment());
    }
    SmallVector<ConstructDescription> Descriptions;
    for (BeginCall *Construct : G.Constructs)
      Descriptions.push_back(describe(*Construct));
    const Function &Any = G.Scans.empty() ? *G.Constructs.front()->getFunction()
                                          : *G.Scans.front()->getFunction();
    const ReductionsPlan Plan =
        planReductions(Descriptions, Needs, getWaveSize(Any));

    const SharedMemory Memory(M, Plan, G.IsForAnyKernel);
    for (ScanMemoryCall *Scan : G.Scans) {
      Scan->replaceAllUsesWith(Memory.Exchange);
      Scan->eraseFromParent();
    }
    for (auto [Construct, Description, Items] :
         zip_equal(G.Constructs, Descriptions, Plan.Constructs))
      report(*Construct, Description, Items);
    for (auto [Construct, Items] : zip_equal(G.Constructs, Plan.Constructs))
      lowerConstruct(*Construct, Items, Memory);
  }

  Module &M;
  /// The shared memory that the program has asked for itself.
  uint64_t VariableBytes = 0;
  /// For the items that may get bins, and for those of them that do not.
  MapVector<ItemCall *, ArrayUpdates> Uses;
  DenseMap<ItemCall *, unsigned> OtherUses;
  std::set<std::tuple<const DIFile *, unsigned, unsigned, std::string>>
      Remarked;
};

} // namespace

PreservedAnalyses OpenMPReductionsPass::run(Module &M,
                                            ModuleAnalysisManager &AM) {
  const StringRef Names[] = {
      BeginCall::getCalleeName(),      ItemCall::getCalleeName(),
      TakesPartCall::getCalleeName(),  NumThreadsCall::getCalleeName(),
      NumTeamsCall::getCalleeName(),   EndCall::getCalleeName(),
      ScanMemoryCall::getCalleeName(), NoteCall::getCalleeName()};
  if (none_of(Names, [&](StringRef Name) { return M.getFunction(Name); }))
    return PreservedAnalyses::all();

  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  exposeAccesses(M, FAM, Wanted::Bins);
  ReductionPlanner(M).run();
  for (const StringRef Name : Names)
    if (Function *Callee = M.getFunction(Name))
      Callee->eraseFromParent();
  return PreservedAnalyses::none();
}
