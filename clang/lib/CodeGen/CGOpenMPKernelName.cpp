//===- CGOpenMPKernelName.cpp - What a kernel is named after --------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CGOpenMPKernelName.h"
#include "CGOpenMPRuntime.h"
#include "CodeGenFunction.h"
#include "CodeGenModule.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace clang::CodeGen;

StringRef CodeGen::getKernelParentName(CodeGenFunction &CGF) {
  const Decl *Parent = CGF.CurFuncDecl;
  if (!Parent)
    for (const auto *Context = cast<DeclContext>(CGF.CurCodeDecl); Context;
         Context = Context->getParent())
      if (const auto *Function = dyn_cast<FunctionDecl>(Context))
        Parent = Function;
  // All variants of a constructor or destructor share their kernels.
  if (const auto *D = dyn_cast<CXXConstructorDecl>(Parent))
    return CGF.CGM.getMangledName(GlobalDecl(D, Ctor_Complete));
  if (const auto *D = dyn_cast<CXXDestructorDecl>(Parent))
    return CGF.CGM.getMangledName(GlobalDecl(D, Dtor_Complete));
  return CGF.CGM.getMangledName(cast<FunctionDecl>(Parent));
}

static void findLambdas(const DeclContext &Context,
                        llvm::SetVector<const CXXMethodDecl *> &Lambdas) {
  for (const Decl *D : Context.decls()) {
    const auto *Class = dyn_cast<CXXRecordDecl>(D);
    if (Class && Class->isLambda()) {
      // The instances of a generic lambda are handed over.
      if (!Class->isDependentContext() && !Class->isGenericLambda())
        Lambdas.insert(Class->getLambdaCallOperator());
    } else if (const auto *Template = dyn_cast<ClassTemplateDecl>(D)) {
      for (const auto *Instance : Template->specializations())
        if (Template->isFirstDecl())
          findLambdas(*Instance, Lambdas);
    } else if (Class || isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(D)) {
      findLambdas(*cast<DeclContext>(D), Lambdas);
    }
  }
}

void CodeGen::emitKernelsOfGlobalLambdas(CodeGenModule &CGM) {
  CGOpenMPRuntime &Runtime = CGM.getOpenMPRuntime();
  llvm::StringSet<> Missing;
  Runtime.getOMPBuilder().OffloadInfoManager.actOnTargetRegionEntriesInfo(
      [&](const llvm::TargetRegionEntryInfo &Entry, const auto &Kernel) {
        if (!Kernel.getAddress())
          Missing.insert(Entry.ParentName);
      });
  if (Missing.empty())
    return;
  llvm::SetVector<const CXXMethodDecl *> Lambdas;
  findLambdas(*CGM.getContext().getTranslationUnitDecl(), Lambdas);
  for (const CXXMethodDecl *Lambda : Lambdas)
    if (Missing.contains(CGM.getMangledName(Lambda)))
      Runtime.emitTargetGlobal(Lambda);
}

/// One file may be compiled several times, with different macros.
static unsigned hashUnit(CodeGenModule &CGM) {
  std::string Key;
  llvm::raw_string_ostream OS(Key);
  OS << getMainFileID(CGM);
  for (const auto &[Macro, IsUndef] : CGM.getPreprocessorOpts().Macros)
    OS << (IsUndef ? "\n-U" : "\n-D") << Macro;
  for (const std::string &Include : CGM.getPreprocessorOpts().Includes)
    OS << "\n-include" << Include;
  return llvm::xxh3_64bits(Key) & INT32_MAX;
}

unsigned CodeGen::getMainFileID(CodeGenModule &CGM) {
  const SourceManager &SM = CGM.getContext().getSourceManager();
  const FileEntry *Main = SM.getFileEntryForID(SM.getMainFileID());
  return Main ? Main->getUniqueID().getFile() : 0;
}

/// Whether the host can change the device's copy of the variable \p Name.
static bool canBeUpdated(CodeGenModule &CGM, StringRef Name) {
  GlobalDecl Variable;
  if (!CGM.lookupRepresentativeDecl(Name, Variable))
    return false;
  const auto *VD = cast<VarDecl>(Variable.getDecl());
  const auto *Allocate = VD->getAttr<OMPAllocateDeclAttr>();
  return !VD->getType().isConstant(CGM.getContext()) &&
         (!Allocate || Allocate->getAllocatorType() !=
                           OMPAllocateDeclAttr::OMPPTeamMemAlloc);
}

void CodeGen::exportStaticVariables(CodeGenModule &CGM) {
  using Manager = llvm::OffloadEntriesInfoManager;
  constexpr llvm::StringLiteral Infix = "__omp_unit_";
  Manager &Entries = CGM.getOpenMPRuntime().getOMPBuilder().OffloadInfoManager;
  const bool IsDevice = CGM.getLangOpts().OpenMPIsTargetDevice;
  SmallVector<std::pair<std::string, llvm::GlobalVariable *>> Exports;
  Entries.actOnDeviceGlobalVarEntriesInfo([&](StringRef Name,
                                              const auto &Entry) {
    // The device takes the names from the host, whose macros may differ.
    auto *Variable = CGM.getModule().getNamedGlobal(Name.split(Infix).first);
    if (!Variable || !Variable->hasLocalLinkage() ||
        Entry.getFlags() != Manager::OMPTargetGlobalVarEntryTo)
      return;
    if (IsDevice && Name.contains(Infix))
      Exports.emplace_back(Name, Variable);
    else if (!IsDevice && canBeUpdated(CGM, Name))
      Exports.emplace_back(
          (Name + Infix + llvm::utohexstr(hashUnit(CGM))).str(), Variable);
  });
  llvm::sort(Exports);
  for (auto &[Name, Variable] : Exports) {
    if (IsDevice) {
      Variable->setName(Name);
      Variable->setLinkage(llvm::GlobalValue::ExternalLinkage);
      Variable->setVisibility(llvm::GlobalValue::ProtectedVisibility);
    }
    Entries.registerDeviceGlobalVarEntryInfo(
        Name, Variable,
        CGM.getDataLayout().getTypeAllocSize(Variable->getValueType()),
        Manager::OMPTargetGlobalVarEntryTo, Variable->getLinkage());
  }
}

void CodeGen::makeUniqueToUnit(CodeGenModule &CGM,
                               llvm::TargetRegionEntryInfo &Entry) {
  if (!CGM.getLangOpts().OpenMPIsTargetDevice) {
    GlobalDecl Parent;
    if (CGM.lookupRepresentativeDecl(Entry.ParentName, Parent) &&
        !cast<NamedDecl>(Parent.getDecl())->isExternallyVisible())
      Entry.DeviceID ^= hashUnit(CGM);
    return;
  }
  // A device may have other macros than its host, so it takes the host's name.
  CGM.getOpenMPRuntime()
      .getOMPBuilder()
      .OffloadInfoManager.actOnTargetRegionEntriesInfo(
          [&](const llvm::TargetRegionEntryInfo &Host, const auto &) {
            if (Host.FileID == Entry.FileID && Host.Line == Entry.Line &&
                Host.ParentName == Entry.ParentName)
              Entry.DeviceID = Host.DeviceID;
          });
}
