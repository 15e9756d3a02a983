//===- CGOpenMPGPUPrivates.h - Private copies that a GPU places -*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Sets up the list items that get no ordinary private variable on a GPU: those
// with a strategy of llvm/Frontend/OpenMP/OMPGPUArrays.h, and those of tasks.
// Cleanups fold them into their originals when the construct's scope ends.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUPRIVATES_H
#define LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUPRIVATES_H

#include "CGOpenMPGPUStrategy.h"
#include "CodeGenFunction.h"
#include "llvm/Frontend/OpenMP/OMPGPUArrays.h"

namespace clang::CodeGen {

class GPUPrivates {
public:
  /// That of the module of \p CGF, or null if it is not for a GPU.
  static GPUPrivates *get(const CodeGenFunction &CGF);

  /// While one of these lives, list items of reductions are being evaluated.
  class ListItemScope {
  public:
    explicit ListItemScope(const CodeGenFunction &CGF) : Privates(get(CGF)) {
      if (Privates)
        Outer = std::exchange(Privates->Evaluating, &CGF);
    }
    ~ListItemScope() {
      if (Privates)
        Privates->Evaluating = Outer;
    }

  private:
    GPUPrivates *Privates;
    const CodeGenFunction *Outer = nullptr;
  };

  /// Sema builds an item before it captures the global variables that it names,
  /// so a reference there does not say that it means the region's own.
  static bool isGlobalInListItem(const CodeGenFunction &CGF,
                                 const VarDecl *Variable);

  /// Privatize such items of the reduction clauses of \p S: those with the
  /// `inscan` modifier, or those without it.
  void privatize(CodeGenFunction &CGF, const OMPExecutableDirective &S,
                 CodeGenFunction::OMPPrivateScope &Scope, bool ForScan);

  /// Privatize all items that the task of \p S takes part in reducing. A GPU
  /// runs a task at once, in the thread that meets it.
  void privatizeForTask(CodeGenFunction &CGF, const OMPExecutableDirective &S,
                        CodeGenFunction::OMPPrivateScope &Scope);

  /// Remove the items that privatize() has taken from parallel lists, of which
  /// the first has their private copies.
  void removePlaced(ArrayRef<SmallVectorImpl<const Expr *> *> Lists) const;

  /// If \p S updates a bin, emit it and return true.
  bool emitUpdate(CodeGenFunction &CGF, const Stmt *S);

  /// The address for \p Variable, if it is a copy that is being declared.
  Address getAddress(const VarDecl *Variable) const {
    return Variable == Declared ? DeclaredAddress : Address::invalid();
  }

private:
  struct Planned;
  struct BinUpdate : ElementUpdate {
    llvm::AtomicRMWInst::BinOp Operation;
    bool MayBeOnStack;
  };

  void emitBins(CodeGenFunction &CGF, MutableArrayRef<Planned *> Items,
                llvm::omp::gpu::ArrayScope Scope, bool MayBeOnStack);
  void emitCopies(CodeGenFunction &CGF, MutableArrayRef<Planned *> Items,
                  llvm::omp::gpu::ArrayScope Scope);
  void emitItems(CodeGenFunction &CGF, const OMPExecutableDirective &S,
                 MutableArrayRef<Planned> Items,
                 CodeGenFunction::OMPPrivateScope &PrivateScope,
                 llvm::omp::gpu::ArrayScope Scope);

  llvm::DenseSet<const Expr *> Placed;
  llvm::DenseMap<const Stmt *, BinUpdate> Updates;
  llvm::DenseSet<const Expr *> Remarked;
  const CodeGenFunction *Evaluating = nullptr;
  const VarDecl *Declared = nullptr;
  Address DeclaredAddress = Address::invalid();
};

} // namespace clang::CodeGen

#endif // LLVM_CLANG_LIB_CODEGEN_CGOPENMPGPUPRIVATES_H
