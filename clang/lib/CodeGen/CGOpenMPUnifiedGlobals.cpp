//===- CGOpenMPUnifiedGlobals.cpp - Host variables on a device ------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CGOpenMPUnifiedGlobals.h"
#include "CGOpenMPKernelName.h"
#include "CGOpenMPRuntime.h"
#include "CodeGenFunction.h"
#include "llvm/Frontend/Offloading/Utility.h"

using namespace clang;
using namespace CodeGen;

/// A constant whose value is known gets a copy on the device instead.
static bool staysOnHost(CodeGenModule &CGM, const VarDecl *VD) {
  return CGM.getLangOpts().OpenMP && !CGM.getLangOpts().OpenMPSimd &&
         CGM.getOpenMPRuntime().hasRequiresUnifiedSharedMemory() &&
         VD->isFileVarDecl() && VD->getTLSKind() == VarDecl::TLS_None &&
         !VD->getType()->isReferenceType() &&
         !OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(VD) &&
         !(VD->getType().isConstant(CGM.getContext()) && VD->hasInit() &&
           VD->hasConstantInitialization());
}

static std::string getPointerName(CodeGenModule &CGM, const VarDecl *VD) {
  const std::string Unit = VD->isExternallyVisible()
                               ? ""
                               : "_unit" + std::to_string(getMainFileID(CGM));
  return ("__omp_host_" + CGM.getMangledName(VD) + Unit).str();
}

Address CodeGen::emitUnifiedGlobalAddress(CodeGenFunction &CGF,
                                          const VarDecl *VD) {
  CodeGenModule &CGM = CGF.CGM;
  if (!staysOnHost(CGM, VD))
    return Address::invalid();
  const std::string Name = getPointerName(CGM, VD);
  llvm::GlobalVariable *Pointer = CGM.getModule().getNamedGlobal(Name);
  if (!Pointer) {
    Pointer = new llvm::GlobalVariable(
        CGM.getModule(), CGM.VoidPtrTy, /*isConstant=*/false,
        llvm::GlobalValue::WeakAnyLinkage,
        llvm::Constant::getNullValue(CGM.VoidPtrTy), Name);
    Pointer->setVisibility(llvm::GlobalValue::ProtectedVisibility);
  }
  return Address(CGF.Builder.CreateAlignedLoad(CGM.VoidPtrTy, Pointer,
                                               CGM.getPointerAlign()),
                 CGF.ConvertTypeForMem(VD->getType()),
                 CGM.getContext().getDeclAlign(VD));
}

void CodeGen::emitUnifiedGlobalEntries(CodeGenModule &CGM) {
  if (CGM.getLangOpts().OpenMPIsTargetDevice ||
      CGM.getLangOpts().OMPTargetTriples.empty())
    return;
  constexpr int32_t HostAddressFlag = 0x40; // OMP_DECLARE_TARGET_HOST_ADDRESS
  SmallVector<std::pair<llvm::GlobalVariable *, const VarDecl *>> Variables;
  for (llvm::GlobalVariable &Global : CGM.getModule().globals())
    if (GlobalDecl GD; CGM.lookupRepresentativeDecl(Global.getName(), GD))
      if (const auto *VD = dyn_cast<VarDecl>(GD.getDecl());
          VD && VD->isUsed() && staysOnHost(CGM, VD))
        Variables.emplace_back(&Global, VD);
  for (auto [Global, VD] : Variables)
    llvm::offloading::emitOffloadingEntry(
        CGM.getModule(), Global, getPointerName(CGM, VD),
        CGM.PointerSizeInBytes, HostAddressFlag, /*Data=*/0,
        "omp_offloading_entries");
}
