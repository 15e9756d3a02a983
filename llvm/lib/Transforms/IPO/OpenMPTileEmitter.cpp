//===- OpenMPTileEmitter.cpp - Give a tile its shape ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The values of an access that leaves the loop are one vector, with an element
// for each item. The body extracts or inserts its own, and unrolling the loop
// then leaves only scalars. A row is the part of the vector that belongs to
// adjacent iterations.
//
//===----------------------------------------------------------------------===//

#include "OpenMPTileEmitter.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::omp;
using namespace llvm::omp::gpu;

static Value *emitIteration(IRBuilderBase &B, const TileIterationCall &Call,
                            TileShape Shape, Value *Item) {
  Value *Width = B.getInt64(Shape.Width);
  Value *Column = B.CreateURem(Item, Width);
  Value *Row = B.CreateNUWMul(B.CreateNUWSub(Item, Column), Call.getNumLanes());
  Value *First =
      B.CreateNUWAdd(Call.getBase(), B.CreateNUWMul(Call.getLane(), Width));
  return B.CreateNUWAdd(B.CreateNUWAdd(First, Row), Column);
}

void gpu::resolveIteration(TileIterationCall &Call, TileShape Shape) {
  IRBuilder<> B(&Call);
  Call.replaceAllUsesWith(emitIteration(B, Call, Shape, Call.getItem()));
  Call.eraseFromParent();
}

namespace {

class AccessMover {
public:
  AccessMover(const TileBody &Body, TileAccesses &Accesses, TileShape Shape)
      : Body(Body), Accesses(Accesses), Shape(Shape) {}

  Value *run() {
    if (Shape.Width > 1 || mayBeContiguous())
      Body.emitOnce([&](IRBuilderBase &B) {
        IsAligned = Accesses.emitIsAligned(B, Shape.Width);
        for (const TileAccess *Access :
             concat<const TileAccess *>(Accesses.Ahead, Accesses.Behind))
          Starts[Access] = Accesses.emitFirst(B, *Access);
      });
    for (const TileAccess *Load : Accesses.Forwarded) {
      Load->I->replaceAllUsesWith(Load->Source->getValueOperand());
      Load->I->eraseFromParent();
    }
    Instruction *Before = Body.Items.getLoopPreheader()->getTerminator();
    if (!Accesses.Behind.empty())
      storeBehind(*Body.Items.getExitBlock()->getFirstInsertionPt());
    if (!Accesses.Ahead.empty())
      loadAhead(*Before);
    return IsAligned;
  }

private:
  /// Whether a test may show that the loads are to consecutive elements, whose
  /// addresses then take no multiplication.
  bool mayBeContiguous() const {
    return any_of(Accesses.Ahead,
                  [](const TileAccess *A) { return A->IsStrideAssumed; }) &&
           all_of(Accesses.Ahead, [](const TileAccess *A) {
             return A->Stride == A->Size && isPowerOf2_64(A->Size);
           });
  }

  /// A place for code that accesses whole rows, or single elements.
  struct Variant {
    Instruction *End;
    bool IsWide;
  };

  SmallVector<Variant, 2> createVariants(Instruction &Before) const {
    if (!IsAligned)
      return {{&Before, false}};
    Instruction *Wide = nullptr;
    Instruction *Narrow = nullptr;
    SplitBlockAndInsertIfThenElse(
        IsAligned, Before.getIterator(), &Wide, &Narrow,
        MDBuilder(Before.getContext()).createLikelyBranchWeights());
    return {{Wide, true}, {Narrow, false}};
  }

  FixedVectorType *getVectorType(const TileAccess &Access,
                                 unsigned Length) const {
    return FixedVectorType::get(getLoadStoreType(Access.I), Length);
  }

  /// Call \p Emit with the address, the alignment and the first item of each
  /// instruction that \p Access needs. \p Known has an entry for each item.
  void forEachPart(IRBuilderBase &B, const TileAccess &Access, bool IsWide,
                   MutableArrayRef<TileBody::Values> Known,
                   function_ref<Instruction *(Value *, Align, unsigned)> Emit) {
    const unsigned Step = IsWide ? Shape.Width : 1;
    for (unsigned Item = 0; Item != Shape.Size; Item += Step) {
      Value *&Iteration = Known[Item][&Body.Iteration];
      if (!Iteration)
        Iteration = emitIteration(B, Body.Iteration, Shape, B.getInt64(Item));
      Instruction *Part =
          IsWide
              ? Emit(B.CreateInBoundsGEP(getLoadStoreType(Access.I),
                                         Starts[&Access], Iteration),
                     Align(Shape.Width * Access.Size), Item)
              : Emit(Body.computeAhead(B, getLoadStorePointerOperand(Access.I),
                                       Known[Item]),
                     getLoadStoreAlignment(Access.I), Item);
      Part->setDebugLoc(Access.I->getDebugLoc());
      Part->copyMetadata(*Access.I, {LLVMContext::MD_nontemporal});
    }
  }

  /// For each load, its rows.
  using Rows = SmallVector<SmallVector<Value *>>;

  Rows emitLoads(Variant Where) {
    IRBuilder<> B(Where.End);
    SmallVector<TileBody::Values> Known(Shape.Size);
    Rows Result;
    for (const TileAccess *Access : Accesses.Ahead) {
      Type *RowTy = getVectorType(*Access, Shape.Width);
      auto &Own = Result.emplace_back(Shape.Size / Shape.Width,
                                      PoisonValue::get(RowTy));
      auto Emit = [&](Value *Address, Align Alignment, unsigned Item) {
        LoadInst *Load = B.CreateAlignedLoad(
            Where.IsWide ? RowTy : Access->I->getType(), Address, Alignment);
        Value *&Row = Own[Item / Shape.Width];
        Row = Where.IsWide
                  ? Load
                  : B.CreateInsertElement(Row, Load, Item % Shape.Width);
        return Load;
      };
      forEachPart(B, *Access, Where.IsWide, Known, Emit);
    }
    return Result;
  }

  void loadAhead(Instruction &Before) {
    const SmallVector<Variant, 2> Variants = createVariants(Before);
    Rows Loaded = emitLoads(Variants.front());
    IRBuilder<> B(&Before);
    if (Variants.size() > 1)
      for (auto [Wide, Narrow] : zip_equal(Loaded, emitLoads(Variants.back())))
        for (auto [Row, Other] : zip_equal(Wide, Narrow)) {
          PHINode *Either = B.CreatePHI(Row->getType(), 2, "omp.tile.row");
          Either->addIncoming(Row, Variants.front().End->getParent());
          Either->addIncoming(Other, Variants.back().End->getParent());
          Row = Either;
        }

    for (auto [Load, Own] : zip_equal(Accesses.Ahead, Loaded)) {
      B.SetInsertPoint(&Before);
      Value *Items = Own.size() > 1 ? concatenateVectors(B, Own) : Own.front();
      B.SetInsertPoint(Load->I);
      Load->I->replaceAllUsesWith(
          B.CreateExtractElement(Items, Body.Iteration.getItem()));
      Load->I->eraseFromParent();
    }
  }

  /// The vector of what \p Store stores, which is whole after the last item.
  Value *collect(const TileAccess &Store) const {
    Type *Ty = getVectorType(Store, Shape.Size);
    PHINode *Earlier = PHINode::Create(Ty, 2, "omp.tile.stored",
                                       Body.Items.getHeader()->begin());
    Value *Items = IRBuilder<>(Store.I).CreateInsertElement(
        Earlier, cast<StoreInst>(Store.I)->getValueOperand(),
        Body.Iteration.getItem());
    Earlier->addIncoming(PoisonValue::get(Ty), Body.Items.getLoopPreheader());
    Earlier->addIncoming(Items, Body.Items.getLoopLatch());
    return Items;
  }

  void storeBehind(Instruction &After) {
    const auto Stored = map_to_vector(
        Accesses.Behind, [&](const TileAccess *S) { return collect(*S); });
    for (const Variant Where : createVariants(After)) {
      IRBuilder<> B(Where.End);
      SmallVector<TileBody::Values> Known(Shape.Size);
      for (size_t Index = 0; Index != Stored.size(); ++Index) {
        auto Emit = [&](Value *Address, Align Alignment, unsigned Item) {
          Value *Part = Where.IsWide
                            ? B.CreateShuffleVector(
                                  Stored[Index],
                                  createSequentialMask(Item, Shape.Width, 0))
                            : B.CreateExtractElement(Stored[Index], Item);
          return B.CreateAlignedStore(Part, Address, Alignment);
        };
        forEachPart(B, *Accesses.Behind[Index], Where.IsWide, Known, Emit);
      }
    }
    for (const TileAccess *Store : Accesses.Behind)
      Store->I->eraseFromParent();
  }

  const TileBody &Body;
  TileAccesses &Accesses;
  TileShape Shape;
  /// Null if all accesses keep their own addresses.
  Value *IsAligned = nullptr;
  /// Otherwise: each one's address in the loop's first iteration.
  DenseMap<const TileAccess *, Value *> Starts;
};

} // namespace

Value *gpu::moveAccesses(const TileBody &Body, TileAccesses &Accesses,
                         TileShape Shape) {
  return AccessMover(Body, Accesses, Shape).run();
}
