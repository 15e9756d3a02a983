//===- CGOpenMPGPUReduction.cpp - Reductions on a GPU ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CGOpenMPGPUReduction.h"
#include "CGDebugInfo.h"
#include "CGOpenMPGPUItems.h"
#include "CGOpenMPRuntimeGPU.h"
#include "clang/AST/OpenMPThreads.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Frontend/OpenMP/OMPGPUConstruct.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"

using namespace clang;
using namespace CodeGen;
namespace gpu = llvm::omp::gpu;

/// Whether \p CGF emits the `teams` part of \p S, apart from the rest.
static bool isAtTeamsLevel(const CodeGenFunction &CGF,
                           const OMPExecutableDirective &S) {
  return isOpenMPTeamsDirective(S.getDirectiveKind()) &&
         CGF.CurCodeDecl ==
             S.getCapturedStmt(llvm::omp::OMPD_teams)->getCapturedDecl();
}

static gpu::Scope getScope(const CodeGenFunction &CGF,
                           const OMPExecutableDirective &S) {
  const OpenMPDirectiveKind Kind = S.getDirectiveKind();
  const auto &Runtime =
      static_cast<CGOpenMPRuntimeGPU &>(CGF.CGM.getOpenMPRuntime());
  if (Runtime.KernelLoop == &S)
    return gpu::Scope::Grid;
  if (isSerialGPUInnerLoop(S))
    return gpu::Scope::Thread;
  if (isAtTeamsLevel(CGF, S))
    return Runtime.isSPMDKernel() ? gpu::Scope::SPMDTeams
                                  : gpu::Scope::MainThreads;
  if (isOpenMPTeamsDirective(Kind))
    return gpu::isParallelKernel(*CGF.CurFn) ? gpu::Scope::Grid
                                             : gpu::Scope::Worksharing;
  if (isOpenMPWorksharingDirective(Kind) || Kind == llvm::omp::OMPD_scope ||
      (isOpenMPParallelDirective(Kind) && isOpenMPLoopDirective(Kind)))
    return gpu::Scope::Worksharing;
  return isOpenMPParallelDirective(Kind) ? gpu::Scope::Parallel
                                         : gpu::Scope::Thread;
}

static bool hasParallelRegion(const Stmt *S) {
  const auto *Nested = dyn_cast_or_null<OMPExecutableDirective>(S);
  if (Nested && Nested->hasAssociatedStmt())
    return (isOpenMPParallelDirective(Nested->getDirectiveKind()) &&
            !isSerialGPUInnerLoop(*Nested)) ||
           hasParallelRegion(Nested->getRawStmt());
  return S && llvm::any_of(S->children(), hasParallelRegion);
}

/// Evaluate where the original of \p Item is, and its length.
static gpu::ListItem locate(CodeGenFunction &CGF, const GPUListItem &Item,
                            ReductionCodeGen &Generator) {
  const ASTContext &C = CGF.getContext();
  CGBuilderTy &B = CGF.Builder;
  Generator.emitSharedOrigLValue(CGF, 0);
  const LValue First = Generator.getSharedLValue(0);
  gpu::ListItem Result;
  Result.Description = Item.describe(C);
  Result.Original = First.emitRawPointer(CGF);
  if (const std::optional<uint64_t> Length = Result.Description.Length) {
    Result.Length = B.getInt64(*Length);
    return Result;
  }

  llvm::Value *Bytes = CGF.getTypeSize(First.getType().getNonReferenceType());
  // The last element of an empty section is before its first.
  if (const auto *Section = dyn_cast<ArraySectionExpr>(Item.Reference))
    Bytes = B.CreateAdd(
        Bytes, B.CreatePtrDiff(
                   CGF.Int8Ty,
                   CGF.EmitArraySectionExpr(Section, false).emitRawPointer(CGF),
                   Result.Original));
  const QualType RowTy =
      C.getAsVariableArrayType(Item.Private->getType())->getElementType();
  Generator.emitAggregateType(CGF, 0,
                              B.CreateUDiv(Bytes, CGF.getTypeSize(RowTy)));
  Result.Length =
      B.CreateUDiv(Bytes, B.getInt64(Result.Description.ElementSize));
  return Result;
}

/// Have the construct's code use \p Copy for \p Item.
static void bind(CodeGenFunction &CGF, const GPUListItem &Item,
                 ReductionCodeGen &Generator, const gpu::ListItem &Copy,
                 CodeGenFunction::OMPPrivateScope &Scope) {
  const QualType Ty = Item.Private->getType();
  const Address Private(Copy.Private, CGF.ConvertTypeForMem(Ty),
                        CharUnits::fromQuantity(Copy.Description.Alignment));
  if (CGDebugInfo *Debug = CGF.getDebugInfo();
      Debug && CGF.CGM.getCodeGenOpts().hasReducedDebugInfo() &&
      Ty->isConstantSizeType())
    Debug->EmitDeclareOfAutoVariable(GPUListItem::getVariable(Item.Private),
                                     Copy.Private, CGF.Builder);
  const Address Base = Generator.adjustPrivateAddress(CGF, 0, Private);
  Scope.addPrivate(Generator.getBaseDecl(0), Base);
  // A scan directive combines these two, and endGPUReduction reads the second.
  for (auto [Operand, Place] :
       {std::pair(Item.LHS, Generator.getSharedLValue(0).getAddress()),
        std::pair(Item.RHS, Private)})
    Scope.addPrivate(
        GPUListItem::getVariable(Operand),
        Place.withElementType(CGF.ConvertTypeForMem(Operand->getType())));
}

static gpu::BeginCall *begin(CodeGenFunction &CGF,
                             const OMPExecutableDirective &S,
                             ArrayRef<GPUListItem> Items,
                             CodeGenFunction::OMPPrivateScope &Scope,
                             gpu::Scope Who, gpu::Purpose Why) {
  auto Location =
      ApplyDebugLocation::CreateDefaultArtificial(CGF, S.getBeginLoc());
  // The `teams` part of a combined construct leaves the remarks to the rest.
  const bool GetsRemarks =
      !isAtTeamsLevel(CGF, S) || !isGPUTeamsParallelLoop(S);
  SmallVector<ReductionCodeGen, 0> Generators;
  SmallVector<gpu::ListItem> Copies;
  for (const GPUListItem &Item : Items) {
    gpu::ListItem &Copy = Copies.emplace_back(
        locate(CGF, Item,
               Generators.emplace_back(Item.Reference, Item.Reference,
                                       Item.Private, Item.Operation)));
    const VarDecl *Variable = GPUListItem::getVariable(Item.Private);
    Copy.Name = GetsRemarks ? Variable->getName() : "";
    Copy.Location = CGF.SourceLocToDebugLoc(Variable->getLocation());
    if (Copy.Description.Sum != gpu::SumForm::None) {
      Copy.NumberType =
          CGF.ConvertTypeForMem(Item.getSumNumberType(CGF.getContext()));
      continue;
    }
    if (Copy.Description.Element != gpu::NumberKind::Other)
      Copy.NumberType =
          CGF.ConvertTypeForMem(Item.getElementType(CGF.getContext()));
    Copy.Initializer = Item.emitInitializer(CGF.CGM);
    Copy.InitializerReadsOriginal = Item.initializerReadsOriginal();
    Copy.Combiner = Item.emitCombiner(CGF.CGM);
    Copy.Destructor = Item.emitDestructor(CGF.CGM);
  }
  gpu::BeginCall *Construct = gpu::beginReduction(
      CGF.Builder, Copies, Who, Why, hasParallelRegion(S.getRawStmt()));
  for (auto [Item, Generator, Copy] :
       llvm::zip_equal(Items, Generators, Copies))
    bind(CGF, Item, Generator, Copy, Scope);
  return Construct;
}

namespace {
/// Ends a construct of one thread where control leaves the current scope.
struct EndReduction final : EHScopeStack::Cleanup {
  EndReduction(gpu::BeginCall *Construct, SourceLocation Loc, bool IsContended)
      : Construct(Construct), Loc(Loc), IsContended(IsContended) {}

  void Emit(CodeGenFunction &CGF, Flags) override {
    auto Location = ApplyDebugLocation::CreateArtificial(CGF);
    if (!IsContended)
      return gpu::endReduction(CGF.Builder, *Construct);
    auto End = [&](CodeGenFunction &CGF, PrePostActionTy &Action) {
      Action.Enter(CGF);
      gpu::endReduction(CGF.Builder, *Construct);
    };
    CGF.CGM.getOpenMPRuntime().emitCriticalRegion(CGF, "task_reduction", End,
                                                  Loc);
  }

  gpu::BeginCall *Construct;
  SourceLocation Loc;
  /// Whether other threads may fold into the originals at the same time.
  bool IsContended;
};
} // namespace

static SmallVector<GPUListItem> getItems(const OMPExecutableDirective &S,
                                         bool ForScan) {
  SmallVector<GPUListItem> Items = getListItems<OMPReductionClause>(S);
  llvm::erase_if(Items,
                 [&](const GPUListItem &I) { return I.IsScan != ForScan; });
  return Items;
}

void CodeGen::beginGPUReduction(CodeGenFunction &CGF,
                                const OMPExecutableDirective &S,
                                CodeGenFunction::OMPPrivateScope &Scope,
                                bool ForScan) {
  const SmallVector<GPUListItem> Items = getItems(S, ForScan);
  if (Items.empty())
    return;
  if (!ForScan) {
    begin(CGF, S, Items, Scope, getScope(CGF, S), gpu::Purpose::Reduction);
    return;
  }

  // An exclusive scan keeps the previous value in a variable of the item's
  // type.
  const bool IsSimd = isa<OMPSimdDirective>(S);
  for (const GPUListItem &Item : Items)
    if (IsSimd && hasExclusiveScan(S) &&
        !Item.Private->getType()->isConstantSizeType())
      CGF.CGM.Error(GPUListItem::getVariable(Item.Private)->getLocation(),
                    "on a GPU, an exclusive scan of 'simd' needs an array "
                    "length that is a constant; use 'for' instead");
  CGF.EHStack.pushCleanup<EndReduction>(
      NormalCleanup,
      begin(CGF, S, Items, Scope, gpu::Scope::Thread,
            IsSimd ? gpu::Purpose::SimdScan : gpu::Purpose::WorksharingScan),
      S.getBeginLoc(), /*IsContended=*/false);
}

/// The construct of \p Item, while its copy is in scope.
static gpu::BeginCall &getConstruct(CodeGenFunction &CGF,
                                    const GPUListItem &Item) {
  const Address Copy =
      CGF.GetAddrOfLocalVar(GPUListItem::getVariable(Item.RHS));
  return *cast<gpu::ItemCall>(Copy.getBasePointer())->getConstruct();
}

void CodeGen::endGPUReduction(CodeGenFunction &CGF,
                              const OMPExecutableDirective &S) {
  const SmallVector<GPUListItem> Items = getItems(S, /*ForScan=*/false);
  if (Items.empty())
    return;
  auto Location =
      ApplyDebugLocation::CreateDefaultArtificial(CGF, S.getEndLoc());
  gpu::endReduction(CGF.Builder, getConstruct(CGF, Items.front()));
}

static SmallVector<GPUListItem> getSums(const CodeGenFunction &CGF,
                                        const OMPExecutableDirective &S) {
  SmallVector<GPUListItem> Items = getListItems<OMPReductionClause>(S);
  llvm::erase_if(Items, [&](const GPUListItem &Item) {
    return Item.getSumNumberType(CGF.getContext()).isNull();
  });
  return Items;
}

void CodeGen::beginHostSums(CodeGenFunction &CGF,
                            const OMPExecutableDirective &S,
                            CodeGenFunction::OMPPrivateScope &Scope) {
  if (const SmallVector<GPUListItem> Sums = getSums(CGF, S); !Sums.empty())
    begin(CGF, S, Sums, Scope, gpu::Scope::Parallel, gpu::Purpose::Reduction);
}

void CodeGen::endHostSums(CodeGenFunction &CGF, const OMPExecutableDirective &S,
                          bool IsAlone) {
  const SmallVector<GPUListItem> Sums = getSums(CGF, S);
  if (Sums.empty())
    return;
  gpu::BeginCall &Construct = getConstruct(CGF, Sums.front());
  if (IsAlone)
    Construct.setScope(gpu::Scope::Thread);
  auto Location =
      ApplyDebugLocation::CreateDefaultArtificial(CGF, S.getEndLoc());
  gpu::endReduction(CGF.Builder, Construct);
}

void CodeGen::beginGPUTaskReduction(CodeGenFunction &CGF,
                                    const OMPExecutableDirective &S,
                                    CodeGenFunction::OMPPrivateScope &Scope) {
  SmallVector<GPUListItem> Items = getListItems<OMPInReductionClause>(S);
  Items.append(getListItems<OMPReductionClause>(S));
  if (Items.empty())
    return;
  // Within sight of the construct that it belongs to, a task names the copy of
  // its own thread. Elsewhere it may name the original of the whole team.
  const bool IsContended = llvm::any_of(
      S.getClausesOfKind<OMPInReductionClause>(), [](const auto *C) {
        return llvm::is_contained(C->taskgroup_descriptors(), nullptr);
      });
  CGF.EHStack.pushCleanup<EndReduction>(
      NormalCleanup,
      begin(CGF, S, Items, Scope, gpu::Scope::Thread, gpu::Purpose::Reduction),
      S.getBeginLoc(), IsContended);
}

/// The variable of the list item `v`, `v[i]` or `v[i:n]`, if it has one.
static const Decl *getBaseVariable(const Expr *Item) {
  Item = Item->IgnoreParenImpCasts();
  if (const auto *Section = dyn_cast<ArraySectionExpr>(Item))
    return getBaseVariable(Section->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Item))
    return getBaseVariable(Element->getBase());
  const auto *Reference = dyn_cast<DeclRefExpr>(Item);
  return Reference ? Reference->getDecl()->getCanonicalDecl() : nullptr;
}

bool CodeGen::isGPUReductionResult(CodeGenModule &CGM,
                                   const OMPExecutableDirective &S,
                                   const ValueDecl *Variable) {
  if (!isOMPForGPU(CGM.getContext()))
    return false;
  const OMPExecutableDirective *Construct = &S;
  if (S.getDirectiveKind() == llvm::omp::OMPD_target)
    Construct = dyn_cast_or_null<OMPExecutableDirective>(
        CGOpenMPRuntime::getSingleCompoundChild(
            CGM.getContext(), S.getInnermostCapturedStmt()->getCapturedStmt()));
  if (!Construct)
    return false;
  // Results may stay in the host's memory, which is no place for atomics.
  return llvm::any_of(getListItems<OMPReductionClause>(*Construct),
                      [&](const GPUListItem &Item) {
                        return getBaseVariable(Item.Reference) ==
                                   Variable->getCanonicalDecl() &&
                               Item.Private->getType()->isConstantSizeType();
                      });
}
