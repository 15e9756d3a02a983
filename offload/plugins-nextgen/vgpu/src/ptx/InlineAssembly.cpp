//===- InlineAssembly.cpp - Inline PTX as functions -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libdevice is partly written in inline PTX, and so may a program be.
//
//===----------------------------------------------------------------------===//

#include "Reader.h"
#include "Translator.h"
#include "ir/Values.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;
using namespace llvm::omp::target::vgpu::ptx;

/// Give \p F, which has the type of \p Assembly, the body that does the same.
static bool translate(const InlineAsm &Assembly, Function &F) {
  auto Code = expectedToOptional(parseStatements(Assembly.getAsmString()));
  if (!Code || Code->Statements.empty())
    return false;

  // The operands are numbered with the outputs first.
  SmallVector<std::pair<Type *, Value *>> Registers;
  Type *Result = F.getReturnType();
  if (!Result->isVoidTy())
    for (Type *Ty : Result->isStructTy() ? Result->subtypes() : Result)
      Registers.emplace_back(Ty, nullptr);
  const unsigned NumOutputs = Registers.size();
  for (Argument &Input : F.args())
    Registers.emplace_back(Input.getType(), &Input);
  for (auto [Index, Constraint] : enumerate(Assembly.ParseConstraints())) {
    if (Constraint.isIndirect)
      return false;
    if (Constraint.hasMatchingInput())
      Registers[Index].second = Registers[Constraint.MatchingInput].second;
  }

  Translator Body(F);
  if (errorToBool(Body.translateAssembly(*Code, Registers, NumOutputs)) ||
      !Body.knewEveryInstruction())
    return false;
  promoteVariables(F);
  return true;
}

void ptx::expandInlineAssembly(Module &M) {
  SmallVector<CallInst *> Calls;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isInlineAsm())
        Calls.push_back(Call);

  DenseMap<InlineAsm *, Function *> Translations;
  for (CallInst *Call : Calls) {
    auto *Assembly = cast<InlineAsm>(Call->getCalledOperand());
    auto [Entry, IsNew] = Translations.try_emplace(Assembly);
    Function *&F = Entry->second;
    if (IsNew) {
      F = Function::Create(Assembly->getFunctionType(),
                           GlobalValue::InternalLinkage, "inline assembly", M);
      if (!translate(*Assembly, *F))
        std::exchange(F, nullptr)->eraseFromParent();
    }
    if (F)
      Call->setCalledFunction(F);
  }
}
