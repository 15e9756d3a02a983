//===- OMPRuntimeCalls.h - Calls of the device runtime ----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Views of calls, in the manner of IntrinsicInst.h, so that the position of
// each operand is written down once. A call is only such a view if it has the
// operands that OMPKinds.def declares: once the runtime is linked in, the
// optimizer may remove parameters of a function and leave its name.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_FRONTEND_OPENMP_OMPRUNTIMECALLS_H
#define LLVM_FRONTEND_OPENMP_OMPRUNTIMECALLS_H

#include "llvm/Frontend/OpenMP/OMPConstants.h"
#include "llvm/Frontend/OpenMP/OMPDeviceConstants.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace llvm::omp {

inline StringRef getRuntimeName(RuntimeFunction Function) {
  switch (Function) {
#define OMP_RTL(Enum, Name, ...)                                               \
  case Enum:                                                                   \
    return Name;
#include "llvm/Frontend/OpenMP/OMPKinds.def"
  }
  llvm_unreachable("unknown runtime function");
}

/// Whether \p V is a direct call of the function \p Name.
inline bool isCallOf(const Value *V, StringRef Name) {
  const auto *Call = dyn_cast<CallInst>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->getName() == Name;
}

inline bool isCallOf(const Value *V, RuntimeFunction Function) {
  return isCallOf(V, getRuntimeName(Function));
}

/// The calls in \p M that are a \p View, which has getCalleeName.
template <typename View> SmallVector<View *> getCalls(const Module &M) {
  SmallVector<View *> Calls;
  if (Function *Callee = M.getFunction(View::getCalleeName()))
    for (Use &U : Callee->uses())
      if (auto *Call = dyn_cast<View>(U.getUser()); Call && Call->isCallee(&U))
        Calls.push_back(Call);
  return Calls;
}

/// A call of __kmpc_parallel_51.
class ForkCall : public CallInst {
  enum {
    Condition = 2,
    NumThreads,
    Region = 5,
    Wrapper,
    Arguments,
    NumArguments,
    NumOperands
  };

public:
  /// A region takes two thread numbers before the fork's arguments.
  static constexpr unsigned FirstRegionParameter = 2;

  static StringRef getCalleeName() {
    return getRuntimeName(OMPRTL___kmpc_parallel_51);
  }

  static bool classof(const Value *V) {
    return isCallOf(V, getCalleeName()) &&
           cast<CallInst>(V)->arg_size() == NumOperands;
  }

  /// Whether no `if` or `num_threads` clause may leave threads idle.
  bool takesAllThreads() const {
    const auto *If = dyn_cast<ConstantInt>(getArgOperand(Condition));
    const auto *Count = dyn_cast<ConstantInt>(getArgOperand(NumThreads));
    return If && !If->isZero() && Count && Count->isMinusOne();
  }

  Function *getRegion() const {
    return dyn_cast<Function>(getArgOperand(Region));
  }

  void setRegion(Function *F) { setArgOperand(Region, F); }

  /// The function through which a generic kernel's workers call the region.
  Value *getWrapper() const { return getArgOperand(Wrapper); }

  void dropWrapper() {
    setArgOperand(Wrapper, Constant::getNullValue(getWrapper()->getType()));
    removeParamAttr(Wrapper, Attribute::NonNull);
  }

  /// The array with a pointer for each of the region's other parameters.
  const Use &getArgumentsUse() const { return getArgOperandUse(Arguments); }
};

/// The global variable that tells the runtimes how to run a kernel.
class KernelEnvironment {
  enum { Configuration, Ident };
  enum { ExecMode = 2, ReductionDataSize = 7, ReductionBufferLength };
  static constexpr char Suffix[] = "_kernel_environment";

public:
  /// The environment of \p Kernel, if that is a kernel.
  static std::optional<KernelEnvironment> get(const Function &Kernel) {
    GlobalVariable *Variable =
        Kernel.getParent()->getGlobalVariable((Kernel.getName() + Suffix).str(),
                                              /*AllowInternal=*/true);
    if (!Variable || !Variable->hasInitializer())
      return std::nullopt;
    return KernelEnvironment(*Variable);
  }

  explicit KernelEnvironment(GlobalVariable &Variable) : Variable(&Variable) {}

  Function *getKernel() const {
    return Variable->getParent()->getFunction(
        Variable->getName().drop_back(StringRef(Suffix).size()));
  }

  /// Tell the host runtime \p Number, in a constant whose name is the kernel's
  /// and then \p Name.
  void exportConstant(StringRef Name, uint32_t Number) const {
    Module &M = *Variable->getParent();
    Type *Ty = Type::getInt32Ty(M.getContext());
    auto *Global = new GlobalVariable(
        M, Ty, /*isConstant=*/true, GlobalValue::WeakODRLinkage,
        ConstantInt::get(Ty, Number), getKernel()->getName() + "_" + Name,
        /*InsertBefore=*/nullptr, GlobalValue::NotThreadLocal,
        M.getDataLayout().getDefaultGlobalsAddressSpace());
    Global->setVisibility(GlobalValue::ProtectedVisibility);
  }

  /// Replace the kernel's source location, an `ident_t`.
  void setIdent(Constant *Location) const { set(Ident, Location); }

  void setExecMode(OMPTgtExecModeFlags Mode) const {
    set({Configuration, ExecMode},
        ConstantInt::get(Type::getInt8Ty(Variable->getContext()), Mode));
  }

  OMPTgtExecModeFlags getExecMode() const {
    return static_cast<OMPTgtExecModeFlags>(
        Variable->getInitializer()
            ->getAggregateElement(Configuration)
            ->getAggregateElement(ExecMode)
            ->getUniqueInteger()
            .getZExtValue());
  }

  /// Have each launch get \p Length slots of \p Size bytes for its reduction.
  void setReductionBuffer(int32_t Size, int32_t Length) const {
    Type *Ty = Type::getInt32Ty(Variable->getContext());
    set({Configuration, ReductionDataSize}, ConstantInt::getSigned(Ty, Size));
    set({Configuration, ReductionBufferLength},
        ConstantInt::getSigned(Ty, Length));
  }

private:
  void set(ArrayRef<unsigned> Field, Constant *Content) const {
    Variable->setInitializer(ConstantFoldInsertValueInstruction(
        Variable->getInitializer(), Content, Field));
  }

  GlobalVariable *Variable;
};

} // namespace llvm::omp

#endif // LLVM_FRONTEND_OPENMP_OMPRUNTIMECALLS_H
