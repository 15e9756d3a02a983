//===- CGOpenMPRuntimeState.cpp - One runtime state for all units ---------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CGOpenMPRuntimeState.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace clang::CodeGen;
using namespace llvm;

static bool isRuntimeState(const GlobalVariable &GV) {
  // Shared memory has this address space on both kinds of GPU.
  return GV.getAddressSpace() == 3 && GV.hasLocalLinkage() &&
         (GV.getName().starts_with("_ZN4ompx") || GV.getName() == "IsSPMDMode");
}

/// Whether \p F comes from the driver or from the runtime's own library.
static bool isSystemFunction(const Function &F) {
  return F.isIntrinsic() || F.getName().starts_with("__kmpc_") ||
         is_contained({"vprintf", "malloc", "free", "__assertfail"},
                      F.getName());
}

/// Whether a pointer to \p F goes anywhere but to the runtime.
static bool escapes(const Function &F) {
  return any_of(F.uses(), [](const Use &U) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    if (!Call)
      return true;
    const Function *Callee = Call->getCalledFunction();
    return !Call->isCallee(&U) && !(Callee && isSystemFunction(*Callee));
  });
}

OpenMPRuntimeState::OpenMPRuntimeState(Module &M) : M(M) {
  if (!M.getModuleFlag("openmp-device"))
    return;
  for (const GlobalValue &GV : M.global_values())
    if (!GV.isDeclaration())
      Own.insert(&GV);
}

bool OpenMPRuntimeState::mayCallOtherUnits() const {
  for (const Function &F : M) {
    if (!Own.contains(&F))
      continue;
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || Call->isInlineAsm())
        continue;
      const auto *Callee = dyn_cast<Function>(
          Call->getCalledOperand()->stripPointerCastsAndAliases());
      if (!Callee || Callee->isInterposable() ||
          (Callee->isDeclarationForLinker() && !isSystemFunction(*Callee)))
        return true;
    }
  }
  return false;
}

/// On the way, make the inline functions that use \p Variable private, or the
/// linker would pick one unit's copy for all.
bool OpenMPRuntimeState::isReachedFromOtherUnits(GlobalValue &Variable) {
  bool Reached = false;
  SetVector<Constant *> Users;
  Users.insert(&Variable);
  for (unsigned Next = 0; Next != Users.size(); ++Next) {
    Constant *C = Users[Next];
    auto *F = dyn_cast<Function>(C);
    if (F && Own.contains(F)) {
      if (F->hasFnAttribute("kernel"))
        continue;
      if (escapes(*F)) {
        Reached = true;
      } else if (F->hasLinkOnceODRLinkage()) {
        F->setComdat(nullptr);
        F->setLinkage(GlobalValue::InternalLinkage);
      }
      Reached |= !F->hasLocalLinkage();
    }
    for (User *U : C->users()) {
      auto *I = dyn_cast<Instruction>(U);
      Users.insert(I ? I->getFunction() : cast<Constant>(U));
    }
  }
  return Reached;
}

void OpenMPRuntimeState::shareIfNeeded() {
  if (Own.empty())
    return;
  SmallVector<GlobalVariable *> State;
  for (GlobalVariable &GV : M.globals())
    if (isRuntimeState(GV) && !Own.contains(&GV))
      State.push_back(&GV);
  bool Needed = !State.empty() && mayCallOtherUnits();
  for (GlobalVariable *GV : State)
    Needed |= isReachedFromOtherUnits(*GV);
  if (Needed)
    for (GlobalVariable *GV : State)
      GV->setLinkage(GlobalValue::WeakAnyLinkage);
}
