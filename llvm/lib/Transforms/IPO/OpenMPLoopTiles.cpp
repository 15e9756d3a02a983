//===- OpenMPLoopTiles.cpp - Shape the tiles of GPU loops -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A GPU only fills its memory bus if every thread has several loads in flight.
// How many iterations that takes depends on what the body loads, which is known
// after inlining. So the front end leaves two things open, as calls:
//
//   for (Item = 0; Item < tile_size(); ++Item)
//     body(tile_iteration(Base, Item, Lane, NumLanes, ...));
//
// This pass picks the size, and a width: the number of adjacent iterations that
// go to one lane. With a size of 4 and a width of 2, a warp's tile is dealt as
//
//   lane     0 0 1 1 2 2 ...   0 0 1 1 2 2 ...
//   item     0 1 0 1 0 1 ...   2 3 2 3 2 3 ...
//
// The loads that every iteration makes are then made for all items before the
// first one runs. Where all accesses are to consecutive elements, the stores
// are made after the last, and one wide instruction serves adjacent items if
// the arrays turn out aligned. Everything else stays in the body, in its order,
// and the loop is unrolled. Divisions of the iteration become multiplications.
//
// A test before the loop finds out whether all that is right. If it is not, a
// copy of the loop runs the same items one at a time.
//
// Alignment picks the instructions, never the thread that runs an iteration, so
// it does not change the result of a floating-point reduction.
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/IPO/OpenMPLoopTiles.h"
#include "OpenMPTileDivisions.h"
#include "OpenMPTileEmitter.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Debug.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

#define DEBUG_TYPE "openmp-loop-tiles"

STATISTIC(NumTiledLoops, "Number of loops that got tiles");
STATISTIC(NumWideLoops, "Number of those whose lanes take adjacent iterations");
STATISTIC(NumTestedLoops, "Number of those that depend on a run-time test");

static cl::opt<unsigned> TileBytes(
    "openmp-tile-bytes", cl::init(64), cl::Hidden,
    cl::desc("The most bytes that a thread of a GPU loop loads ahead"));

/// A longer body is bound by its arithmetic, not by memory.
static constexpr uint64_t MaxUnrolledInstructions = 512;
/// Each loop with tiles is in the code several times, and takes as much longer
/// to compile.
static constexpr size_t MaxLoopsPerFunction = 8;
/// Users ask for all remarks on OpenMP by this name.
static constexpr char TileRemarkSource[] = "openmp-opt";

/// Why an item that starts may not end without help from other threads.
static StringRef findObstacle(const Loop &L) {
  if (L.getExitingBlock() != L.getLoopLatch())
    return "its body may stop the program";
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      if (const auto *Call = dyn_cast<CallBase>(&I);
          !isGuaranteedToTransferExecutionToSuccessor(&I) ||
          (Call && Call->isConvergent()))
        return Call ? "its body has a call that is not inlined; define the "
                      "function in this file"
                    : "its body has a volatile store";
  return "";
}

/// Whether the branch into \p Block is known to be taken too seldom to cost any
/// time, like that to where a reproducible sum renews its accumulator.
static bool isRare(const BasicBlock &Block) {
  // This is more than __builtin_expect says.
  constexpr uint64_t MinOdds = 5000;
  const BasicBlock *Test = Block.getSinglePredecessor();
  uint64_t Taken = 0;
  uint64_t Avoided = 0;
  if (!Test || !isa<BranchInst>(Test->getTerminator()) ||
      !extractBranchWeights(*Test->getTerminator(), Taken, Avoided))
    return false;
  if (Test->getTerminator()->getSuccessor(0) != &Block)
    std::swap(Taken, Avoided);
  return Taken * MinOdds < Avoided;
}

/// The number of instructions in \p L, but for those behind a rare branch.
static uint64_t getUsualLength(const Loop &L, const DominatorTree &DT) {
  uint64_t Length = 0;
  SmallVector<const DomTreeNode *> Pending = {DT.getNode(L.getHeader())};
  while (!Pending.empty()) {
    const DomTreeNode *Node = Pending.pop_back_val();
    if (!L.contains(Node->getBlock()) || isRare(*Node->getBlock()))
      continue;
    Length += Node->getBlock()->sizeWithoutDebug();
    append_range(Pending, Node->children());
  }
  return Length;
}

namespace {

/// The loop over the items of a tile.
class ItemLoop {
public:
  ItemLoop(TileIterationCall &Iteration, FunctionAnalysisManager &FAM)
      : Iteration(Iteration), F(*Iteration.getFunction()), FAM(FAM) {}

  TileShape plan() {
    StringRef Obstacle = "its body has a loop";
    if (Loop *Items = findLoop()) {
      Obstacle = findObstacle(*Items);
      if (Obstacle.empty())
        chooseShape(TileBody(Iteration, *Items), Obstacle);
    }
    report(Obstacle);
    return Shape;
  }

  /// Give the loop the planned shape, whose size is already in its bound.
  void transform() {
    FAM.invalidate(F, PreservedAnalyses::none());
    BasicBlock *Block = Iteration.getParent();
    Loop *Items = findLoop();
    const bool RunsEachItem = countsItems(Items);
    Value *IsAligned = nullptr;
    if (RunsEachItem) {
      const TileBody Body(Iteration, *Items);
      TileAccesses Accesses = analyze(Body);
      TileDivisions Divisions(Body, get<LoopAnalysis>());
      [[maybe_unused]] const bool CanMove = Accesses.choose(Shape.Width > 1);
      assert(CanMove && "The body has changed since the plan");
      Value *IsRight = nullptr;
      Body.emitOnce([&](IRBuilderBase &B) {
        IsRight = Accesses.emitIsIndependent(B);
        if (!Divisions.empty())
          IsRight = B.CreateAnd(Divisions.emitIsInRange(B), IsRight);
      });
      if (!isa<Constant>(IsRight) || cast<Constant>(IsRight)->isZeroValue())
        addFallback(*Items, IsRight);
      Divisions.replace();
      IsAligned = moveAccesses(Body, Accesses, Shape);
    }
    resolveIteration(Iteration, Shape);
    FAM.invalidate(F, PreservedAnalyses::none());
    if (!RunsEachItem)
      return;
    Items = get<LoopAnalysis>().getLoopFor(Block);
    Loop *Tiles = Items->getParentLoop();
    unroll(*Items);
    if (IsAligned && canVersion(Tiles, IsAligned))
      unswitch(*Tiles, IsAligned);
  }

private:
  template <typename Analysis> typename Analysis::Result &get() {
    return FAM.getResult<Analysis>(F);
  }

  TileAccesses analyze(const TileBody &Body) {
    return {Body, get<LoopAnalysis>(), get<DominatorTreeAnalysis>(),
            get<ScalarEvolutionAnalysis>(), get<AAManager>()};
  }

  void simplify(Loop &L, bool PreserveLCSSA) {
    simplifyLoop(L.getOutermostLoop(), &get<DominatorTreeAnalysis>(),
                 &get<LoopAnalysis>(), &get<ScalarEvolutionAnalysis>(),
                 &get<AssumptionAnalysis>(), /*MSSAU=*/nullptr, PreserveLCSSA);
  }

  void formLCSSA(Loop &L) {
    formLCSSARecursively(*L.getOutermostLoop(), get<DominatorTreeAnalysis>(),
                         &get<LoopAnalysis>(), &get<ScalarEvolutionAnalysis>());
  }

  Loop *findLoop() {
    Loop *L = get<LoopAnalysis>().getLoopFor(Iteration.getParent());
    if (!L || !L->isInnermost() ||
        !all_of(Iteration.args(), [&](const Value *Argument) {
          return Argument == Iteration.getItem() ||
                 L->isLoopInvariant(Argument);
        }))
      return nullptr;
    simplify(*L, /*PreserveLCSSA=*/false);
    return L->isLoopSimplifyForm() ? L : nullptr;
  }

  /// \p Obstacle gets the reason for a size, or else a width, of one.
  void chooseShape(const TileBody &Body, StringRef &Obstacle) {
    TileAccesses Accesses = analyze(Body);
    const uint64_t Length =
        getUsualLength(Body.Items, get<DominatorTreeAnalysis>());
    const uint64_t Limit = bit_floor(
        std::clamp<uint64_t>(MaxUnrolledInstructions / Length, 1, MaxTileSize));
    const uint64_t Bytes =
        std::max(Accesses.getLoadedBytes(), Accesses.getStoredBytes());
    if (Limit == 1 || !Bytes) {
      Obstacle = "it is bound by its arithmetic, not by memory";
      return;
    }

    uint64_t Width = std::min<uint64_t>(Accesses.findWidth(Obstacle), Limit);
    if (Width > Iteration.getMaxWidth()) {
      Obstacle = "'schedule' deals single iterations; remove the chunk size";
      Width = Iteration.getMaxWidth();
    }
    // A wide access saves more than a few registers cost.
    Width = std::min(Width,
                     bit_floor(std::max<uint64_t>(2 * TileBytes / Bytes, 1)));
    if (Width > 1 && !Accesses.choose(/*IsWide=*/true)) {
      Obstacle = "an iteration may access what another one stores";
      Width = 1;
    }
    if (Width == 1)
      Accesses.choose(/*IsWide=*/false);

    const size_t NumMoved = Accesses.Ahead.size() + Accesses.Behind.size();
    uint64_t Fitting = NumMoved ? TileBytes / Bytes : 1;
    // A second address leaves too few registers for all of those bytes, and so
    // do narrow loads whose distance is no constant.
    const bool HasManyAddresses =
        NumMoved > 1 || (Width == 1 && !isa<Constant>(Iteration.getNumLanes()));
    if (HasManyAddresses && Fitting * Bytes == TileBytes)
      Fitting /= 2;
    // Only a tile has the test that its divisions need.
    if (!TileDivisions(Body, get<LoopAnalysis>()).empty())
      Fitting = std::max<uint64_t>(Fitting, 2);
    Shape.Size = bit_floor(std::clamp(Fitting, Width, Limit));
    Shape.Width = Width;
    if (Shape.Size == 1)
      Obstacle = NumMoved || Accesses.getStoredBytes() == 0
                     ? "one iteration has loads enough, or none that is certain"
                     : "no load is known to be independent of its stores; "
                       "declare the pointers 'restrict'";
  }

  void report(StringRef Obstacle) {
    auto &Remarks = get<OptimizationRemarkEmitterAnalysis>();
    if (Shape.Size > 1)
      Remarks.emit(OptimizationRemark(TileRemarkSource, "Tiles", &Iteration)
                   << "A thread takes " << ore::NV("Size", Shape.Size)
                   << " iterations at once, and an access serves "
                   << ore::NV("Width", Shape.Width) << ".");
    if (Shape.Width == 1 && !Obstacle.empty())
      Remarks.emit(
          OptimizationRemarkMissed(TileRemarkSource, "Tiles", &Iteration)
          << (Shape.Size > 1 ? "The loop has no wide accesses: "
                             : "The loop has no tiles: ")
          << Obstacle << ".");
  }

  /// Whether \p L runs the items 0, 1, ... of the whole tile.
  bool countsItems(const Loop *L) {
    ScalarEvolution &SE = get<ScalarEvolutionAnalysis>();
    const auto *Item =
        dyn_cast<SCEVAddRecExpr>(SE.getSCEV(Iteration.getItem()));
    return Item && Item->getLoop() == L && Item->getStart()->isZero() &&
           Item->getStepRecurrence(SE)->isOne() &&
           SE.getSmallConstantTripCount(L) == Shape.Size;
  }

  static bool canVersion(const Loop *L, const Value *Condition) {
    return L && L->isLoopInvariant(Condition) && L->isLoopSimplifyForm() &&
           L->getExitingBlock() && L->getExitBlock();
  }

  /// Run \p Copied only if \p Condition holds, and otherwise a copy of it.
  Loop &version(Loop &Copied, Value *Condition, StringRef Suffix,
                ValueToValueMapTy &Copies) {
    DominatorTree &DT = get<DominatorTreeAnalysis>();
    LoopInfo &LI = get<LoopAnalysis>();
    formLCSSA(Copied);
    BasicBlock *Test = Copied.getLoopPreheader();
    BasicBlock *Exiting = Copied.getExitingBlock();
    BasicBlock *Exit = Copied.getExitBlock();
    BasicBlock *Entry = SplitBlock(Test, Test->getTerminator(), &DT, &LI);
    SmallVector<BasicBlock *> Blocks;
    Loop *Fallback = cloneLoopWithPreheader(Entry, Test, &Copied, Copies,
                                            Suffix, &LI, &DT, Blocks);
    remapInstructionsInBlocks(Blocks, Copies);
    ReplaceInstWithInst(
        Test->getTerminator(),
        BranchInst::Create(Entry, Fallback->getLoopPreheader(), Condition));
    for (PHINode &Result : Exit->phis()) {
      Value *Last = Result.getIncomingValueForBlock(Exiting);
      Value *Copy = Copies.lookup(Last);
      Result.addIncoming(Copy ? Copy : Last, cast<BasicBlock>(Copies[Exiting]));
    }
    DT.changeImmediateDominator(Exit, Test);
    formDedicatedExitBlocks(&Copied, &DT, &LI, /*MSSAU=*/nullptr,
                            /*PreserveLCSSA=*/true);
    return *Fallback;
  }

  /// Run the items one at a time unless \p Condition holds.
  void addFallback(Loop &Items, Value *Condition) {
    Loop *Tiles = Items.getParentLoop();
    ValueToValueMapTy Copies;
    version(canVersion(Tiles, Condition) ? *Tiles : Items, Condition, ".single",
            Copies);
    resolveIteration(*cast<TileIterationCall>(Copies[&Iteration]), Shape);
    ++NumTestedLoops;
  }

  /// In one loop, ptxas interleaves the wide and the narrow loads, and then has
  /// too few registers to keep all in flight.
  void unswitch(Loop &Tiles, Value *IsAligned) {
    if (isa<Constant>(IsAligned) ||
        !Triple(F.getParent()->getTargetTriple()).isNVPTX())
      return;
    ValueToValueMapTy Copies;
    const Loop &Narrow = version(Tiles, IsAligned, ".narrow", Copies);
    for (Use &U : make_early_inc_range(IsAligned->uses())) {
      const auto *I = cast<Instruction>(U.getUser());
      if (Tiles.contains(I) || Narrow.contains(I))
        U = ConstantInt::getBool(F.getContext(), Tiles.contains(I));
    }
  }

  void unroll(Loop &L) {
    simplify(L, /*PreserveLCSSA=*/false);
    formLCSSA(L);
    UnrollLoopOptions Options = {};
    Options.Count = Shape.Size;
    Options.Force = true;
    UnrollLoop(&L, Options, &get<LoopAnalysis>(),
               &get<ScalarEvolutionAnalysis>(), &get<DominatorTreeAnalysis>(),
               &get<AssumptionAnalysis>(), &get<TargetIRAnalysis>(),
               &get<OptimizationRemarkEmitterAnalysis>(),
               /*PreserveLCSSA=*/true);
  }

  TileIterationCall &Iteration;
  Function &F;
  FunctionAnalysisManager &FAM;
  TileShape Shape;
};

/// The calls that one loop leaves open. The optimizer may have copied them.
struct OpenCalls {
  SmallVector<TileSizeCall *, 1> Sizes;
  SmallVector<TileIterationCall *, 1> Iterations;
};

} // namespace

/// Given a block size and no number of blocks, ptxas spends registers that a
/// tiled loop does not need, and so loses occupancy. Given neither, it aims for
/// a full SM. The host runtime reads the size from the kernel environment.
static void dropLoneLaunchBound(Function &Kernel) {
  // A block of up to so many threads fits however many registers each takes.
  constexpr uint64_t AlwaysFits = 256;
  Module &M = *Kernel.getParent();
  NamedMDNode *Annotations = M.getNamedMetadata("nvvm.annotations");
  if (!Annotations)
    return;
  auto Says = [&](MDNode *Node, StringRef Key) {
    return Node->getNumOperands() == 3 && Node->getOperand(1).equalsStr(Key) &&
           mdconst::dyn_extract_or_null<Function>(Node->getOperand(0)) ==
               &Kernel;
  };
  const SmallVector<MDNode *> Nodes(Annotations->operands());
  if (any_of(Nodes, [&](MDNode *Node) { return Says(Node, "minctasm"); }))
    return;
  Annotations->clearOperands();
  for (MDNode *Node : Nodes)
    if (!Says(Node, "maxntidx") ||
        mdconst::extract<ConstantInt>(Node->getOperand(2))->uge(AlwaysFits + 1))
      Annotations->addOperand(Node);
}

/// \returns the size of the loop's tiles.
static unsigned shapeTiles(Function &F, const OpenCalls &Calls, bool IsAllowed,
                           FunctionAnalysisManager &FAM) {
  SmallVector<ItemLoop, 1> Copies;
  TileShape Tile;
  if (IsAllowed) {
    for (TileIterationCall *Call : Calls.Iterations) {
      const TileShape Own = Copies.emplace_back(*Call, FAM).plan();
      Tile = Copies.size() == 1 || Own.Size == Tile.Size ? Own : TileShape();
    }
  } else if (!Calls.Iterations.empty()) {
    F.getContext().diagnose(
        OptimizationRemarkMissed(TileRemarkSource, "Tiles",
                                 Calls.Iterations.front())
        << "The loop has no tiles: its kernel has too many loops; split it.");
  }

  assert(isPowerOf2_32(Tile.Size) && Tile.Size <= MaxTileSize &&
         Tile.Size % Tile.Width == 0 && "The loop relies on these");
  LLVM_DEBUG(dbgs() << "Tiles of " << F.getName() << ": size " << Tile.Size
                    << ", width " << Tile.Width << "\n");

  for (CallInst *Call : Calls.Sizes) {
    Call->replaceAllUsesWith(ConstantInt::get(Call->getType(), Tile.Size));
    Call->eraseFromParent();
  }
  if (Tile.Size > 1) {
    for (ItemLoop &Items : Copies)
      Items.transform();
    ++NumTiledLoops;
    NumWideLoops += Tile.Width > 1;
  } else {
    // There are no tiles, so these are never reached.
    for (CallInst *Call : Calls.Iterations) {
      Call->replaceAllUsesWith(PoisonValue::get(Call->getType()));
      Call->eraseFromParent();
    }
  }
  FAM.invalidate(F, PreservedAnalyses::none());
  return Tile.Size;
}

PreservedAnalyses OpenMPLoopTilesPass::run(Module &M,
                                           ModuleAnalysisManager &AM) {
  Function *Size = M.getFunction(TileSizeCall::getCalleeName());
  Function *Iteration = M.getFunction(TileIterationCall::getCalleeName());
  if (!Size)
    return PreservedAnalyses::all();

  MapVector<Function *, MapVector<Value *, OpenCalls>> Open;
  for (TileSizeCall *Call : getCalls<TileSizeCall>(M))
    Open[Call->getFunction()][Call->getLoopId()].Sizes.push_back(Call);
  for (TileIterationCall *Call : getCalls<TileIterationCall>(M))
    Open[Call->getFunction()][Call->getLoopId()].Iterations.push_back(Call);

  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (auto &[F, Loops] : Open) {
    SmallVector<unsigned> Sizes;
    for (const OpenCalls &Calls : make_second_range(Loops))
      Sizes.push_back(
          shapeTiles(*F, Calls, Loops.size() <= MaxLoopsPerFunction, FAM));
    // Accesses to one array have most of their address in common. InstCombine
    // would take that apart before any other pass finds out.
    if (*max_element(Sizes) > 1)
      FAM.invalidate(*F, EarlyCSEPass().run(*F, FAM));
    if (const auto Environment = KernelEnvironment::get(*F)) {
      dropLoneLaunchBound(*F);
      // The host runtime divides the trip count by this when it sizes the grid.
      if (const unsigned Smallest = *min_element(Sizes); Smallest > 1)
        Environment->exportConstant("iterations_per_thread", Smallest);
    }
  }
  for (Function *Marker : {Size, Iteration}) {
    if (!Marker)
      continue;
    FAM.clear(*Marker, Marker->getName());
    Marker->eraseFromParent();
  }
  return PreservedAnalyses::none();
}
