//===- OpenMPThreads.cpp - What a region's threads do ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "clang/AST/OpenMPThreads.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/Frontend/OpenMP/OMPGPUPlan.h"
#include "llvm/Support/SaveAndRestore.h"
#include <map>

using namespace clang;
using namespace llvm::omp;

static const FunctionDecl *getCallee(const Stmt *S) {
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(S))
    return Construction->getConstructor();
  return cast<CallExpr>(S)->getDirectCallee();
}

static StringRef getName(const FunctionDecl &F) {
  return F.getIdentifier() ? F.getName() : "";
}

static bool isSystemFunction(const FunctionDecl &F) {
  return F.getBuiltinID() || getName(F).starts_with("omp_") || F.isTrivial() ||
         F.getASTContext().getSourceManager().isInSystemHeader(
             F.getCanonicalDecl()->getLocation());
}

namespace {

/// Searches a statement, and the functions that it calls.
class Search {
public:
  /// \p Unknown is the answer for a function without a definition.
  Search(llvm::function_ref<bool(const Stmt *)> Matches, bool Unknown)
      : Matches(Matches), Unknown(Unknown) {}

  bool visit(const Stmt *S) {
    if (!S)
      return false;
    if (Matches(S))
      return true;
    if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S))
      return Directive->hasAssociatedStmt() && visit(Directive->getRawStmt());
    if (const auto *Captured = dyn_cast<CapturedStmt>(S))
      return visit(Captured->getCapturedStmt());
    return (isa<CallExpr, CXXConstructExpr>(S) && visit(getCallee(S))) ||
           llvm::any_of(S->children(), [&](const Stmt *C) { return visit(C); });
  }

  bool visit(const FunctionDecl *Callee) {
    if (!Callee)
      return Unknown;
    if (!Visited.insert(Callee->getCanonicalDecl()).second)
      return false;
    const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
    // A template is only instantiated at the end of the translation unit.
    const FunctionDecl *Pattern = Callee->getTemplateInstantiationPattern();
    const Stmt *Body =
        Callee->getBody() || !Pattern ? Callee->getBody() : Pattern->getBody();
    if (Body && !(Method && Method->isVirtual()) &&
        (Callee->getBody() || !isSystemFunction(*Callee)))
      return visit(Body);
    return Unknown && !isSystemFunction(*Callee);
  }

private:
  llvm::function_ref<bool(const Stmt *)> Matches;
  bool Unknown;
  llvm::SmallPtrSet<const FunctionDecl *, 8> Visited;
};

} // namespace

static bool usesThreadsOnHost(const Stmt *S) {
  const auto *Directive = dyn_cast<OMPExecutableDirective>(S);
  if (!Directive || isOMPInnerLoop(*Directive))
    return false;
  // Sema has turned a `loop` that binds to a parallel region into a `for`.
  const OpenMPDirectiveKind Kind = Directive->getDirectiveKind();
  const auto *Bind = Directive->getSingleClause<OMPBindClause>();
  return isOpenMPParallelDirective(Kind) ||
         isOpenMPWorksharingDirective(Kind) ||
         (Bind && Bind->getBindKind() == OMPC_BIND_parallel);
}

static bool usesThreadsOnGPU(const Stmt *S) {
  const auto *Directive = dyn_cast<OMPExecutableDirective>(S);
  return Directive && isOMPInnerLoop(*Directive)
             ? !isSerialGPUInnerLoop(*Directive)
             : usesThreadsOnHost(S);
}

static bool bindsToAllThreads(gpu::LoopParent Parent, bool BodyMayUseThreads) {
  gpu::GenericLoopDescription Loop;
  Loop.Parent = Parent;
  Loop.BodyMayUseThreads = BodyMayUseThreads;
  return gpu::bindLoop(Loop) == gpu::LoopBinding::TeamsAndThreads;
}

bool clang::isOMPTeamsLoopParallel(const Stmt *Body,
                                   bool AssumeNoNestedParallelism) {
  return bindsToAllThreads(
      gpu::LoopParent::Teams,
      Search(usesThreadsOnHost, !AssumeNoNestedParallelism).visit(Body));
}

bool clang::mayUseGPUThreads(const Stmt *Body) {
  return Search(usesThreadsOnGPU, /*Unknown=*/true).visit(Body);
}

static const ASTContext &getContext(const OMPExecutableDirective &S) {
  return S.getInnermostCapturedStmt()->getCapturedDecl()->getASTContext();
}

/// If all threads share a `loop`, the runtime gives the constructs in the
/// functions that it calls one thread each. That takes the threads' own state.
static bool canSerializeCallees(const LangOptions &Options) {
  return !Options.OpenMPNoThreadState || Options.OpenMPNoNestedParallelism;
}

bool clang::isGPUTeamsParallelLoop(const OMPExecutableDirective &S) {
  if (!isa<OMPTargetTeamsGenericLoopDirective, OMPTeamsGenericLoopDirective>(S))
    return isOpenMPTeamsDirective(S.getDirectiveKind()) &&
           isOpenMPWorksharingDirective(S.getDirectiveKind());
  const bool Unknown = !canSerializeCallees(getContext(S).getLangOpts());
  return bindsToAllThreads(
      gpu::LoopParent::Teams,
      Search(usesThreadsOnGPU, Unknown).visit(S.getRawStmt()));
}

bool clang::isOMPForGPU(const ASTContext &Context) {
  auto IsGPU = [](const llvm::Triple &T) {
    return T.isNVPTX() || T.isAMDGCN();
  };
  const LangOptions &Options = Context.getLangOpts();
  return Options.OpenMPIsTargetDevice
             ? IsGPU(Context.getTargetInfo().getTriple())
             : llvm::any_of(Options.OMPTargetTriples, IsGPU);
}

static const OMPExecutableDirective *getOnlyConstruct(const Stmt *Body) {
  return dyn_cast<OMPExecutableDirective>(
      Body->IgnoreContainers(/*IgnoreCaptured=*/true));
}

/// Whether \p S was written as `loop`, and binds to no parallel region.
static bool isLoopOutsideParallel(const OMPExecutableDirective &S) {
  return S.getMappedDirective() == OMPD_loop && !isa<OMPForDirective>(S);
}

static bool contains(const Stmt *S,
                     llvm::function_ref<bool(const Stmt *)> Matches) {
  if (!S || Matches(S))
    return S;
  if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S))
    return Directive->hasAssociatedStmt() &&
           contains(Directive->getRawStmt(), Matches);
  return llvm::any_of(S->children(),
                      [&](const Stmt *C) { return contains(C, Matches); });
}

const OMPLoopDirective *
clang::findGPUKernelLoop(const OMPExecutableDirective &S) {
  if (!isa<OMPTargetDirective, OMPTargetTeamsDirective>(S) ||
      S.hasClausesOfKind<OMPXBareClause>() || !isOMPForGPU(getContext(S)))
    return nullptr;
  const OMPExecutableDirective *Loop = getOnlyConstruct(S.getRawStmt());
  if (isa_and_nonnull<OMPTeamsDirective>(Loop))
    Loop = getOnlyConstruct(Loop->getRawStmt());
  if (!Loop || !isLoopOutsideParallel(*Loop))
    return nullptr;
  const bool BindsToTeams = isa<OMPDistributeDirective>(Loop);
  if (!BindsToTeams && (isa<OMPTargetTeamsDirective>(S) ||
                        Loop != getOnlyConstruct(S.getRawStmt())))
    return nullptr;
  // The host may see other definitions of functions, so none is looked at.
  const bool MayUseThreads =
      contains(Loop->getRawStmt(), usesThreadsOnGPU) ||
      (!canSerializeCallees(getContext(S).getLangOpts()) &&
       contains(Loop->getRawStmt(), llvm::IsaPred<CallExpr, CXXConstructExpr>));
  return bindsToAllThreads(BindsToTeams ? gpu::LoopParent::Teams
                                        : gpu::LoopParent::Target,
                           MayUseThreads) &&
                 !needsGenericGPUKernel(S, OMPCallees::Unknown)
             ? cast<OMPLoopDirective>(Loop)
             : nullptr;
}

/// Whether \p S is an atomic operation, or takes a lock.
static bool isAtomicOrLock(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  const StringRef Name = Callee ? getName(*Callee) : "";
  return isa<AtomicExpr>(S) || Name.starts_with("__sync_") ||
         (Name.starts_with("omp_") && Name.ends_with("_lock"));
}

namespace {

class SharingFinder {
  /// Who has one variable between them.
  enum class Owner { Region, Team, Thread };

  /// What the parent of an expression does with the variable that it names.
  enum class Access { Read, Write, Atomic, PassToCall, Escape };

  /// What the threads that share a variable do with it.
  struct Uses {
    bool IsRead = false;
    /// Atomically, or where other threads are kept out.
    bool IsWrittenSafely = false;
    /// By the end of a worksharing construct, as its reduction for instance.
    bool IsResult = false;
    /// Under a condition or in part, and so perhaps by one thread only.
    bool MayHaveOneWriter = false;
    bool Escapes = false;
  };

  /// Where the code is that is being visited.
  struct Place {
    bool IsInTeams = false;
    bool IsInParallel = false;
    bool IsInLoopConstruct = false;
    bool IsExclusive = false;
    bool IsConditional = false;
  };

public:
  explicit SharingFinder(OMPCallees Callees) : Callees(Callees) {}

  OMPSharedVariables run(OpenMPDirectiveKind Kind,
                         ArrayRef<OMPClause *> Clauses, const Stmt *Body) {
    visitConstruct(Kind, Clauses, Body, /*IsAllOfParent=*/true);
    OMPSharedVariables Result;
    for (const auto &[Variable, Use] : Variables) {
      if (!Use.IsWrittenSafely && !(Use.IsResult && Use.IsRead) &&
          !(Use.MayHaveOneWriter && HasBarrier) &&
          !(Use.Escapes && (HasBarrier || HasExclusiveCode)))
        continue;
      if (Variable.second == Owner::Region)
        Result.OfRegion.insert(Variable.first);
      else
        Result.HasOneOfTeam = true;
    }
    return Result;
  }

private:
  static const VarDecl *getVariable(const Stmt *Item) {
    const auto *E = dyn_cast_or_null<Expr>(Item);
    E = E ? E->IgnoreParenImpCasts() : nullptr;
    if (const auto *Section = dyn_cast_or_null<ArraySectionExpr>(E))
      return getVariable(Section->getBase());
    if (const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(E))
      return getVariable(Element->getBase());
    const auto *Reference = dyn_cast_or_null<DeclRefExpr>(E);
    const auto *Variable =
        Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
    return Variable ? Variable->getCanonicalDecl() : nullptr;
  }

  /// Null if only one thread has \p Variable here.
  Uses *getUses(const VarDecl *Variable) {
    const Owner Who = Owners.lookup(Variable);
    if (!Variable || Who == Owner::Thread ||
        !(Here.IsInParallel || (Here.IsInTeams && Who == Owner::Region)))
      return nullptr;
    return &Variables[{Variable, Who}];
  }

  void privatize(OpenMPDirectiveKind Kind, const OMPClause &Clause) {
    const OpenMPClauseKind Which = Clause.getClauseKind();
    const bool HasResult = llvm::is_contained(
        {OMPC_reduction, OMPC_lastprivate, OMPC_linear}, Which);
    // The whole region has one copy of what a plain `target` makes
    // firstprivate.
    if (Clause.isImplicit() ||
        !(HasResult || Which == OMPC_private ||
          (Which == OMPC_firstprivate && Kind != OMPD_target)))
      return;
    for (const Stmt *Item : Clause.children()) {
      const VarDecl *Variable = getVariable(Item);
      // A section of a pointer is not in the pointer's variable.
      if (Uses *Use = getUses(Variable);
          Use && Here.IsInParallel &&
          (isa<DeclRefExpr>(Item) || !Variable->getType()->isPointerType())) {
        Use->IsResult |= HasResult;
        Use->IsRead |= Which == OMPC_firstprivate;
      }
      Owners[Variable] = Here.IsInParallel || isOpenMPParallelDirective(Kind)
                             ? Owner::Thread
                             : Owner::Team;
    }
  }

  void visitConstruct(OpenMPDirectiveKind Kind, ArrayRef<OMPClause *> Clauses,
                      const Stmt *Body, bool IsAllOfParent) {
    const llvm::SaveAndRestore OuterOwners(Owners);
    const llvm::SaveAndRestore OuterPlace(Here);
    for (const OMPClause *Clause : Clauses)
      privatize(Kind, *Clause);

    const bool IsLoop = isOpenMPLoopDirective(Kind);
    HasBarrier |= Kind == OMPD_barrier || Kind == OMPD_flush ||
                  (Here.IsInParallel && !IsAllOfParent &&
                   isOpenMPWorksharingDirective(Kind));
    const bool IsExclusive = llvm::is_contained(
        {OMPD_atomic, OMPD_critical, OMPD_ordered, OMPD_single, OMPD_master,
         OMPD_masked, OMPD_sections, OMPD_parallel_sections},
        Kind);
    HasExclusiveCode |= IsExclusive;
    Here.IsExclusive |= IsExclusive;
    Here.IsInTeams |= isOpenMPTeamsDirective(Kind);
    Here.IsInLoopConstruct |= IsLoop;
    if (isOpenMPParallelDirective(Kind) && !Here.IsInParallel) {
      Here.IsInParallel = true;
      Here.IsInLoopConstruct = IsLoop;
      Here.IsConditional = false;
    }
    if (!Body)
      return;
    if (const OMPExecutableDirective *Only = getOnlyConstruct(Body))
      visitDirective(*Only, /*IsAllOfParent=*/true);
    else
      visit(Body);
  }

  void visitDirective(const OMPExecutableDirective &D, bool IsAllOfParent) {
    // See findGPUKernelLoop.
    const bool MayTakeAllThreads = IsAllOfParent && !Here.IsInParallel &&
                                   isLoopOutsideParallel(D) &&
                                   isOMPForGPU(getContext(D));
    visitConstruct(MayTakeAllThreads ? OMPD_teams_distribute_parallel_for
                                     : D.getDirectiveKind(),
                   D.clauses(),
                   D.hasAssociatedStmt() ? D.getRawStmt() : nullptr,
                   IsAllOfParent);
  }

  void visitVariable(const DeclRefExpr &E, Access How, bool IsPart) {
    Uses *Use = E.isNonOdrUse() ? nullptr : getUses(getVariable(&E));
    if (!Use)
      return;
    Use->IsRead = true;
    if (How == Access::Read || E.getType().isConstQualified())
      return;
    if (How == Access::Atomic || Here.IsExclusive)
      Use->IsWrittenSafely = true;
    else if (How == Access::Escape)
      Use->Escapes = true;
    else if (How == Access::PassToCall || IsPart || Here.IsConditional)
      Use->MayHaveOneWriter = true;
  }

  bool maySynchronize(const Stmt *Call) {
    const FunctionDecl *Callee = getCallee(Call);
    if (isAtomicOrLock(Call))
      return true;
    if (Callees == OMPCallees::Unknown)
      return !Callee || !Callee->getBuiltinID();
    auto Synchronizes = [](const Stmt *S) {
      return isa<OMPExecutableDirective>(S) || isAtomicOrLock(S);
    };
    return !(Callee && Callee->getBuiltinID()) &&
           Search(Synchronizes, /*Unknown=*/true).visit(Callee);
  }

  void visitCall(const Stmt *Call) {
    const bool Synchronizes = isa<AtomicExpr>(Call) || maySynchronize(Call);
    // A function may have a barrier, but not if an iteration calls it.
    HasBarrier |= isAtomicOrLock(Call) && !isa<AtomicExpr>(Call);
    HasBarrier |= Synchronizes && Here.IsInParallel && !Here.IsInLoopConstruct;
    HasExclusiveCode |= Synchronizes;
    for (const Stmt *Child : Call->children())
      visit(Child, Synchronizes ? Access::Atomic : Access::PassToCall);
  }

  void visitCast(const CastExpr &Cast, Access How, bool IsPart) {
    const QualType Ty = Cast.getType();
    if (Cast.getCastKind() == CK_LValueToRValue ||
        Cast.getCastKind() == CK_ToVoid ||
        (Ty->isPointerType() ? Ty->getPointeeType() : Ty).isConstQualified())
      How = Access::Read;
    visit(Cast.getSubExpr(), How, IsPart);
  }

  /// \returns false if \p E is of no kind that changes what is accessed.
  bool visitExpression(const Expr &E, Access How, bool IsPart) {
    const auto *Unary = dyn_cast<UnaryOperator>(&E);
    const auto *Binary = dyn_cast<BinaryOperator>(&E);
    if (const auto *Reference = dyn_cast<DeclRefExpr>(&E)) {
      visitVariable(*Reference, How, IsPart);
    } else if (const auto *Cast = dyn_cast<CastExpr>(&E)) {
      visitCast(*Cast, How, IsPart);
    } else if (const auto *Paren = dyn_cast<ParenExpr>(&E)) {
      visit(Paren->getSubExpr(), How, IsPart);
    } else if (const auto *Member = dyn_cast<MemberExpr>(&E)) {
      visit(Member->getBase(), How, /*IsPart=*/true);
    } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E)) {
      visit(Element->getBase(), How, /*IsPart=*/true);
      visit(Element->getIdx());
    } else if (Unary && (Unary->isIncrementDecrementOp() ||
                         Unary->getOpcode() == UO_AddrOf)) {
      visit(Unary->getSubExpr(),
            Unary->getOpcode() == UO_AddrOf ? How : Access::Write, IsPart);
    } else if (Binary && Binary->isAssignmentOp()) {
      visit(Binary->getLHS(), Access::Write);
      visit(Binary->getRHS());
    } else if (isa<CallExpr, CXXConstructExpr, AtomicExpr>(E)) {
      visitCall(&E);
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(&E)) {
      visit(Lambda->getBody());
    } else if (const auto *Variant = dyn_cast<PseudoObjectExpr>(&E)) {
      visit(Variant->getSyntacticForm());
    } else {
      return false;
    }
    return true;
  }

  void visit(const Stmt *S, Access How = Access::Escape, bool IsPart = false) {
    if (!S || (isa<Expr>(S) && visitExpression(*cast<Expr>(S), How, IsPart)))
      return;
    if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S))
      return visitDirective(*Directive, /*IsAllOfParent=*/false);
    if (const auto *Captured = dyn_cast<CapturedStmt>(S))
      return visit(Captured->getCapturedStmt());
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declarations->decls())
        if (const auto *Local = dyn_cast<VarDecl>(D);
            Local && Local->hasLocalStorage())
          Owners[Local->getCanonicalDecl()] =
              Here.IsInParallel ? Owner::Thread : Owner::Team;
    const llvm::SaveAndRestore Conditional(
        Here.IsConditional, Here.IsConditional || isa<IfStmt, SwitchStmt>(S));
    // Either arm of `c ? a : b` is accessed as the whole is.
    for (const Stmt *Child : S->children())
      visit(Child, isa<ConditionalOperator>(S) ? How : Access::Escape);
  }

  OMPCallees Callees;
  Place Here;
  /// A variable that is not here belongs to the region.
  llvm::DenseMap<const VarDecl *, Owner> Owners;
  std::map<std::pair<const VarDecl *, Owner>, Uses> Variables;
  /// Whether a thread may wait for what others have written.
  bool HasBarrier = false;
  bool HasExclusiveCode = false;
};

} // namespace

OMPSharedVariables clang::findOMPSharedVariables(OpenMPDirectiveKind Kind,
                                                 ArrayRef<OMPClause *> Clauses,
                                                 const Stmt *Body,
                                                 OMPCallees Callees) {
  assert(isOpenMPTargetExecutionDirective(Kind) && "Not a target region");
  return SharingFinder(Callees).run(Kind, Clauses, Body);
}

bool clang::needsGenericGPUKernel(const OMPExecutableDirective &S,
                                  OMPCallees Callees) {
  // No code is between the leaves of a combined loop, and so no variable.
  if (isOpenMPLoopDirective(S.getDirectiveKind()))
    return false;
  const OMPSharedVariables Shared = findOMPSharedVariables(
      S.getDirectiveKind(), S.clauses(), S.getRawStmt(), Callees);
  // The runtime makes the region's copy of the others, in global memory.
  auto IsCopiedByKernel = [](const VarDecl *Variable) {
    const QualType Ty = Variable->getType().getNonReferenceType();
    return Ty->isPointerType() ||
           !Ty.isTriviallyCopyableType(Variable->getASTContext());
  };
  auto IsFirstprivate = [&](const VarDecl *Variable) {
    return llvm::any_of(
        S.getClausesOfKind<OMPFirstprivateClause>(), [&](const auto *Clause) {
          return llvm::any_of(Clause->varlists(), [&](const Expr *Item) {
            return cast<DeclRefExpr>(Item)->getDecl()->getCanonicalDecl() ==
                   Variable;
          });
        });
  };
  gpu::KernelDescription Kernel;
  Kernel.SharesTeamVariables =
      Shared.HasOneOfTeam ||
      llvm::any_of(Shared.OfRegion, [&](const VarDecl *Variable) {
        return IsCopiedByKernel(Variable) &&
               (Variable->getType()->isPointerType() ||
                IsFirstprivate(Variable));
      });
  return gpu::planKernel(Kernel) == gpu::KernelKind::Generic;
}
