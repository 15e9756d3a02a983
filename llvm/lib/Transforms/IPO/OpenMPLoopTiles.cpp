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
//     body(tile_iteration(Base, Item, Lane, NumLanes));
//
// This pass picks the size, and a width: the number of adjacent iterations that
// go to one lane. With a size of 4 and a width of 2, a warp's tile is dealt as
//
//   lane     0 0 1 1 2 2 ...   0 0 1 1 2 2 ...
//   item     0 1 0 1 0 1 ...   2 3 2 3 2 3 ...
//
// The loads that every iteration makes, and that no store of the body can
// affect, are then made for all items before the first one runs. Where their
// addresses turn out aligned, one wide load serves adjacent items. Everything
// else stays in the body, in its order, and the loop is unrolled.
//
// Alignment picks the instructions, never the thread that runs an iteration, so
// it does not change the result of a floating-point reduction.
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/IPO/OpenMPLoopTiles.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/Frontend/OpenMP/OMPGPUBins.h"
#include "llvm/Frontend/OpenMP/OMPGPULoop.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Debug.h"
#include "llvm/Transforms/IPO/OpenMPOpt.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace llvm::omp::gpu;

#define DEBUG_TYPE "openmp-loop-tiles"

STATISTIC(NumTiledLoops, "Number of loops that got tiles");
STATISTIC(NumWideLoops, "Number of those whose lanes take adjacent iterations");

static cl::opt<unsigned> TileBytes(
    "openmp-tile-bytes", cl::init(64), cl::Hidden,
    cl::desc("The most bytes that a thread of a GPU reduction loads ahead"));

/// The widest load of either target.
static constexpr uint64_t MaxLoadSize = 16;
/// A longer body is bound by its arithmetic, not by memory.
static constexpr uint64_t MaxUnrolledInstructions = 512;

namespace {

struct Shape {
  unsigned Size = 1;
  unsigned Width = 1;
};

/// The loop over the items of a tile.
class ItemLoop {
public:
  ItemLoop(CallInst &Iteration, FunctionAnalysisManager &FAM)
      : Iteration(Iteration), F(*Iteration.getFunction()),
        DL(F.getDataLayout()), FAM(FAM) {}

  /// Find the loads to make ahead, and the shape that suits them.
  Shape plan() {
    Loop *L = findLoop();
    if (!L || !runsStraight(*L))
      return {};
    SmallVector<Instruction *> Accesses = findVaryingAccesses(*L);
    uint64_t Bytes = 0;
    for (Instruction *Access : Accesses) {
      auto *Load = dyn_cast<LoadInst>(Access);
      if (!Load)
        continue;
      Bytes += getSize(*Load);
      if (canLoadAhead(*Load, *L))
        Loads.push_back(Load);
    }
    if (Loads.empty())
      return {};

    uint64_t Length = 0;
    for (const BasicBlock *Block : L->blocks())
      Length += Block->sizeWithoutDebug();
    uint64_t Fitting = TileBytes / Bytes;
    // A second address leaves too few registers for all of those bytes.
    if (Loads.size() > 1 && Fitting * Bytes == TileBytes)
      Fitting /= 2;
    Fitting = std::min(Fitting, MaxUnrolledInstructions / Length);
    Shape Result;
    Result.Size = bit_floor(std::clamp<uint64_t>(Fitting, 1, MaxTileSize));
    // Any other access would be spread out across the warp.
    if (Loads.size() == Accesses.size() &&
        all_of(Loads, [&](LoadInst *Load) { return isConsecutive(*Load); })) {
      Result.Width = Result.Size;
      for (const LoadInst *Load : Loads)
        Result.Width =
            std::min<uint64_t>(Result.Width, MaxLoadSize / getSize(*Load));
    }
    return Result;
  }

  /// Give the loop the shape \p S, whose size is already in its bound.
  void transform(Shape S) {
    Tile = S;
    FAM.invalidate(F, PreservedAnalyses::none());
    Loop *Items = findLoop();
    const bool RunsEachItem = countsItems(Items);
    if (RunsEachItem)
      loadAhead(*Items);

    BasicBlock *Block = Iteration.getParent();
    IRBuilder<> B(&Iteration);
    Iteration.replaceAllUsesWith(emitIteration(B, getItem()));
    Iteration.eraseFromParent();
    FAM.invalidate(F, PreservedAnalyses::none());
    if (RunsEachItem)
      unroll(*get<LoopAnalysis>().getLoopFor(Block));
  }

private:
  /// The values that some instructions of the body have for one item.
  using ItemValues = DenseMap<Value *, Value *>;

  template <typename Analysis> typename Analysis::Result &get() {
    return FAM.getResult<Analysis>(F);
  }

  Value *getItem() const { return Iteration.getArgOperand(1); }

  uint64_t getSize(const LoadInst &Load) const {
    return DL.getTypeStoreSize(Load.getType());
  }

  Loop *findLoop() {
    Loop *L = get<LoopAnalysis>().getLoopFor(Iteration.getParent());
    if (!L || !L->isInnermost() ||
        !all_of(Iteration.args(), [&](const Value *Argument) {
          return Argument == getItem() || L->isLoopInvariant(Argument);
        }))
      return nullptr;
    simplifyLoop(L, &get<DominatorTreeAnalysis>(), &get<LoopAnalysis>(),
                 &get<ScalarEvolutionAnalysis>(), &get<AssumptionAnalysis>(),
                 /*MSSAU=*/nullptr, /*PreserveLCSSA=*/false);
    return L->isLoopSimplifyForm() ? L : nullptr;
  }

  /// Whether an item that starts also ends, with no help from other threads.
  static bool runsStraight(const Loop &L) {
    return L.getExitingBlock() == L.getLoopLatch() &&
           all_of(L.blocks(), [](const BasicBlock *Block) {
             return all_of(*Block, [](const Instruction &I) {
               const auto *Call = dyn_cast<CallBase>(&I);
               return isGuaranteedToTransferExecutionToSuccessor(&I) &&
                      !(Call && Call->isConvergent());
             });
           });
  }

  /// Whether \p L runs the items 0, 1, ... of the whole tile.
  bool countsItems(const Loop *L) {
    ScalarEvolution &SE = get<ScalarEvolutionAnalysis>();
    const auto *Item = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(getItem()));
    return Item && Item->getLoop() == L && Item->getStart()->isZero() &&
           Item->getStepRecurrence(SE)->isOne() &&
           SE.getSmallConstantTripCount(L) == Tile.Size;
  }

  /// The loads, stores and calls whose address depends on the iteration, other
  /// than those of private variables and of bins.
  SmallVector<Instruction *> findVaryingAccesses(const Loop &L) const {
    SmallSetVector<const Value *, 32> Varying;
    Varying.insert(&Iteration);
    for (size_t Next = 0; Next != Varying.size(); ++Next)
      for (const User *U : Varying[Next]->users())
        if (L.contains(cast<Instruction>(U)))
          Varying.insert(U);

    auto IsVaryingAddress = [&](const Value *V) {
      return V->getType()->isPointerTy() && Varying.contains(V) &&
             !isa<AllocaInst>(getUnderlyingObject(V));
    };
    SmallVector<Instruction *> Accesses;
    for (BasicBlock *Block : L.blocks())
      for (Instruction &I : *Block)
        if (I.mayReadOrWriteMemory() && !I.hasMetadata(BinUpdateName) &&
            any_of(I.operand_values(), IsVaryingAddress))
          Accesses.push_back(&I);
    return Accesses;
  }

  /// Whether \p V can be computed before the loop, given the iteration.
  bool canComputeAhead(Value *V, const Loop &L,
                       SmallPtrSetImpl<Value *> &Seen) const {
    if (V == &Iteration || L.isLoopInvariant(V) || !Seen.insert(V).second)
      return true;
    auto *I = cast<Instruction>(V);
    return !isa<AllocaInst, FreezeInst, PHINode>(I) &&
           !I->mayReadOrWriteMemory() && !I->mayHaveSideEffects() &&
           all_of(I->operand_values(), [&](Value *Operand) {
             return canComputeAhead(Operand, L, Seen);
           });
  }

  bool canLoadAhead(LoadInst &Load, const Loop &L) {
    SmallPtrSet<Value *, 16> Seen;
    if (!Load.isSimple() || !VectorType::isValidElementType(Load.getType()) ||
        !get<DominatorTreeAnalysis>().dominates(Load.getParent(),
                                                L.getLoopLatch()) ||
        !canComputeAhead(Load.getPointerOperand(), L, Seen))
      return false;

    // The load moves above the stores of other iterations too. Alias analysis
    // only speaks for those if it is asked about a fixed object, and without
    // the scopes of inlined `restrict` parameters.
    const Value *Object = getUnderlyingObject(Load.getPointerOperand());
    AAMDNodes Tags;
    Tags.TBAA = Load.getAAMetadata().TBAA;
    const auto Location = MemoryLocation::getBeforeOrAfter(Object, Tags);
    AAResults &AA = get<AAManager>();
    return all_of(L.blocks(), [&](const BasicBlock *Block) {
      return none_of(*Block, [&](const Instruction &I) {
        return I.mayWriteToMemory() && !I.hasMetadata(BinUpdateName) &&
               (!L.isLoopInvariant(Object) ||
                isModSet(AA.getModRefInfo(&I, Location)));
      });
    });
  }

  /// By how much \p S grows from one iteration to the next, as long as nothing
  /// wraps. Nothing in it is narrow enough to wrap twice within a tile.
  std::optional<uint64_t> getStride(const SCEV *S) const {
    auto IsIteration = [&](const SCEV *Part) {
      const auto *Unknown = dyn_cast<SCEVUnknown>(Part);
      return Unknown && Unknown->getValue() == &Iteration;
    };
    if (IsIteration(S))
      return 1;
    const SCEV *Varying = nullptr;
    for (const SCEV *Operand : S->operands()) {
      if (SCEVExprContains(Operand, IsIteration)) {
        if (std::exchange(Varying, Operand))
          return std::nullopt;
      } else if (SCEVExprContains(Operand, [&](const SCEV *Part) {
                   return isComputedInBody(Part);
                 })) {
        return std::nullopt;
      }
    }
    if (!Varying || DL.getTypeSizeInBits(Varying->getType()) < 32)
      return std::nullopt;
    const std::optional<uint64_t> Stride = getStride(Varying);
    if (isa<SCEVAddExpr, SCEVCastExpr>(S) || !Stride)
      return Stride;
    if (!isa<SCEVMulExpr>(S) || S->operands().size() != 2)
      return std::nullopt;
    const auto *Factor = dyn_cast<SCEVConstant>(S->operands().front());
    if (!Factor || Factor->getAPInt().ugt(MaxLoadSize / *Stride))
      return std::nullopt;
    return *Stride * Factor->getAPInt().getZExtValue();
  }

  /// Scalar evolution cannot tell whether such a value is the same throughout.
  bool isComputedInBody(const SCEV *S) const {
    const auto *Unknown = dyn_cast<SCEVUnknown>(S);
    const Loop *L =
        FAM.getResult<LoopAnalysis>(F).getLoopFor(Iteration.getParent());
    return Unknown && !L->isLoopInvariant(Unknown->getValue());
  }

  /// Whether successive iterations load successive elements of a vector.
  bool isConsecutive(LoadInst &Load) {
    const uint64_t Size = getSize(Load);
    return isPowerOf2_64(Size) && DL.typeSizeEqualsStoreSize(Load.getType()) &&
           getStride(get<ScalarEvolutionAnalysis>().getSCEV(
               Load.getPointerOperand())) == Size;
  }

  Value *emitIteration(IRBuilderBase &B, Value *Item) const {
    Value *Base = Iteration.getArgOperand(0);
    Value *Lane = Iteration.getArgOperand(2);
    Value *NumLanes = Iteration.getArgOperand(3);
    Value *Width = B.getInt64(Tile.Width);
    Value *Column = B.CreateURem(Item, Width);
    Value *Row = B.CreateNUWMul(B.CreateNUWSub(Item, Column), NumLanes);
    Value *First = B.CreateNUWAdd(Base, B.CreateNUWMul(Lane, Width));
    return B.CreateNUWAdd(B.CreateNUWAdd(First, Row), Column);
  }

  static Value *computeAhead(IRBuilderBase &B, Value *V, const Loop &L,
                             ItemValues &Values) {
    if (L.isLoopInvariant(V))
      return V;
    if (Value *Known = Values.lookup(V))
      return Known;
    Instruction *Copy = cast<Instruction>(V)->clone();
    for (Use &Operand : Copy->operands())
      Operand = computeAhead(B, Operand, L, Values);
    return Values[V] = B.Insert(Copy);
  }

  /// The address that \p Load has for item number \p Item.
  Value *emitAddress(IRBuilderBase &B, LoadInst &Load, const Loop &L,
                     unsigned Item) {
    ItemValues Values = {{&Iteration, emitIteration(B, B.getInt64(Item))}};
    return computeAhead(B, Load.getPointerOperand(), L, Values);
  }

  static Value *emitLoad(IRBuilderBase &B, const LoadInst &Original, Type *Ty,
                         Value *Address, Align Alignment) {
    LoadInst *Load = B.CreateAlignedLoad(Ty, Address, Alignment);
    Load->setDebugLoc(Original.getDebugLoc());
    Load->copyMetadata(Original, {LLVMContext::MD_nontemporal});
    return Load;
  }

  /// Load \p Count items, from number \p First on, one by one.
  Value *loadSingly(IRBuilderBase &B, LoadInst &Load, const Loop &L,
                    unsigned First, unsigned Count) {
    Value *Items =
        PoisonValue::get(FixedVectorType::get(Load.getType(), Count));
    for (unsigned Index = 0; Index != Count; ++Index) {
      Value *Address = emitAddress(B, Load, L, First + Index);
      Items = B.CreateInsertElement(
          Items, emitLoad(B, Load, Load.getType(), Address, Load.getAlign()),
          Index);
    }
    return Items;
  }

  /// The distance in bytes from the first item of \p Load to item \p Item.
  Value *emitOffset(IRBuilderBase &B, const LoadInst &Load, unsigned Item) {
    const unsigned Column = Item % Tile.Width;
    Value *Row = B.CreateNUWMul(Iteration.getArgOperand(3),
                                B.getInt64((Item - Column) * getSize(Load)));
    return B.CreateNUWAdd(Row, B.getInt64(Column * getSize(Load)));
  }

  /// Whether the items of every load are aligned, and no index wraps between
  /// the first and the last.
  Value *emitWideCheck(IRBuilderBase &B, const Loop &L) {
    Value *Result = B.getTrue();
    const unsigned Last = Tile.Size - 1;
    for (LoadInst *Load : Loads) {
      Value *First = emitAddress(B, *Load, L, 0);
      Value *Excess = B.CreateAnd(B.CreatePtrToInt(First, B.getInt32Ty()),
                                  Tile.Width * getSize(*Load) - 1);
      Value *IsWhole =
          B.CreateICmpEQ(B.CreatePtrAdd(First, emitOffset(B, *Load, Last)),
                         emitAddress(B, *Load, L, Last));
      Result = B.CreateAnd({Result, B.CreateIsNull(Excess), IsWhole});
    }
    return Result;
  }

  /// For each load, a vector of all its items.
  SmallVector<Value *> loadInRows(Instruction *Before, const Loop &L) {
    IRBuilder<> B(Before);
    Instruction *WideEnd = nullptr;
    Instruction *NarrowEnd = nullptr;
    SplitBlockAndInsertIfThenElse(emitWideCheck(B, L), Before->getIterator(),
                                  &WideEnd, &NarrowEnd);
    IRBuilder<> Wide(WideEnd);
    IRBuilder<> Narrow(NarrowEnd);
    BasicBlock *Join = Before->getParent();
    B.SetInsertPoint(Before);

    SmallVector<Value *> Result;
    for (LoadInst *Load : Loads) {
      auto *RowTy = FixedVectorType::get(Load->getType(), Tile.Width);
      Value *First = emitAddress(Wide, *Load, L, 0);
      SmallVector<Value *> Rows;
      for (unsigned Item = 0; Item != Tile.Size; Item += Tile.Width) {
        PHINode *Row = PHINode::Create(RowTy, 2, "omp.tile.row", Join->begin());
        Value *Address =
            Wide.CreatePtrAdd(First, emitOffset(Wide, *Load, Item));
        Row->addIncoming(emitLoad(Wide, *Load, RowTy, Address,
                                  Align(Tile.Width * getSize(*Load))),
                         WideEnd->getParent());
        Row->addIncoming(loadSingly(Narrow, *Load, L, Item, Tile.Width),
                         NarrowEnd->getParent());
        Rows.push_back(Row);
      }
      Result.push_back(Rows.size() > 1 ? concatenateVectors(B, Rows) : Rows[0]);
    }
    return Result;
  }

  void loadAhead(const Loop &L) {
    Instruction *Before = L.getLoopPreheader()->getTerminator();
    IRBuilder<> B(Before);
    SmallVector<Value *> Items;
    if (Tile.Width > 1)
      Items = loadInRows(Before, L);
    else
      for (LoadInst *Load : Loads)
        Items.push_back(loadSingly(B, *Load, L, 0, Tile.Size));

    for (auto [Load, Vector] : zip_equal(Loads, Items)) {
      B.SetInsertPoint(Load);
      Load->replaceAllUsesWith(B.CreateExtractElement(Vector, getItem()));
      Load->eraseFromParent();
    }
  }

  void unroll(Loop &L) {
    DominatorTree &DT = get<DominatorTreeAnalysis>();
    LoopInfo &LI = get<LoopAnalysis>();
    ScalarEvolution &SE = get<ScalarEvolutionAnalysis>();
    formLCSSARecursively(*L.getOutermostLoop(), DT, &LI, &SE);
    UnrollLoopOptions Options = {};
    Options.Count = Tile.Size;
    Options.Force = true;
    UnrollLoop(&L, Options, &LI, &SE, &DT, &get<AssumptionAnalysis>(),
               &get<TargetIRAnalysis>(),
               &get<OptimizationRemarkEmitterAnalysis>(),
               /*PreserveLCSSA=*/true);
  }

  CallInst &Iteration;
  Function &F;
  const DataLayout &DL;
  FunctionAnalysisManager &FAM;
  SmallVector<LoadInst *> Loads;
  Shape Tile;
};

/// The calls that one function leaves open.
struct OpenCalls {
  SmallVector<CallInst *, 1> Sizes;
  SmallVector<CallInst *, 1> Iterations;
};

} // namespace

/// The host runtime divides the trip count by this when it sizes the grid.
static void exportTileSize(Function &Kernel, unsigned Size) {
  Module &M = *Kernel.getParent();
  Type *Ty = Type::getInt32Ty(M.getContext());
  auto *Global = new GlobalVariable(
      M, Ty, /*isConstant=*/true, GlobalValue::WeakODRLinkage,
      ConstantInt::get(Ty, Size), Kernel.getName() + "_iterations_per_thread",
      /*InsertBefore=*/nullptr, GlobalValue::NotThreadLocal,
      M.getDataLayout().getDefaultGlobalsAddressSpace());
  Global->setVisibility(GlobalValue::ProtectedVisibility);
}

static void shapeTiles(Function &F, const OpenCalls &Calls,
                       FunctionAnalysisManager &FAM) {
  std::optional<ItemLoop> Items;
  Shape Tile;
  if (Calls.Iterations.size() == 1)
    Tile = Items.emplace(*Calls.Iterations.front(), FAM).plan();

  assert(isPowerOf2_32(Tile.Size) && Tile.Size <= MaxTileSize &&
         Tile.Size % Tile.Width == 0 && "The loop relies on these");
  LLVM_DEBUG(dbgs() << "Tiles of " << F.getName() << ": size " << Tile.Size
                    << ", width " << Tile.Width << "\n");

  for (CallInst *Call : Calls.Sizes) {
    Call->replaceAllUsesWith(ConstantInt::get(Call->getType(), Tile.Size));
    Call->eraseFromParent();
  }
  if (Tile.Size > 1) {
    Items->transform(Tile);
    ++NumTiledLoops;
    NumWideLoops += Tile.Width > 1;
    if (omp::isOpenMPKernel(F))
      exportTileSize(F, Tile.Size);
  } else {
    // There are no tiles, so these are never reached.
    for (CallInst *Call : Calls.Iterations) {
      Call->replaceAllUsesWith(PoisonValue::get(Call->getType()));
      Call->eraseFromParent();
    }
  }
  FAM.invalidate(F, PreservedAnalyses::none());
}

PreservedAnalyses OpenMPLoopTilesPass::run(Module &M,
                                           ModuleAnalysisManager &AM) {
  Function *Size = M.getFunction(TileSizeName);
  Function *Iteration = M.getFunction(TileIterationName);
  if (!Size || !Iteration)
    return PreservedAnalyses::all();

  MapVector<Function *, OpenCalls> Open;
  for (User *U : Size->users())
    Open[cast<CallInst>(U)->getFunction()].Sizes.push_back(cast<CallInst>(U));
  for (User *U : Iteration->users())
    Open[cast<CallInst>(U)->getFunction()].Iterations.push_back(
        cast<CallInst>(U));

  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (auto &[F, Calls] : Open)
    shapeTiles(*F, Calls, FAM);
  for (Function *Marker : {Size, Iteration}) {
    FAM.clear(*Marker, Marker->getName());
    Marker->eraseFromParent();
  }
  return PreservedAnalyses::none();
}
