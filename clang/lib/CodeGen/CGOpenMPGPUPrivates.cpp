//===- CGOpenMPGPUPrivates.cpp - Private copies that a GPU places ---------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CGOpenMPGPUPrivates.h"
#include "CGDebugInfo.h"
#include "CGOpenMPGPUReduction.h"
#include "CGOpenMPGPUScan.h"
#include "CGOpenMPRuntimeGPU.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"

using namespace clang;
using namespace CodeGen;
using llvm::omp::gpu::ArrayItem;
using llvm::omp::gpu::ArrayScope;
namespace gpu = llvm::omp::gpu;

struct GPUPrivates::Planned : GPUListItem {
  Planned(const GPUListItem &Item, GPUStrategy Strategy)
      : GPUListItem(Item), Strategy(std::move(Strategy)),
        Generator(Reference, Reference, Private, Operation) {}

  /// Evaluate where the original is, and its length.
  void locate(CodeGenFunction &CGF) {
    const ASTContext &C = CGF.getContext();
    CGBuilderTy &B = CGF.Builder;
    Generator.emitSharedOrigLValue(CGF, 0);
    const LValue First = Generator.getSharedLValue(0);
    const QualType Ty = Private->getType();
    const QualType ElementTy = C.getBaseElementType(Ty);
    const TypeInfoChars Element = C.getTypeInfoInChars(ElementTy);
    Array.Original = First.emitRawPointer(CGF);
    Array.ElementSize = Element.Width.getQuantity();
    Array.Alignment = Element.Align.getAsAlign();

    llvm::Value *Bytes = nullptr;
    const auto *Section = dyn_cast<ArraySectionExpr>(Reference);
    if (Ty->isConstantSizeType()) {
      Bytes = CGF.getTypeSize(Ty);
    } else {
      Bytes = CGF.getTypeSize(First.getType().getNonReferenceType());
      // The last element of an empty section is before its first.
      if (Section)
        Bytes = B.CreateAdd(
            Bytes,
            B.CreatePtrDiff(
                CGF.Int8Ty,
                CGF.EmitArraySectionExpr(Section, false).emitRawPointer(CGF),
                Array.Original));
      const QualType RowTy = C.getAsVariableArrayType(Ty)->getElementType();
      Generator.emitAggregateType(CGF, 0,
                                  B.CreateUDiv(Bytes, CGF.getTypeSize(RowTy)));
    }
    Array.Length = B.CreateUDiv(Bytes, B.getInt64(Array.ElementSize));
  }

  Address getAddress(CodeGenFunction &CGF) const {
    return Address(Array.Private, CGF.ConvertTypeForMem(Private->getType()),
                   CharUnits::fromQuantity(Array.Alignment));
  }

  GPUStrategy Strategy;
  ReductionCodeGen Generator;
  ArrayItem Array = {};
  /// Whether other threads may fold into the original at the same time.
  bool IsContended = false;
};

namespace {
struct Deferred final : EHScopeStack::Cleanup {
  using Action = std::function<void(CodeGenFunction &)>;

  explicit Deferred(Action *Run) : Run(Run) {}

  /// A cleanup that is only for normal exits is emitted once.
  void Emit(CodeGenFunction &CGF, Flags) override {
    auto Location = ApplyDebugLocation::CreateArtificial(CGF);
    (*std::unique_ptr<Action>(Run))(CGF);
  }

  Action *Run;
};
} // namespace

/// Call \p Run where control leaves the current scope.
static void defer(CodeGenFunction &CGF, Deferred::Action Run) {
  CGF.EHStack.pushCleanup<Deferred>(NormalCleanup,
                                    new Deferred::Action(std::move(Run)));
}

static CGOpenMPRuntimeGPU &getRuntime(const CodeGenFunction &CGF) {
  return static_cast<CGOpenMPRuntimeGPU &>(CGF.CGM.getOpenMPRuntime());
}

GPUPrivates *GPUPrivates::get(const CodeGenFunction &CGF) {
  if (!CGF.getLangOpts().OpenMPIsTargetDevice ||
      !CGF.CGM.getOpenMPRuntime().isGPU())
    return nullptr;
  return &getRuntime(CGF).getPrivates();
}

bool GPUPrivates::isGlobalInListItem(const CodeGenFunction &CGF,
                                     const VarDecl *Variable) {
  const GPUPrivates *Privates = get(CGF);
  return Privates && Privates->Evaluating == &CGF && CGF.CapturedStmtInfo &&
         Variable->hasGlobalStorage();
}

/// Whether \p CGF emits the `teams` part of \p S, apart from the rest.
static bool isAtTeamsLevel(const CodeGenFunction &CGF,
                           const OMPExecutableDirective &S) {
  return isOpenMPTeamsDirective(S.getDirectiveKind()) &&
         CGF.CurCodeDecl ==
             S.getCapturedStmt(llvm::omp::OMPD_teams)->getCapturedDecl();
}

static ArrayScope getScope(const CodeGenFunction &CGF,
                           const OMPExecutableDirective &S) {
  const OpenMPDirectiveKind Kind = S.getDirectiveKind();
  if (isAtTeamsLevel(CGF, S))
    return getRuntime(CGF).isSPMDKernel() ? ArrayScope::Grid
                                          : ArrayScope::MainThreads;
  if (isOpenMPTeamsDirective(Kind))
    return gpu::isParallelKernel(*CGF.CurFn) ? ArrayScope::Grid
                                             : ArrayScope::Worksharing;
  if (isOpenMPWorksharingDirective(Kind) ||
      (isOpenMPParallelDirective(Kind) && isOpenMPLoopDirective(Kind)))
    return ArrayScope::Worksharing;
  return isOpenMPParallelDirective(Kind) ? ArrayScope::Parallel
                                         : ArrayScope::Thread;
}

void GPUPrivates::emitBins(CodeGenFunction &CGF,
                           MutableArrayRef<Planned *> Items, ArrayScope Scope,
                           bool MayBeOnStack) {
  SmallVector<ArrayItem> Arrays;
  for (Planned *Item : Items) {
    Item->Array.Operation = Item->Strategy.Operation;
    Item->Array.ElementType = CGF.ConvertTypeForMem(
        CGF.getContext().getBaseElementType(Item->Private->getType()));
    Arrays.push_back(Item->Array);
    for (const ElementUpdate &Update : Item->Strategy.Updates)
      Updates[Update.Statement] = {Update, Item->Array.Operation, MayBeOnStack};
  }
  gpu::beginBins(CGF.Builder, Arrays, Scope);
  for (auto [Item, Array] : llvm::zip_equal(Items, Arrays))
    Item->Array = Array;
  defer(CGF, [=](CodeGenFunction &CGF) {
    gpu::endBins(CGF.Builder, Arrays, Scope);
  });
}

static bool initializerReadsOriginal(const Expr *Operation) {
  const auto *Call = dyn_cast<CallExpr>(Operation);
  const auto *Callee =
      Call ? dyn_cast<OpaqueValueExpr>(Call->getCallee()) : nullptr;
  if (!Callee)
    return false;
  const auto *Declared = cast<OMPDeclareReductionDecl>(
      cast<DeclRefExpr>(Callee->getSourceExpr()->IgnoreImpCasts())->getDecl());
  return Declared->getInitializer() &&
         cast<DeclRefExpr>(Declared->getInitOrig())->getDecl()->isReferenced();
}

void GPUPrivates::emitCopies(CodeGenFunction &CGF,
                             MutableArrayRef<Planned *> Items,
                             ArrayScope Scope) {
  // Those that are on the stack are a task's.
  SmallVector<ArrayItem> InMemory;
  for (const Planned *Item : Items)
    if (Item->Strategy.Kind == GPUStrategy::Copies)
      InMemory.push_back(Item->Array);
  if (!InMemory.empty()) {
    llvm::Value *Memory = gpu::beginCopies(CGF.Builder, InMemory, Scope);
    defer(CGF, [=](CodeGenFunction &CGF) {
      gpu::endCopies(CGF.Builder, Memory, Scope);
    });
  }

  const ArrayItem *Next = InMemory.begin();
  SmallVector<ArrayItem> Arrays;
  bool IsContended = false;
  for (Planned *Item : Items) {
    if (Item->Strategy.Kind == GPUStrategy::Copies) {
      Item->Array = *Next++;
      Declared = &Item->getPrivateVariable();
      DeclaredAddress = Item->getAddress(CGF);
    }
    CodeGenFunction::AutoVarEmission Variable =
        CGF.EmitAutoVarAlloca(Item->getPrivateVariable());
    Declared = nullptr;
    Item->Array.Private = Variable.getAllocatedAddress().emitRawPointer(CGF);
    const bool Locks = initializerReadsOriginal(Item->Operation);
    gpu::withOriginals(CGF.Builder, Locks ? Scope : ArrayScope::Thread, [&] {
      Item->Generator.emitInitialization(
          CGF, 0, Variable.getAllocatedAddress(),
          Item->Generator.getSharedLValue(0).getAddress(),
          [&](CodeGenFunction &CGF) {
            CGF.EmitAutoVarInit(Variable);
            return true;
          });
    });
    CGF.EmitAutoVarCleanups(Variable);
    if (Item->IsScan)
      continue;
    Item->Array.Combiner = emitGPUCombiner(CGF.CGM, *Item);
    Arrays.push_back(Item->Array);
    IsContended |= Item->IsContended;
  }
  if (Arrays.empty())
    return;

  const SourceLocation Loc = Items.front()->Reference->getExprLoc();
  defer(CGF, [=](CodeGenFunction &CGF) {
    auto Fold = [&](CodeGenFunction &CGF, PrePostActionTy &Action) {
      Action.Enter(CGF);
      gpu::foldCopies(CGF.Builder, Arrays, Scope);
    };
    if (IsContended)
      CGF.CGM.getOpenMPRuntime().emitCriticalRegion(CGF, "task_reduction", Fold,
                                                    Loc);
    else
      gpu::foldCopies(CGF.Builder, Arrays, Scope);
  });
}

void GPUPrivates::emitItems(CodeGenFunction &CGF,
                            const OMPExecutableDirective &S,
                            MutableArrayRef<Planned> Items,
                            CodeGenFunction::OMPPrivateScope &PrivateScope,
                            ArrayScope Scope) {
  auto Location =
      ApplyDebugLocation::CreateDefaultArtificial(CGF, S.getBeginLoc());
  const ListItemScope InListItems(CGF);
  SmallVector<Planned *> Bins;
  SmallVector<Planned *> Copies;
  for (Planned &Item : Items) {
    Item.locate(CGF);
    (Item.Strategy.Kind == GPUStrategy::Bins ? Bins : Copies).push_back(&Item);
  }
  // The parallel regions inside `teams` have the bins in shared memory.
  if (!Bins.empty())
    emitBins(CGF, Bins, isAtTeamsLevel(CGF, S) ? ArrayScope::Thread : Scope,
             Scope != ArrayScope::Grid && Scope != ArrayScope::MainThreads);
  emitCopies(CGF, Copies, Scope);

  for (Planned &Item : Items) {
    const Address Private = Item.getAddress(CGF);
    const Address Base = Item.Generator.adjustPrivateAddress(CGF, 0, Private);
    PrivateScope.addPrivate(Item.Generator.getBaseDecl(0), Base);
    if (!Item.IsScan)
      continue;
    const Address Original = Item.Generator.getSharedLValue(0).getAddress();
    for (auto [Operand, Place] :
         {std::pair(Item.LHS, Original), std::pair(Item.RHS, Private)})
      PrivateScope.addPrivate(
          cast<VarDecl>(cast<DeclRefExpr>(Operand)->getDecl()),
          Place.withElementType(CGF.ConvertTypeForMem(Operand->getType())));
  }
}

void GPUPrivates::privatize(CodeGenFunction &CGF,
                            const OMPExecutableDirective &S,
                            CodeGenFunction::OMPPrivateScope &Scope,
                            bool ForScan) {
  // The `teams` part of a combined construct leaves the remark to the rest.
  const bool Remarks = !isAtTeamsLevel(CGF, S) ||
                       !isOpenMPLoopBoundSharingDirective(S.getDirectiveKind());
  auto Remark = [&](const GPUListItem &Item, const GPUStrategy &Strategy,
                    bool IsShared) {
    if (Remarks && Remarked.insert(Item.Private).second)
      remarkOnStrategy(CGF.CGM, S, Item, Strategy, IsShared);
  };

  SmallVector<Planned, 0> Items;
  for (const GPUListItem &Item : getListItems<OMPReductionClause>(S)) {
    if (Item.IsScan != ForScan)
      continue;
    GPUStrategy Strategy = chooseGPUStrategy(CGF.CGM, S, Item);
    if (Strategy.Kind == GPUStrategy::Own) {
      Remark(Item, Strategy, false);
      continue;
    }
    // That keeps the previous value in a variable length array.
    if (ForScan && isa<OMPSimdDirective>(S) && hasExclusiveScan(S) &&
        !Item.Private->getType()->isConstantSizeType())
      CGF.CGM.Error(Item.getPrivateVariable().getLocation(),
                    "on a GPU, an exclusive scan of 'simd' needs an array "
                    "length that is a constant; use 'for' instead");
    Placed.insert(Item.Private);
    Items.emplace_back(Item, std::move(Strategy));
  }
  if (Items.empty())
    return;
  emitItems(CGF, S, Items, Scope,
            ForScan ? ArrayScope::Thread : getScope(CGF, S));
  for (const Planned &Item : Items)
    Remark(Item, Item.Strategy, Item.Array.Private != Item.Array.Original);
}

void GPUPrivates::removePlaced(
    ArrayRef<SmallVectorImpl<const Expr *> *> Lists) const {
  for (size_t Index = Lists.front()->size(); Index--;)
    if (Placed.contains((*Lists.front())[Index]))
      for (SmallVectorImpl<const Expr *> *List : Lists)
        List->erase(List->begin() + Index);
}

static bool hasParallelRegion(const Stmt *S) {
  const auto *Nested = dyn_cast_or_null<OMPExecutableDirective>(S);
  if (Nested && Nested->hasAssociatedStmt())
    return isOpenMPParallelDirective(Nested->getDirectiveKind()) ||
           hasParallelRegion(Nested->getRawStmt());
  return S && llvm::any_of(S->children(), hasParallelRegion);
}

void GPUPrivates::privatizeForTask(CodeGenFunction &CGF,
                                   const OMPExecutableDirective &S,
                                   CodeGenFunction::OMPPrivateScope &Scope) {
  SmallVector<Planned, 0> Items;
  auto Add = [&](const GPUListItem &Item) {
    GPUStrategy Strategy = chooseGPUStrategy(CGF.CGM, S, Item);
    // Other threads cannot reach this one's stack.
    if (Strategy.Kind == GPUStrategy::Own &&
        hasParallelRegion(S.getRawStmt())) {
      Strategy.Kind = GPUStrategy::Copies;
      Strategy.Reason = "its task has a parallel region";
    }
    if (Remarked.insert(Item.Private).second)
      remarkOnStrategy(CGF.CGM, S, Item, Strategy, /*IsShared=*/false);
    Items.emplace_back(Item, std::move(Strategy));
  };
  llvm::for_each(getListItems<OMPInReductionClause>(S), Add);

  // Within sight of the construct that it belongs to, a task names the copy of
  // its own thread. Elsewhere it may name the original of the whole team.
  Planned *Next = Items.begin();
  for (const auto *C : S.getClausesOfKind<OMPInReductionClause>())
    for (const Expr *Group : C->taskgroup_descriptors())
      Next++->IsContended = !Group;

  llvm::for_each(getListItems<OMPReductionClause>(S), Add);
  if (!Items.empty())
    emitItems(CGF, S, Items, Scope, ArrayScope::Thread);
}

bool GPUPrivates::emitUpdate(CodeGenFunction &CGF, const Stmt *S) {
  const auto Found = Updates.find(S);
  if (Found == Updates.end())
    return false;
  const BinUpdate Update = Found->second;
  const QualType Ty = Update.Element->getType();
  const SourceLocation Loc = Update.Element->getExprLoc();
  const CodeGenFunction::RunCleanupsScope Temporaries(CGF);

  llvm::Value *Operand = CGF.Builder.getInt32(1);
  QualType OperandTy = CGF.getContext().IntTy;
  if (const Expr *E = Update.Operand) {
    OperandTy = E->getType();
    Operand = E->isGLValue()
                  ? CGF.EmitLoadOfLValue(CGF.EmitLValue(E), Loc).getScalarVal()
                  : CGF.EmitScalarExpr(E);
  }
  Operand = CGF.EmitScalarConversion(Operand, OperandTy, Ty, Loc);
  if (Update.Subtracts)
    Operand = Ty->isRealFloatingType() ? CGF.Builder.CreateFNeg(Operand)
                                       : CGF.Builder.CreateNeg(Operand);
  Operand = CGF.EmitToMemory(Operand, Ty);
  gpu::emitBinUpdate(CGF.Builder, Update.Operation,
                     CGF.EmitLValue(Update.Element).emitRawPointer(CGF),
                     Operand, Update.MayBeOnStack);
  return true;
}
