//===- Limits.cpp - What a GPU refuses ------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Limits.h"
#include "Lowering.h"
#include "Operations.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

static Error checkSharedMemory(const Launch &Request) {
  // NVIDIA's larger sizes need a setting that the CUDA plugin does not make,
  // and are only for dynamic shared memory.
  const uint64_t Limit = (Request.Kind.IsAMDGPU ? 64 : 48) << 10;
  const uint64_t Static = Request.Code.StaticSharedSize;
  if (Static + Request.SharedSize <= Limit)
    return Error::success();
  if (!Request.SharedSize)
    return createStringError("impossible launch: " + Twine(Static) +
                             " bytes of static shared memory; the limit is " +
                             Twine(Limit));
  return createStringError("impossible launch: " + Twine(Request.SharedSize) +
                           " bytes of dynamic shared memory and " +
                           Twine(Static) + " of static; the limit is " +
                           Twine(Limit) + " in all");
}

Error omp::target::vgpu::checkLimits(const Launch &Request) {
  auto Refuse = [](StringRef What, const Dimensions &D, const Twine &Limit) {
    return createStringError("impossible launch: " + Twine(D[0]) + " x " +
                             Twine(D[1]) + " x " + Twine(D[2]) + " " + What +
                             "; the limit is " + Limit);
  };
  const bool IsAMDGPU = Request.Kind.IsAMDGPU;
  const Dimensions &Threads = Request.Threads;
  const Dimensions &Teams = Request.Teams;
  if (*max_element(Threads) > MaxTeamSize ||
      getVolume(Threads) - 1 >= MaxTeamSize)
    return Refuse("threads", Threads, Twine(MaxTeamSize) + " in all");
  if (getVolume(Threads) > Request.Code.MaxThreads)
    return Refuse("threads", Threads,
                  Twine(Request.Code.MaxThreads) +
                      ", which the kernel was compiled for");
  if (!IsAMDGPU && Threads[2] > 64)
    return Refuse("threads", Threads, "64 in the third dimension");
  for (size_t D = 0; D != 3; ++D) {
    // A dispatch packet counts the grid's threads in 32 bits.
    const uint32_t NVPTXLimit = D ? 0xFFFF : 0x7FFFFFFF;
    const uint32_t Limit = IsAMDGPU ? ~0U / Threads[D] : NVPTXLimit;
    if (Teams[D] - 1 >= Limit)
      return Refuse("teams", Teams,
                    Twine(Limit) + " in dimension " + Twine(D + 1));
  }
  return checkSharedMemory(Request);
}

unsigned omp::target::vgpu::getMaxThreads(const Function &Kernel) {
  uint64_t Result =
      Kernel.getFnAttributeAsParsedInteger(MaxThreadsAttribute, MaxTeamSize);
  Kernel.getFnAttribute("amdgpu-flat-work-group-size")
      .getValueAsString()
      .split(',')
      .second.getAsInteger(10, Result);
  if (const NamedMDNode *Notes =
          Kernel.getParent()->getNamedMetadata("nvvm.annotations"))
    for (const MDNode *Note : Notes->operands())
      if (Note->getNumOperands() == 3 &&
          mdconst::dyn_extract_or_null<Function>(Note->getOperand(0)) ==
              &Kernel &&
          Note->getOperand(1).equalsStr("maxntidx"))
        Result =
            mdconst::extract<ConstantInt>(Note->getOperand(2))->getZExtValue();
  return std::min<uint64_t>(Result, MaxTeamSize);
}

DenseMap<const Function *, uint64_t>
omp::target::vgpu::getStaticSharedSizes(const Module &M) {
  DenseMap<const Function *, uint64_t> Sizes;
  // AMDGPU's link has laid the variables out already.
  if (Triple(M.getTargetTriple()).isAMDGCN()) {
    for (const Function &F : M)
      F.getFnAttribute("amdgpu-lds-size")
          .getValueAsString()
          .split(',')
          .first.getAsInteger(10, Sizes[&F]);
    return Sizes;
  }
  const DataLayout &DL = M.getDataLayout();
  for (const GlobalVariable &Variable : M.globals()) {
    if (Variable.getAddressSpace() != SharedAddressSpace)
      continue;
    SmallSetVector<const Value *, 16> Referrers;
    Referrers.insert(&Variable);
    for (size_t Next = 0; Next != Referrers.size(); ++Next) {
      for (const User *U : Referrers[Next]->users()) {
        const auto *I = dyn_cast<Instruction>(U);
        Referrers.insert(I ? I->getFunction() : U);
      }
      if (const auto *F = dyn_cast<Function>(Referrers[Next]))
        Sizes[F] = alignTo(Sizes[F], DL.getPreferredAlign(&Variable)) +
                   DL.getTypeAllocSize(Variable.getValueType());
    }
  }
  return Sizes;
}

/// NVIDIA's instructions need their operand aligned to its size, which is at
/// most 16 bytes. The back end picks the widest that the IR's alignment allows.
/// AMD's take any address, unless they are atomic.
static Align getNeededAlignment(Instruction &I, const GPUKind &Kind) {
  if (Kind.IsAMDGPU && !I.isAtomic())
    return Align(1);
  const DataLayout &DL = I.getDataLayout();
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    return Align(DL.getTypeStoreSize(I.getOperand(1)->getType()));
  const uint64_t Size = DL.getTypeStoreSize(getLoadStoreType(&I));
  return std::min(getLoadStoreAlignment(&I),
                  Align(bit_floor(std::clamp<uint64_t>(Size, 1, 16))));
}

static void guardAlignment(Instruction &I, Value *Pointer, Align Needed) {
  const DataLayout &DL = I.getDataLayout();
  APInt Offset(DL.getIndexTypeSizeInBits(Pointer->getType()), 0);
  const auto *Variable = dyn_cast<AllocaInst>(
      Pointer->stripAndAccumulateConstantOffsets(DL, Offset, true));
  if (Needed == 1 ||
      (Variable &&
       commonAlignment(Variable->getAlign(), Offset.getZExtValue()) >= Needed))
    return;
  IRBuilder<> B(&I);
  Value *Excess = B.CreateAnd(B.CreatePtrToInt(Pointer, B.getInt64Ty()),
                              Needed.value() - 1);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      B.CreateIsNotNull(Excess), &I, /*Unreachable=*/true,
      MDBuilder(I.getContext()).createUnlikelyBranchWeights()));
  emitFailure(B, "misaligned address: the access needs a multiple of " +
                     Twine(Needed.value()));
}

/// PCIe has an addition, an exchange and a compare-and-swap. At system scope,
/// the back end makes the other operations of those. gfx94x and gfx12 can do
/// them all within their own scope.
static bool failsOverPCIe(const AtomicRMWInst &Update) {
  const StringRef Chip =
      Update.getFunction()->getFnAttribute("target-cpu").getValueAsString();
  return !Update.isFloatingPointOperation() &&
         Update.getOperation() != AtomicRMWInst::Add &&
         Update.getOperation() != AtomicRMWInst::Xchg &&
         Update.getSyncScopeID() != SyncScope::System &&
         !Chip.starts_with("gfx94") && !Chip.starts_with("gfx12");
}

static void guardHostAtomic(AtomicRMWInst &Update) {
  IRBuilder<> B(&Update);
  Value *IsOnHost = B.CreateIsNotNull(
      callHost(B, ops::isHostMemory, Update.getPointerOperand()));
  B.SetInsertPoint(
      SplitBlockAndInsertIfThen(IsOnHost, &Update, /*Unreachable=*/true));
  emitFailure(B, "an atomic '" +
                     AtomicRMWInst::getOperationName(Update.getOperation()) +
                     "' on host memory needs system scope: PCIe lacks it");
}

void omp::target::vgpu::guardAccesses(Module &M, const GPUKind &Kind) {
  for (Function &F : M) {
    // From the end, so that splitting a block moves few instructions.
    const SmallVector<Instruction *> Original(
        make_pointer_range(instructions(F)));
    for (Instruction *I : reverse(Original)) {
      if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
        continue;
      guardAlignment(*I, I->getOperand(isa<StoreInst>(I)),
                     getNeededAlignment(*I, Kind));
      if (auto *Update = dyn_cast<AtomicRMWInst>(I);
          Update && Kind.IsAMDGPU && failsOverPCIe(*Update))
        guardHostAtomic(*Update);
    }
  }
}
