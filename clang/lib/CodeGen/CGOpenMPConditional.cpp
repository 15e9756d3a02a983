//===- CGOpenMPConditional.cpp - Conditional lastprivate ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CGOpenMPConditional.h"
#include "CGOpenMPRuntime.h"
#include "CodeGenFunction.h"

using namespace clang;
using namespace CodeGen;
using namespace llvm::omp;

Address CodeGen::getConditionalField(CodeGenFunction &CGF, Address Private,
                                     ConditionalField Field) {
  llvm::Type *Ty = Private.getElementType();
  return CGF.Builder.CreateStructGEP(
      Private.withElementType(
          llvm::StructType::get(Ty, CGF.Int8Ty, CGF.Int64Ty, Ty)),
      static_cast<unsigned>(Field));
}

/// Leaves the larger of a thread's number and thread 0's in both.
static llvm::Function *getExchange(CodeGenModule &CGM) {
  constexpr llvm::StringLiteral Name = ".omp.exchange_max";
  if (llvm::Function *Existing = CGM.getModule().getFunction(Name))
    return Existing;
  auto *Fn = llvm::Function::Create(
      llvm::FunctionType::get(CGM.VoidTy, {CGM.VoidPtrTy, CGM.VoidPtrTy},
                              /*isVarArg=*/false),
      llvm::GlobalValue::InternalLinkage, Name, CGM.getModule());
  llvm::IRBuilder<> B(llvm::BasicBlock::Create(CGM.getLLVMContext(), "", Fn));
  llvm::Value *Mine = B.CreateLoad(CGM.Int64Ty, Fn->getArg(0));
  llvm::Value *Others =
      B.CreateAtomicRMW(llvm::AtomicRMWInst::UMax, Fn->getArg(1), Mine,
                        llvm::Align(8), llvm::AtomicOrdering::Monotonic);
  B.CreateStore(B.CreateBinaryIntrinsic(llvm::Intrinsic::umax, Mine, Others),
                Fn->getArg(0));
  B.CreateRetVoid();
  return Fn;
}

static llvm::Value *emitTeamMax(CodeGenFunction &CGF, llvm::Value *Mine) {
  CGOpenMPRuntime &Runtime = CGF.CGM.getOpenMPRuntime();
  if (Runtime.isGPU())
    return CGF.EmitNounwindRuntimeCall(
        CGF.CGM.CreateRuntimeFunction(
            llvm::FunctionType::get(CGF.Int64Ty, CGF.Int64Ty,
                                    /*isVarArg=*/false),
            "__kmpc_gpu_region_max"),
        Mine);

  llvm::OpenMPIRBuilder &Builder = Runtime.getOMPBuilder();
  auto Call = [&](RuntimeFunction Callee, ArrayRef<llvm::Value *> Arguments) {
    return CGF.EmitRuntimeCall(Builder.getOrCreateRuntimeFunctionPtr(Callee),
                               Arguments);
  };
  uint32_t Size = 0;
  llvm::Constant *Text = Builder.getOrCreateDefaultSrcLocStr(Size);
  llvm::Value *Location = Builder.getOrCreateIdent(Text, Size);
  const RawAddress Max = CGF.CreateTempAlloca(
      CGF.Int64Ty, CharUnits::fromQuantity(8), "omp.latest");
  CGF.Builder.CreateStore(Mine, Max);
  llvm::Value *Arguments[] = {
      Location,
      Call(OMPRTL___kmpc_global_thread_num, Location),
      CGF.Builder.getSize(8),
      Max.getPointer(),
      getExchange(CGF.CGM),
      CGF.Builder.CreateZExt(
          CGF.Builder.CreateIsNull(Call(OMPRTL_omp_get_thread_num, {})),
          CGF.Int32Ty)};
  // After one round thread 0 has the maximum, and after two all have.
  Call(OMPRTL___kmpc_copyprivate, Arguments);
  Call(OMPRTL___kmpc_copyprivate, Arguments);
  return CGF.Builder.CreateLoad(Max);
}

llvm::Value *CodeGen::emitHasLatestAssignment(CodeGenFunction &CGF,
                                              Address Private, bool InTeam) {
  CGBuilderTy &B = CGF.Builder;
  llvm::Value *Mine =
      B.CreateLoad(getConditionalField(CGF, Private, ConditionalField::Latest));
  llvm::Value *HasAssigned = B.CreateIsNotNull(Mine);
  return InTeam ? B.CreateAnd(HasAssigned,
                              B.CreateICmpEQ(Mine, emitTeamMax(CGF, Mine)))
                : HasAssigned;
}
