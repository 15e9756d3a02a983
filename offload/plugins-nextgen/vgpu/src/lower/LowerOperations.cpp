//===- LowerOperations.cpp - GPU operations as host calls -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostCalls.h"
#include "Lowering.h"
#include "ir/Conventions.h"
#include "ir/Values.h"
#include "machine/Operations.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/DynamicLibrary.h"

#include <cmath>

using namespace llvm;
using namespace llvm::omp::target::vgpu;
using ops::Register;

/// The part of an intrinsic's name that follows \p Prefix, up to the next dot.
static StringRef getWordAfter(StringRef Name, StringRef Prefix) {
  return Name.consume_front(Prefix) ? Name.split('.').first : StringRef();
}

static std::optional<Register> findRegister(StringRef Name) {
  Name.consume_front("llvm.");
  if (Name.ends_with(".x") || Name.ends_with(".y") || Name.ends_with(".z"))
    Name = Name.drop_back(2);
  Name.consume_front("nvvm.read.ptx.sreg.");
  return StringSwitch<std::optional<Register>>(Name)
      .Cases("tid", "amdgcn.workitem.id", Register::ThreadId)
      .Cases("ctaid", "amdgcn.workgroup.id", Register::TeamId)
      .Case("ntid", Register::TeamSize)
      .Case("nctaid", Register::NumTeams)
      .Case("laneid", Register::Lane)
      .Case("warpid", Register::WarpId)
      .Cases("warpsize", "amdgcn.wavefrontsize", Register::WarpSize)
      .Case("amdgcn.lds.kernel.id", Register::KernelId)
      .Case("smid", Register::Processor)
      .Case("nsmid", Register::NumProcessors)
      .Case("lanemask.lt", Register::LanesBelow)
      .Case("lanemask.le", Register::LanesUpTo)
      .Case("lanemask.eq", Register::OwnLane)
      .Case("lanemask.ge", Register::LanesFrom)
      .Case("lanemask.gt", Register::LanesAbove)
      .Cases("clock", "clock64", "globaltimer", Register::Nanoseconds)
      .Cases("amdgcn.s.memtime", "amdgcn.s.memrealtime", "readcyclecounter",
             "readsteadycounter", Register::Nanoseconds)
      .Default(std::nullopt);
}

static bool isWithinTeam(const FenceInst &Fence) {
  SmallVector<StringRef> Names;
  Fence.getContext().getSyncScopeNames(Names);
  StringRef Name = Names[Fence.getSyncScopeID()];
  Name.consume_back("-one-as");
  return Name == "singlethread" || Name == "wavefront" || Name == TeamScopeName;
}

template <typename T> static T raiseTo(T Base, int Exponent) {
  return static_cast<T>(std::pow(Base, Exponent));
}

/// The host function that stands in for one that a GPU's driver provides, or
/// for one of libdevice, which a machine without CUDA cannot link.
static const void *findLibraryFunction(StringRef Name, const GPUKind &Kind) {
  if (Kind.IsAMDGPU)
    return nullptr;
  if (Name.consume_front("__nv_")) {
    if (Name == "powi")
      return reinterpret_cast<const void *>(raiseTo<double>);
    if (Name == "powif")
      return reinterpret_cast<const void *>(raiseTo<float>);
    const std::string Symbol = StringSwitch<StringRef>(Name)
                                   .Case("isnand", "isnan")
                                   .Case("isinfd", "isinf")
                                   .Case("isfinited", "finite")
                                   .Case("signbitd", "__signbit")
                                   .Case("signbitf", "__signbitf")
                                   .Default(Name)
                                   .str();
    return sys::DynamicLibrary::getPermanentLibrary("libm.so.6")
        .getAddressOfSymbol(Symbol.c_str());
  }
  return StringSwitch<const void *>(Name)
      .Case("malloc", reinterpret_cast<const void *>(ops::allocate))
      .Case("free", reinterpret_cast<const void *>(ops::deallocate))
      .Case("vprintf", reinterpret_cast<const void *>(ops::print))
      .Case("__assertfail", reinterpret_cast<const void *>(ops::failAssertion))
      .Default(nullptr);
}

namespace {

class OperationLowering {
public:
  OperationLowering(Module &M, const GPUKind &Kind)
      : M(M), Kind(Kind), B(M.getContext()) {}

  void run() {
    for (Function &F : M) {
      SmallVector<Instruction *> Original(make_pointer_range(instructions(F)));
      for (Instruction *I : Original) {
        B.SetInsertPoint(I);
        lower(*I);
      }
    }
    for (Function &F : make_early_inc_range(M)) {
      if (F.isIntrinsic() && F.use_empty())
        F.eraseFromParent();
      else if (F.isDeclaration() && !F.isIntrinsic())
        define(F);
    }
    addConvergence(M, Convergent);
  }

private:
  Value *refuse(CallInst &Call, const Twine &What) {
    CallInst *Failure = emitFailure(B, "the virtual GPU does not know " + What);
    if (Call.getType()->isVoidTy())
      return Failure;
    return PoisonValue::get(Call.getType());
  }

  /// Call an operation on the active lanes. Its place is filled in later.
  template <typename Callee, typename... Arguments>
  CallInst *callConvergent(Callee Operation, Arguments... Given) {
    return Convergent.emplace_back(callHost(B, Operation, 0, Given...));
  }

  void define(Function &F) {
    if (F.hasExternalWeakLinkage() && !findLibraryFunction(F.getName(), Kind)) {
      F.replaceAllUsesWith(Constant::getNullValue(F.getType()));
    }
    F.setLinkage(GlobalValue::ExternalLinkage);
    B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", &F));
    B.SetCurrentDebugLocation(DebugLoc());
    const void *Address = findLibraryFunction(F.getName(), Kind);
    if (!Address) {
      emitFailure(B, "'" + demangle(F.getName()) +
                         "' is not defined in the device code");
      B.CreateUnreachable();
      return;
    }
    const SmallVector<Value *> Arguments(make_pointer_range(F.args()));
    Value *Result = B.CreateCall(
        F.getFunctionType(), getHostAddress(Address, B.getPtrTy()), Arguments);
    B.CreateRet(Result->getType()->isVoidTy() ? nullptr : Result);
  }

  void pollBefore(Instruction &I, Value *Address, Type *Ty) {
    const uint64_t Size = M.getDataLayout().getTypeStoreSize(Ty);
    if (I.isAtomic())
      callHost(B, ops::beforeAtomic, Address, Size);
    else if (I.isVolatile())
      callHost(B, ops::beforeVolatile, Address, Size);
  }

  void lower(Instruction &I) {
    if (isa<LoadInst, StoreInst>(I)) {
      pollBefore(I, getLoadStorePointerOperand(&I), getLoadStoreType(&I));
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I)) {
      pollBefore(I, I.getOperand(0), I.getOperand(1)->getType());
    } else if (auto *Fence = dyn_cast<FenceInst>(&I)) {
      // AMDGPU code counts on lockstep: one lane spins on a flag, and then all
      // pass a fence. So the lanes must meet here, or the others would run
      // ahead.
      if (Kind.IsAMDGPU)
        callConvergent(ops::syncWave);
      // All threads of a team run on one host thread, so a fence among them
      // only has to stop the compiler.
      Fence->setSyncScopeID(isWithinTeam(*Fence) ? SyncScope::SingleThread
                                                 : SyncScope::System);
    } else if (isa<UnreachableInst>(I)) {
      emitFailure(B, "got to code that the compiler found unreachable");
    } else if (auto *Call = dyn_cast<CallInst>(&I)) {
      Value *Result = lowerCall(*Call);
      if (!Result)
        return;
      if (!Call->use_empty())
        Call->replaceAllUsesWith(convertBits(B, Result, Call->getType()));
      Call->eraseFromParent();
    }
  }

  /// Return the result of \p Call, any value if it has none, or null to keep
  /// it.
  Value *lowerCall(CallInst &Call) {
    if (auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand()))
      return lowerAssembly(Call, StringRef(Assembly->getAsmString()).trim());
    const Function *Callee = Call.getCalledFunction();
    if (!Callee || !Callee->isIntrinsic())
      return nullptr;

    const StringRef Name = Callee->getName();
    if (const std::optional<Register> Which = findRegister(Name)) {
      const bool HasDimension = Name.drop_back().ends_with(".");
      return callHost(B, ops::readRegister, *Which,
                      HasDimension ? Name.back() - 'x' : 0);
    }
    if (Value *Result = lowerPortable(Call))
      return Result;
    if (Value *Result = Kind.IsAMDGPU ? lowerAMDGPU(Call) : lowerNVPTX(Call))
      return Result;
    if (Value *Result = lowerMath(B, Call))
      return Result;
    if (Callee->isTargetIntrinsic() || !Callee->getIntrinsicID())
      return refuse(Call, "the intrinsic '" + Name + "'");
    return nullptr;
  }

  Value *lowerAssembly(CallInst &Call, StringRef Text) {
    if (Text == PrintfMarker)
      return callHost(B, ops::print, Call.getOperand(0), Call.getOperand(1));
    // An empty statement only keeps the compiler from moving things.
    if (Text.empty() && Call.getType()->isVoidTy())
      return &Call;
    if (Text.empty() && Call.arg_size() == 1 &&
        Call.getType() == Call.getOperand(0)->getType())
      return Call.getOperand(0);
    if (Text.consume_front(UnknownMarker))
      return refuse(Call, "the PTX instruction '" + Text + "'");
    return refuse(Call, "the inline assembly '" + Text + "'");
  }

  Value *lowerPortable(CallInst &Call) {
    switch (Call.getIntrinsicID()) {
    case Intrinsic::trap:
    case Intrinsic::debugtrap:
    case Intrinsic::ubsantrap:
      return emitFailure(B, "trap");
    case Intrinsic::assume:
    case Intrinsic::donothing:
    case Intrinsic::lifetime_start:
    case Intrinsic::lifetime_end:
      return &Call;
    case Intrinsic::canonicalize:
      return Call.getOperand(0);
    case Intrinsic::read_register:
    case Intrinsic::write_register:
      return refuse(Call, "named registers");
    default:
      return nullptr;
    }
  }

  Value *lowerShuffle(CallInst &Call, StringRef Mode) {
    Value *Result = callHost(B, ops::shuffle,
                             StringSwitch<ops::ShuffleMode>(Mode)
                                 .Case("up", ops::ShuffleMode::Up)
                                 .Case("down", ops::ShuffleMode::Down)
                                 .Case("bfly", ops::ShuffleMode::Butterfly)
                                 .Default(ops::ShuffleMode::Index),
                             Call.getOperand(0), Call.getOperand(1),
                             Call.getOperand(2), Call.getOperand(3));
    if (!Call.getType()->isStructTy())
      return Result;
    Value *Word = convertBits(B, Result, Call.getOperand(1)->getType());
    Value *Pair =
        B.CreateInsertValue(PoisonValue::get(Call.getType()), Word, 0);
    return B.CreateInsertValue(Pair,
                               B.CreateIsNotNull(B.CreateLShr(Result, 32)), 1);
  }

  Value *lowerWarpFold(CallInst &Call, StringRef Operation) {
    return callHost(B, ops::foldWarp,
                    StringSwitch<ops::Fold>(Operation)
                        .Case("add", ops::Fold::Add)
                        .Case("min", ops::Fold::Min)
                        .Case("max", ops::Fold::Max)
                        .Case("umin", ops::Fold::UMin)
                        .Case("umax", ops::Fold::UMax)
                        .Case("and", ops::Fold::And)
                        .Case("or", ops::Fold::Or)
                        .Default(ops::Fold::Xor),
                    Call.getOperand(0), Call.getOperand(1));
  }

  Value *lowerNVPTX(CallInst &Call) {
    const StringRef Name = Call.getCalledFunction()->getName();
    if (StringRef Mode = getWordAfter(Name, "llvm.nvvm.shfl.sync.");
        !Mode.empty())
      return lowerShuffle(Call, Mode);
    if (StringRef Operation = getWordAfter(Name, "llvm.nvvm.redux.sync.");
        !Operation.empty())
      return lowerWarpFold(Call, Operation);

    auto Operand = [&](unsigned Index) { return Call.getOperand(Index); };
    auto Vote = [&](ops::VoteMode Mode) {
      return callHost(B, ops::vote, Mode, Operand(0), Operand(1));
    };
    switch (Call.getIntrinsicID()) {
    case Intrinsic::nvvm_barrier0:
      return callHost(B, ops::alignedBarrier, 0);
    case Intrinsic::nvvm_bar_sync:
    case Intrinsic::nvvm_barrier_n:
      return callHost(B, ops::alignedBarrier, Operand(0));
    case Intrinsic::nvvm_barrier_sync:
      return callHost(B, ops::barrier, Operand(0), 0);
    case Intrinsic::nvvm_barrier:
    case Intrinsic::nvvm_barrier_sync_cnt:
      return callHost(B, ops::barrier, Operand(0), Operand(1));
    case Intrinsic::nvvm_barrier0_popc:
      return callHost(B, ops::countAtBarrier, Operand(0));
    case Intrinsic::nvvm_barrier0_or:
      return B.CreateIsNotNull(callHost(B, ops::countAtBarrier, Operand(0)));
    case Intrinsic::nvvm_barrier0_and:
      return B.CreateIsNull(
          callHost(B, ops::countAtBarrier, B.CreateIsNull(Operand(0))));
    case Intrinsic::nvvm_bar_warp_sync:
      return callHost(B, ops::syncWarp, Operand(0));
    case Intrinsic::nvvm_activemask:
      return callConvergent(ops::ballot, 1);
    case Intrinsic::nvvm_vote_ballot_sync:
      return Vote(ops::VoteMode::Ballot);
    case Intrinsic::nvvm_vote_all_sync:
      return Vote(ops::VoteMode::All);
    case Intrinsic::nvvm_vote_any_sync:
      return Vote(ops::VoteMode::Any);
    case Intrinsic::nvvm_vote_uni_sync:
      return Vote(ops::VoteMode::Uniform);
    case Intrinsic::nvvm_match_any_sync_i32:
    case Intrinsic::nvvm_match_any_sync_i64:
      return callHost(B, ops::matchAny, Operand(0), Operand(1));
    case Intrinsic::nvvm_isspacep_global:
      return callHost(B, ops::isInSpace, Operand(0), ops::Space::Global);
    case Intrinsic::nvvm_isspacep_shared:
      return callHost(B, ops::isInSpace, Operand(0), ops::Space::Shared);
    case Intrinsic::nvvm_isspacep_local:
      return callHost(B, ops::isInSpace, Operand(0), ops::Space::Private);
    case Intrinsic::nvvm_nanosleep:
      return callHost(B, ops::sleep);
    default:
      return nullptr;
    }
  }

  /// `mbcnt` adds the bits of one half of a mask that are below the lane's own.
  Value *lowerCountBelow(CallInst &Call, uint64_t FirstLane) {
    Value *Below = B.CreateLShr(
        callHost(B, ops::readRegister, Register::LanesBelow, 0), FirstLane);
    Value *Bits =
        B.CreateAnd(Call.getOperand(0), B.CreateTrunc(Below, B.getInt32Ty()));
    return B.CreateAdd(B.CreateUnaryIntrinsic(Intrinsic::ctpop, Bits),
                       Call.getOperand(1));
  }

  Value *lowerAMDGPU(CallInst &Call) {
    auto Operand = [&](unsigned Index) { return Call.getOperand(Index); };
    const bool FitsRegister = Call.getType()->isSingleValueType() &&
                              Call.getType()->getPrimitiveSizeInBits() <= 64;
    switch (Call.getIntrinsicID()) {
    case Intrinsic::amdgcn_dispatch_ptr:
      return callHost(B, ops::getDispatchPacket);
    case Intrinsic::amdgcn_implicitarg_ptr:
      return callHost(B, ops::getHiddenArguments);
    case Intrinsic::amdgcn_mbcnt_lo:
      return lowerCountBelow(Call, 0);
    case Intrinsic::amdgcn_mbcnt_hi:
      return lowerCountBelow(Call, 32);
    case Intrinsic::amdgcn_s_barrier:
      return callConvergent(ops::waveBarrier);
    case Intrinsic::amdgcn_wave_barrier:
      return callConvergent(ops::syncWave);
    case Intrinsic::amdgcn_ballot:
      return callConvergent(ops::ballot, Operand(0));
    case Intrinsic::amdgcn_icmp:
    case Intrinsic::amdgcn_fcmp: {
      const auto Predicate = static_cast<CmpInst::Predicate>(
          cast<ConstantInt>(Operand(2))->getZExtValue());
      return callConvergent(ops::ballot,
                            B.CreateCmp(Predicate, Operand(0), Operand(1)));
    }
    case Intrinsic::amdgcn_ds_bpermute:
      return callConvergent(ops::permuteBackward, Operand(0), Operand(1));
    case Intrinsic::amdgcn_update_dpp: {
      // Only row_shl, on all rows and banks.
      auto Field = [&](unsigned Index) {
        return cast<ConstantInt>(Operand(Index))->getZExtValue();
      };
      if (!Call.getType()->isIntegerTy(32) || Field(2) >> 4 != 0x10 ||
          (Field(3) & Field(4)) != 0xF)
        return nullptr;
      return callConvergent(ops::shiftInRow, Operand(1),
                            B.getInt32(Field(2) & 0xF),
                            Field(5) ? B.getInt32(0) : Operand(0));
    }
    case Intrinsic::amdgcn_readlane:
      return FitsRegister
                 ? callConvergent(ops::readLane, Operand(0), Operand(1))
                 : nullptr;
    case Intrinsic::amdgcn_readfirstlane:
      return FitsRegister ? callConvergent(ops::readFirstLane, Operand(0))
                          : nullptr;
    case Intrinsic::amdgcn_is_shared:
      return callHost(B, ops::isInSpace, Operand(0), ops::Space::Shared);
    case Intrinsic::amdgcn_is_private:
      return callHost(B, ops::isInSpace, Operand(0), ops::Space::Private);
    case Intrinsic::amdgcn_s_sleep:
      return callHost(B, ops::sleep);
    case Intrinsic::amdgcn_s_sendmsg_rtn: {
      constexpr uint64_t GetRealTime = 0x83;
      if (!cast<ConstantInt>(Operand(0))->equalsInt(GetRealTime))
        return nullptr;
      return callHost(B, ops::readRegister, Register::Nanoseconds, 0);
    }
    case Intrinsic::amdgcn_s_waitcnt:
    case Intrinsic::amdgcn_sched_barrier:
      return &Call;
    default:
      return nullptr;
    }
  }

  Module &M;
  const GPUKind &Kind;
  IRBuilder<> B;
  SmallVector<CallInst *> Convergent;
};

} // namespace

void omp::target::vgpu::lowerOperations(Module &M, const GPUKind &Kind) {
  OperationLowering(M, Kind).run();
}
