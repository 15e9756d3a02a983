//===- OpenMPThreads.h - What a region's threads do -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Facts about the code of an OpenMP region, on which Sema and CodeGen must
// agree.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_INCLUDE_CLANG_AST_OPENMPTHREADS_H
#define LLVM_CLANG_INCLUDE_CLANG_AST_OPENMPTHREADS_H

#include "clang/Basic/LLVM.h"
#include "clang/Basic/OpenMPKinds.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace clang {
class ASTContext;
class OMPClause;
class OMPExecutableDirective;
class OMPLoopDirective;
class Stmt;
class VarDecl;

/// The variables through which the threads of a target region pass values.
///
/// Threads can each keep a copy of any other variable that they should share:
/// either none writes it, or the program has a data race. Such programs are
/// common, with a temporary or an inner loop's counter left out of `private`,
/// and a copy for each thread does what their authors meant.
struct OMPSharedVariables {
  /// Those from outside the region, as canonical declarations.
  llvm::SmallPtrSet<const VarDecl *, 4> OfRegion;
  /// Whether there is one that each team has for itself.
  bool HasOneOfTeam = false;
};

/// What to assume of a function that the region calls.
enum class OMPCallees {
  /// Anything, unless it is built in. The answer is then the same for the host
  /// and for every device, which may see other definitions, or none yet.
  Unknown,
  /// What its definition does, if there is one. That finds fewer variables.
  AsDefined,
};

/// For a target construct \p Kind with \p Clauses and the statement \p Body.
OMPSharedVariables findOMPSharedVariables(OpenMPDirectiveKind Kind,
                                          ArrayRef<OMPClause *> Clauses,
                                          const Stmt *Body, OMPCallees Callees);

/// Whether the target construct \p S, all of which is one parallel region,
/// needs a generic kernel nevertheless.
bool needsGenericGPUKernel(const OMPExecutableDirective &S,
                           OMPCallees Callees = OMPCallees::AsDefined);

/// Whether, on a host, the threads of each team share the iterations of a
/// `teams loop` with the statement \p Body. If not, they are left to constructs
/// in the body.
bool isOMPTeamsLoopParallel(const Stmt *Body, bool AssumeNoNestedParallelism);

/// Whether \p S is a teams construct whose loop a GPU runs on all threads of
/// all teams.
bool isGPUTeamsParallelLoop(const OMPExecutableDirective &S);

/// Whether this compilation is for a GPU, or for a host that offloads to one.
bool isOMPForGPU(const ASTContext &Context);

/// The `loop` construct on a line of its own that is all of the target
/// construct \p S, or of its `teams`, if a GPU runs that on all threads of all
/// teams. The host and every device get the same answer.
const OMPLoopDirective *findGPUKernelLoop(const OMPExecutableDirective &S);

/// Whether \p S was written as `loop`, in a loop that teams share. For a GPU,
/// Sema makes that a `parallel loop` with an implicit `bind` clause, since it
/// must outline the body before it has seen it.
bool isOMPInnerLoop(const OMPExecutableDirective &S);

/// Whether \p S is such a loop, and a GPU leaves it to the thread that meets
/// it.
bool isSerialGPUInnerLoop(const OMPExecutableDirective &S);

/// Whether \p Body, or a function that it may call, has a construct that needs
/// the threads of its team, or may have one that this file does not show.
bool mayUseGPUThreads(const Stmt *Body);

} // namespace clang

#endif // LLVM_CLANG_INCLUDE_CLANG_AST_OPENMPTHREADS_H
