//===- Lowering.h - From GPU IR to host IR ----------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The steps that make a GPU's module fit for the host's back end. Image.cpp
// runs them. They know GPUs and not OpenMP: the device runtime runs as it is.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWERING_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWERING_H

#include "Machine.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

#include <type_traits>

namespace llvm::omp::target::vgpu {

/// On both kinds of GPU.
inline constexpr unsigned SharedAddressSpace = 3;
inline constexpr unsigned LocalAddressSpace = 5;

/// The reader of PTX marks its kernels with this.
inline constexpr StringLiteral FromPTXAttribute = "vgpu-from-ptx";
/// What the reader of PTX makes of a kernel's `.maxntid`.
inline constexpr StringLiteral MaxThreadsAttribute = "vgpu-max-threads";

/// AMDGPU's name for the synchronization scope of a team.
inline constexpr StringLiteral TeamScopeName = "workgroup";

/// Replace the intrinsics that only access or order memory with instructions.
void expandMemoryIntrinsics(Module &M);

/// Spell out every size and offset that \p M's data layout implies, so that
/// memory looks as it does on the GPU once \p M has the host's layout.
void fixLayout(Module &M);

/// Replace the GPU's intrinsics, inline assembly and library functions. What is
/// unknown becomes an error for the thread that gets to it.
void lowerOperations(Module &M, const GPUKind &Kind);

/// Emit the arithmetic intrinsic \p Call, or return null if it is not one.
Value *lowerMath(IRBuilderBase &B, CallInst &Call);

/// Note that \p Block stands for \p Count of the GPU's instructions.
void setInstructionCount(BasicBlock &Block, unsigned Count);

/// Give each block that has no such count that of its own instructions.
void countInstructions(Module &M);

/// Have the code add those counts, its accesses and its divisions to the
/// statistics.
void addCounters(Module &M);

/// Give each of \p Operations, host calls whose first argument is a place, its
/// place, and make lanes keep track of theirs.
void addConvergence(Module &M, ArrayRef<CallInst *> Operations);

/// Emit a call that ends the launch with \p Message and the current line.
CallInst *emitFailure(IRBuilderBase &B, const Twine &Message);

/// Convert \p V to \p Ty, keeping its low bits.
Value *convertBits(IRBuilderBase &B, Value *V, Type *Ty);

template <typename T> Type *getHostType(IRBuilderBase &B) {
  if constexpr (std::is_void_v<T>)
    return B.getVoidTy();
  else if constexpr (std::is_pointer_v<T>)
    return B.getPtrTy();
  else if constexpr (std::is_same_v<T, double>)
    return B.getDoubleTy();
  else
    return B.getIntNTy(8 * sizeof(T));
}

inline Constant *getHostAddress(const void *Address, Type *PointerTy) {
  return ConstantExpr::getIntToPtr(
      ConstantInt::get(Type::getInt64Ty(PointerTy->getContext()),
                       reinterpret_cast<uintptr_t>(Address)),
      PointerTy);
}

/// Call a function of this process. An argument is a value or a C++ constant.
template <typename Result, typename... Parameters, typename... Arguments>
CallInst *callHost(IRBuilderBase &B, Result (*Callee)(Parameters...),
                   Arguments... Given) {
  [[maybe_unused]] auto Convert = [&](auto Argument, Type *Ty) -> Value * {
    if constexpr (std::is_pointer_v<decltype(Argument)>)
      return convertBits(B, Argument, Ty);
    else
      return ConstantInt::get(Ty, static_cast<uint64_t>(Argument));
  };
  const SmallVector<Type *> Types = {getHostType<Parameters>(B)...};
  const SmallVector<Value *> Values = {
      Convert(Given, getHostType<Parameters>(B))...};
  return B.CreateCall(
      FunctionType::get(getHostType<Result>(B), Types, false),
      getHostAddress(reinterpret_cast<const void *>(Callee), B.getPtrTy()),
      Values);
}

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWERING_H
