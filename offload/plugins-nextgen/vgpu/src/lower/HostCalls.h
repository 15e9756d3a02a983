//===- HostCalls.h - Calls from device code into the machine ----*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWER_HOSTCALLS_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWER_HOSTCALLS_H

#include "ir/Values.h"

#include <type_traits>

namespace llvm::omp::target::vgpu {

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

/// Whether callHost has made \p Call.
inline bool isHostCall(const CallInst &Call) {
  return isa<ConstantExpr>(Call.getCalledOperand());
}

/// Emit a call that ends the launch with \p Message and the current line.
CallInst *emitFailure(IRBuilderBase &B, const Twine &Message);

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWER_HOSTCALLS_H
