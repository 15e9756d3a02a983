//===- OpenMPInlineRegions.cpp - Kernels without forks --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A fork costs a team some ten barriers, and the runtime's state in shared
// memory. In a kernel such as
//
//   #pragma omp target teams distribute
//   for (int r = 0; r < rows; ++r) {
//     double s = 0;
//     #pragma omp parallel for reduction(+ : s)
//     for (int c = 0; c < columns; ++c) s += a[r][c];
//     y[r] = s;
//   }
//
// that is more than a row's work. This pass makes it a parallel kernel, as a
// CUDA programmer would write it: all threads run the serial code, and each
// region follows in place. It works on a copy, which it drops at any obstacle:
//
//  1. Inline all serial code, and check that every thread can run it.
//  2. Inline the regions.
//  3. Give the team's variables their places. See OpenMPTeamVariables.cpp.
//  4. Guard the serial code's stores. See OpenMPSerialCode.cpp.
//
// The runtime's state says throughout that the block is in a parallel region.
// So regions may call any function, but the serial code none that could ask.
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/IPO/OpenMPInlineRegions.h"
#include "OpenMPExposeAccesses.h"
#include "OpenMPSerialCode.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/Frontend/OpenMP/OMPOptSwitches.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

#define DEBUG_TYPE "openmp-inline-regions"

STATISTIC(NumKernelsWithoutForks, "Number of kernels whose forks were removed");

/// Users ask for all remarks on OpenMP by this name.
static constexpr char KernelRemarkSource[] = "openmp-opt";

/// Whether \p F, or a function that it may call, has a call that \p Matches.
static bool reaches(const Function &F,
                    function_ref<bool(const CallBase &)> Matches) {
  SmallSetVector<const Function *, 16> Reached;
  Reached.insert(&F);
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    for (const Instruction &I : instructions(Reached[Next]))
      if (const auto *Call = dyn_cast<CallBase>(&I)) {
        if (Matches(*Call))
          return true;
        if (const Function *Callee = Call->getCalledFunction())
          Reached.insert(Callee);
      }
  return false;
}

/// Whether \p Call goes to the program's code in another file.
static bool isUnknown(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return !Callee || (Callee->isDeclaration() && !Callee->isIntrinsic() &&
                     !Callee->getName().starts_with("__") &&
                     !Callee->getName().starts_with("omp_get_"));
}

/// Emit what the runtime would answer \p Call, if the kernel can tell alone.
/// \returns whether the call is needed no more.
static bool answerQuery(CallBase &Call, bool IsInRegion, bool IsGeneric) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration())
    return false;
  const StringRef Name = Callee->getName();
  if (Name == getRuntimeName(OMPRTL___kmpc_push_proc_bind))
    return true;
  const auto Query = StringSwitch<std::optional<Primitive>>(Name)
                         .Case("omp_get_team_num", Primitive::TeamId)
                         .Case("omp_get_num_teams", Primitive::NumTeams)
                         .Cases("omp_get_thread_num",
                                "__kmpc_global_thread_num", Primitive::ThreadId)
                         .Case("omp_get_num_threads", Primitive::BlockSize)
                         .Case("__kmpc_barrier", Primitive::BlockBarrier)
                         .Default(std::nullopt);
  std::optional<Primitive> Answer = Query;
  for (auto [OfRegion, OfBlock] :
       {std::pair(Primitive::RegionThreadId, Primitive::ThreadId),
        std::pair(Primitive::RegionSize, Primitive::BlockSize),
        std::pair(Primitive::RegionBarrier, Primitive::BlockBarrier)})
    if (Name == getName(OfRegion))
      Answer = OfBlock;
  if (!Answer ||
      (Answer != Primitive::BlockBarrier && !Call.getType()->isIntegerTy(32)))
    return false;

  // Serial code is that of a team's only thread.
  IRBuilder<> B(&Call);
  if (!IsInRegion && Answer == Primitive::ThreadId)
    Call.replaceAllUsesWith(B.getInt32(0));
  else if (!IsInRegion && Answer == Primitive::BlockSize)
    Call.replaceAllUsesWith(B.getInt32(1));
  else if (IsInRegion || !IsGeneric || Answer != Primitive::BlockBarrier)
    Call.replaceAllUsesWith(emitPrimitive(B, *Answer));
  return true;
}

namespace {

class RegionInliner {
public:
  RegionInliner(Function &Body, KernelEnvironment Environment,
                FunctionAnalysisManager &FAM)
      : Kernel(Body, FAM), Environment(Environment),
        IsGeneric(Environment.getExecMode() == OMP_TGT_EXEC_MODE_GENERIC) {}

  /// An obstacle points into the copy, which lives as long as this does.
  std::optional<Obstacle> run() {
    inlineSerialCode();
    if (std::optional<Obstacle> Found = checkSerialCode())
      return Found;
    TeamVariables Variables(Kernel, IsGeneric);
    for (ForkCall *Fork : Kernel.find<ForkCall>())
      if (!Kernel.tryToInlineRegion(*Fork))
        return Obstacle{"a parallel region cannot be inlined", nullptr};
    if (std::optional<Obstacle> Found = checkReductions())
      return Found;
    if (std::optional<Obstacle> Found = Variables.place())
      return Found;
    // Functions that get a team's variables have been inlined since.
    if (std::optional<Obstacle> Found = checkReductions())
      return Found;

    answerQueries();
    endRegions();
    if (IsGeneric)
      guardSerialCode(Kernel, Variables);
    Variables.createShared();
    finish();
    return std::nullopt;
  }

private:
  void answerQueries() {
    for (CallBase *Call : Kernel.find<CallBase>())
      if (answerQuery(*Call, Kernel.isInRegion(*Call), IsGeneric))
        Call->eraseFromParent();
  }

  void inlineSerialCode() {
    while (count_if(Kernel.find<CallBase>(),
                    [&](CallBase *Call) { return Kernel.tryToInline(*Call); }))
      ;
    removeUnreachableBlocks(Kernel.F);
    SmallVector<CallBase *> Calls = Kernel.find<CallBase>();
    erase_if(Calls, [](const CallBase *Call) {
      return !isCallOf(Call, OMPRTL___kmpc_alloc_shared);
    });
    for (CallBase *Call : Calls)
      moveToStack(*Call);
    answerQueries();
    Kernel.promoteVariables();
  }

  std::optional<Obstacle> checkSerialCode() const {
    for (const Instruction &I : instructions(Kernel.F)) {
      if (const auto *Fork = dyn_cast<ForkCall>(&I)) {
        if (!Fork->takesAllThreads())
          return Obstacle{"has 'num_threads' or 'if'; use 'thread_limit'", &I};
      } else if (const StringRef Why = findReasonToFork(I, IsGeneric);
                 !Why.empty()) {
        return Obstacle{Why, &I};
      }
    }
    return std::nullopt;
  }

  /// Larger items may narrow their region, or have bins that forks protect.
  std::optional<Obstacle> checkReductions() const {
    for (BeginCall *Construct : Kernel.find<BeginCall>()) {
      const ConstructDescription Description = Construct->describe();
      if (Description.Who != Scope::Thread &&
          !fitInRegisters(Description.Items))
        return Obstacle{"has a reduction that does not fit in registers",
                        Construct};
    }
    return std::nullopt;
  }

  void endRegions() {
    const bool MaySetICVs = reaches(Kernel.F, isUnknown);
    for (const FlatKernel::Region &R : Kernel.Regions) {
      IRBuilder<> B(R.Entry, R.Entry->begin());
      // In an SPMD kernel, threads may take different paths between the forks.
      if (!IsGeneric)
        emitPrimitive(B, Primitive::BlockBarrier);
      if (BasicBlock *Last = R.Exit->getSinglePredecessor()) {
        B.SetInsertPoint(Last->getTerminator());
        if (MaySetICVs)
          emitPrimitive(B, Primitive::LeaveRegion);
        if (!IsGeneric)
          emitPrimitive(B, Primitive::BlockBarrier);
      }
    }
  }

  void finish() {
    for (CallBase *Call : Kernel.find<CallBase>())
      if (isCallOf(Call, OMPRTL___kmpc_target_deinit))
        Call->eraseFromParent();
    // The optimizer would move accesses through these across the barriers.
    for (Function *F : {&Kernel.F, Environment.getKernel()})
      for (Argument &Parameter : F->args())
        Parameter.removeAttr(Attribute::NoAlias);
    if (IsGeneric) {
      Environment.setExecMode(OMP_TGT_EXEC_MODE_GENERIC_SPMD);
      Environment.exportConstant("any_team_size", 1);
    }
    assumeRegionIsBlock(Kernel.F);
    Kernel.replaceOriginal();
  }

  FlatKernel Kernel;
  KernelEnvironment Environment;
  bool IsGeneric;
};

} // namespace

template <typename Remark>
static void report(const Function &Body, const Twine &Text) {
  Body.getContext().diagnose(Remark(KernelRemarkSource, "Kernel", &Body)
                             << Text.str());
}

static std::string explain(const Obstacle &Found) {
  if (!Found.Where)
    return Found.Reason.str();
  const DILocation *Where = Found.Where->getDebugLoc();
  const unsigned Line = Where ? Where->getLine() : 0;
  return ((Line ? "line " + Twine(Line) : Twine("it")) + " " + Found.Reason)
      .str();
}

/// \returns whether \p Body has changed.
static bool runOnKernel(Function &Body, KernelEnvironment Environment,
                        bool Optimize, FunctionAnalysisManager &FAM) {
  if (isParallelKernel(Body)) {
    report<OptimizationRemark>(Body, "The kernel does not fork.");
    return false;
  }
  if (!reaches(Body, [](const CallBase &C) { return isa<ForkCall>(C); })) {
    if (Environment.getExecMode() == OMP_TGT_EXEC_MODE_GENERIC &&
        !reaches(Body, isUnknown))
      report<OptimizationRemarkMissed>(
          Body, "The kernel runs on one thread of each team: it has no "
                "parallel region; add 'parallel' to its loop.");
    return false;
  }
  if (!Optimize || isDisabled(OptSwitch::All, Body) ||
      isDisabled(OptSwitch::SPMDization, Body)) {
    report<OptimizationRemarkMissed>(Body,
                                     "The kernel forks: it is not optimized.");
    return false;
  }
  if (RegionInliner Inliner(Body, Environment, FAM);
      const std::optional<Obstacle> Found = Inliner.run()) {
    report<OptimizationRemarkMissed>(
        Body, "The kernel forks: " + explain(*Found) + ".");
    return false;
  }
  makeParallelKernel(Body);
  report<OptimizationRemark>(Body, "The kernel does not fork: all threads of a "
                                   "team run the code around its regions.");
  ++NumKernelsWithoutForks;
  return true;
}

PreservedAnalyses OpenMPInlineRegionsPass::run(Module &M,
                                               ModuleAnalysisManager &AM) {
  SmallVector<std::pair<Function *, KernelEnvironment>> Kernels;
  for (const StringRef Name : {getRuntimeName(OMPRTL___kmpc_target_init),
                               getName(Primitive::ParallelKernelInit)})
    if (Function *Init = M.getFunction(Name))
      for (User *U : Init->users())
        if (isCallOf(U, Name))
          Kernels.push_back({cast<CallInst>(U)->getFunction(),
                             getEnvironment(*cast<CallInst>(U))});

  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  // A list of uses has the latest first.
  for (auto [Body, Environment] : reverse(Kernels))
    Changed |= runOnKernel(*Body, Environment, Optimize, FAM);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
