//===- OpenMPTargetRegionTest.cpp - Target regions and forks --------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Frontend/OpenMP/OMPGPUFork.h"
#include "llvm/Frontend/OpenMP/OMPGPUPrimitives.h"
#include "llvm/Frontend/OpenMP/OMPTargetRegion.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace llvm::omp;

namespace {

class OpenMPTargetRegionTest : public testing::Test {
protected:
  using InsertPoint = OpenMPIRBuilder::InsertPointTy;

  /// Start the function `void caller(i1 %condition)`.
  void begin(StringRef TargetTriple, bool IsDevice) {
    M.setTargetTriple(TargetTriple);
    OMPBuilder.setConfig(OpenMPIRBuilderConfig(IsDevice, gpu::isGPU(M), false,
                                               false, false, false, false));
    OMPBuilder.initialize();
    Caller = Function::Create(
        FunctionType::get(B.getVoidTy(), B.getInt1Ty(), /*isVarArg=*/false),
        GlobalValue::ExternalLinkage, "caller", M);
    B.SetInsertPoint(BasicBlock::Create(Context, "entry", Caller));
  }

  void end() {
    B.CreateRetVoid();
    EXPECT_FALSE(verifyModule(M, &errs()));
  }

  /// Emit an empty target region, and return its function.
  Function &emitRegion(const TargetRegionOptions &Options) {
    TargetRegionEntryInfo Entry("caller", /*DeviceID=*/1, /*FileID=*/2,
                                /*Line=*/3);
    OpenMPIRBuilder::MapInfosTy Maps;
    SmallVector<Value *> Inputs;
    Function *Region = nullptr;
    const InsertPoint Allocas(B.GetInsertBlock(),
                              B.CreateAlloca(B.getInt8Ty())->getIterator());
    B.restoreIP(createTargetRegion(
        OMPBuilder, Allocas, Entry, Options, Inputs,
        [&](InsertPoint) -> OpenMPIRBuilder::MapInfosTy & { return Maps; },
        [&](InsertPoint, InsertPoint Body) {
          Region = Body.getBlock()->getParent();
          return Body;
        },
        [](Argument &, Value *, Value *&, InsertPoint, InsertPoint Body) {
          return Body;
        },
        /*Dependencies=*/{}));
    end();
    return *Region;
  }

  static CallInst *findCall(Function &F, StringRef Callee) {
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I))
        if (Call->getCalledOperand()->getName() == Callee)
          return Call;
    return nullptr;
  }

  LLVMContext Context;
  Module M{"test", Context};
  OpenMPIRBuilder OMPBuilder{M};
  IRBuilderBase &B = OMPBuilder.Builder;
  Function *Caller = nullptr;
};

TEST_F(OpenMPTargetRegionTest, LaunchHasTheClauses) {
  begin("x86_64-unknown-linux-gnu", /*IsDevice=*/false);
  TargetRegionOptions Options;
  Options.Device = B.getInt64(2);
  Options.NumTeams = B.getInt32(30);
  Options.ThreadLimit = B.getInt32(64);
  Options.TripCount = B.getInt64(12345);
  emitRegion(Options);

  CallInst *Launch = findCall(*Caller, "__tgt_target_kernel");
  ASSERT_TRUE(Launch);
  EXPECT_EQ(Launch->getArgOperand(1), Options.Device);
  EXPECT_EQ(Launch->getArgOperand(2), Options.NumTeams);
  EXPECT_EQ(Launch->getArgOperand(3), Options.ThreadLimit);
  EXPECT_TRUE(any_of(instructions(*Caller), [&](Instruction &I) {
    return isa<StoreInst>(I) && I.getOperand(0) == Options.TripCount;
  }));
}

TEST_F(OpenMPTargetRegionTest, FalseConditionRunsOnTheHost) {
  begin("x86_64-unknown-linux-gnu", /*IsDevice=*/false);
  TargetRegionOptions Options;
  Options.Condition = Caller->getArg(0);
  Function &Region = emitRegion(Options);

  auto *Branch = cast<BranchInst>(Caller->getEntryBlock().getTerminator());
  EXPECT_EQ(Branch->getCondition(), Options.Condition);
  EXPECT_EQ(findCall(*Caller, "__tgt_target_kernel")->getParent(),
            Branch->getSuccessor(0));
  EXPECT_EQ(
      cast<CallInst>(Branch->getSuccessor(1)->front()).getCalledFunction(),
      &Region);
}

TEST_F(OpenMPTargetRegionTest, KernelIsGenericByDefault) {
  begin("nvptx64-nvidia-cuda", /*IsDevice=*/true);
  Function &Kernel = emitRegion({});
  EXPECT_TRUE(findCall(Kernel, "__kmpc_target_init"));
  EXPECT_FALSE(gpu::isParallelKernel(Kernel));
}

TEST_F(OpenMPTargetRegionTest, KernelMayBeParallel) {
  begin("nvptx64-nvidia-cuda", /*IsDevice=*/true);
  TargetRegionOptions Options;
  Options.IsParallelKernel = true;
  EXPECT_TRUE(gpu::isParallelKernel(emitRegion(Options)));
}

TEST_F(OpenMPTargetRegionTest, CPUDeviceCallsNoDeviceRuntime) {
  begin("x86_64-unknown-linux-gnu", /*IsDevice=*/true);
  Function &Kernel = emitRegion({});
  EXPECT_FALSE(findCall(Kernel, "__kmpc_target_init"));
  EXPECT_FALSE(findCall(Kernel, "__kmpc_target_deinit"));
}

TEST_F(OpenMPTargetRegionTest, ForkSharesOnlyWhatItsRegionReaches) {
  begin("nvptx64-nvidia-cuda", /*IsDevice=*/true);
  Value *Shared = B.CreateAlloca(B.getInt32Ty());
  Value *Own = B.CreateAlloca(B.getInt32Ty());
  StoreInst *ToShared = B.CreateStore(B.getInt32(0), Shared);
  StoreInst *ToOwn = B.CreateStore(B.getInt32(0), Own);
  gpu::emitFork(OMPBuilder, B, Shared, /*Condition=*/nullptr,
                /*NumThreads=*/nullptr,
                [&] { B.CreateStore(B.getInt32(1), Shared); });
  end();
  gpu::shareStackVariables(M);

  EXPECT_FALSE(verifyModule(M, &errs()));
  EXPECT_EQ(ToOwn->getPointerOperand(), Own);
  auto *Memory = dyn_cast<CallInst>(ToShared->getPointerOperand());
  ASSERT_TRUE(Memory);
  EXPECT_EQ(Memory->getCalledFunction()->getName(), "__kmpc_alloc_shared");
  // The workers' state machine calls this.
  EXPECT_TRUE(M.getFunction("caller_omp_outlined_wrapper"));
}

} // namespace
