//===- Symbols.cpp - Resolving the symbols of units -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's linker joins a call to a function of another type, and leaves an
// undefined symbol for later. Nothing comes later here, so both are errors.
//
//===----------------------------------------------------------------------===//

#include "Linker.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;
using namespace llvm::opencl;

static std::string quoteName(const GlobalValue &GV) {
  return "'" + demangle(GV.getName()) + "'";
}

/// The start of a message about \p Node, which may be missing.
template <typename NodeT> static std::string printLine(const NodeT *Node) {
  if (!Node)
    return "";
  return (Node->getFilename() + ":" + Twine(Node->getLine()) + ": ").str();
}

static std::string locate(const GlobalObject &GO) {
  std::string Unit = GO.getParent()->getModuleIdentifier() + ": ";
  if (auto *F = dyn_cast<Function>(&GO))
    return Unit + printLine(F->getSubprogram());
  SmallVector<DIGlobalVariableExpression *> Infos;
  if (auto *Variable = dyn_cast<GlobalVariable>(&GO))
    Variable->getDebugInfo(Infos);
  return Unit + printLine(Infos.empty() ? nullptr : Infos[0]->getVariable());
}

static Error toError(StringRef Messages) {
  return Messages.empty() ? Error::success()
                          : createStringError(Messages.rtrim());
}

static Error checkAgreement(ArrayRef<std::unique_ptr<Module>> Units) {
  std::string Messages;
  raw_string_ostream OS(Messages);
  // For each name, the definition that wins, or else the first declaration.
  StringMap<const GlobalObject *> Chosen;
  auto ForEachSymbol = [&](auto Visit) {
    for (const std::unique_ptr<Module> &Unit : Units)
      for (const GlobalObject &GO : Unit->global_objects())
        if (!GO.hasLocalLinkage() && !GO.getName().starts_with("llvm."))
          Visit(GO, Chosen.try_emplace(GO.getName(), &GO).first->second);
  };
  ForEachSymbol([&](const GlobalObject &GO, const GlobalObject *&Best) {
    if (Best == &GO || GO.isDeclaration())
      return;
    if (Best->isDeclaration() ||
        (Best->isWeakForLinker() && !GO.isWeakForLinker()))
      Best = &GO;
    else if (!GO.isWeakForLinker())
      OS << locate(GO) << "error: duplicate symbol " << quoteName(GO) << '\n'
         << locate(*Best) << "note: it is defined here too\n";
  });
  if (!Messages.empty())
    return toError(Messages);
  ForEachSymbol([&](const GlobalObject &GO, const GlobalObject *Best) {
    // Clang and the SPIR-V translator declare a built-in function with
    // different types, which is no mismatch in the program.
    bool MayBeBuiltIn = Best->isDeclaration() && GO.getName().starts_with("_");
    if (Best == &GO || MayBeBuiltIn || GO.getName() == "printf" ||
        haveCompatibleTypes(GO, *Best))
      return;
    std::string Here = printDeclaration(GO), There = printDeclaration(*Best);
    OS << locate(GO) << "error: mismatched types for " << quoteName(GO)
       << ", which is '" << Here << "' here\n"
       << locate(*Best) << "note: and '" << There << "' here"
       << (Here == There ? ", where a type of that name differs\n" : "\n");
  });
  return toError(Messages);
}

Expected<std::unique_ptr<Module>>
opencl::linkUnits(MutableArrayRef<std::unique_ptr<Module>> Units) {
  // C lets a unit use its own definition of an inline function, and OpenCL
  // programs rarely have the external one that C asks for.
  for (std::unique_ptr<Module> &Unit : Units)
    for (Function &F : *Unit)
      if (F.hasAvailableExternallyLinkage())
        F.setLinkage(GlobalValue::InternalLinkage);
  if (Error Err = checkAgreement(Units))
    return std::move(Err);

  std::unique_ptr<Module> Program = std::move(Units.front());
  Linker L(*Program);
  for (std::unique_ptr<Module> &Unit : Units.drop_front()) {
    std::string Name = Unit->getModuleIdentifier();
    if (L.linkInModule(std::move(Unit)))
      return createStringError(Name + ": error: cannot be linked");
  }
  return Program;
}

/// Some instruction that uses \p V, itself or through constant expressions.
static const Instruction *findUse(const Value &V) {
  for (const User *U : V.users()) {
    const Instruction *I =
        isa<ConstantExpr>(U) ? findUse(*U) : dyn_cast<Instruction>(U);
    if (I)
      return I;
  }
  return nullptr;
}

static std::string reportUndefined(const GlobalObject &GO) {
  std::string Message = "error: undefined symbol " + quoteName(GO);
  if (const Instruction *I = findUse(GO))
    Message = printLine(I->getDebugLoc().get()) + Message + ", used in " +
              quoteName(*I->getFunction());
  return Message + "\n";
}

UndefinedSymbols::UndefinedSymbols(const Module &M) {
  for (const GlobalObject &GO : M.global_objects()) {
    StringRef Name = GO.getName();
    if (!GO.isDeclaration() || Name.starts_with("llvm.") || Name == "printf")
      continue;
    // Clang declares a vendor's built-in functions too, which SPIR-V imports
    // from the driver.
    auto *F = dyn_cast<Function>(&GO);
    if (F && F->getSubprogram() && F->getSubprogram()->isArtificial())
      continue;
    if (Name.starts_with("_Z") || Name.starts_with("__"))
      IfImported[Name] = reportUndefined(GO);
    else
      Certain += reportUndefined(GO);
  }
}

Error UndefinedSymbols::checkBeforeTranslation() const {
  return toError(Certain);
}

Error UndefinedSymbols::checkImports(ArrayRef<std::string> Imports) const {
  std::string Messages;
  for (const std::string &Name : Imports)
    Messages += IfImported.lookup(Name);
  return toError(Messages);
}
