//===- Faults.h - Faults of device code -------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Device code runs as host code, so a wild pointer or a stack overflow raises a
// signal. While a GPU thread runs, that ends its launch with a message. At any
// other time the signal goes to the handler that was there before.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_FAULTS_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_FAULTS_H

#include "llvm/Support/SaveAndRestore.h"

#include <csignal>
#include <memory>

namespace llvm::omp::target::vgpu {

/// Catches the faults of the host thread that constructs it, for as long as it
/// exists.
class FaultCatcher {
public:
  /// Gets the signal and the address that caused it. If it returns, the signal
  /// goes on to the handler that the program had installed.
  using Handler = void (*)(int Signal, const void *Address);

  explicit FaultCatcher(Handler OnFault);
  FaultCatcher(const FaultCatcher &) = delete;
  FaultCatcher &operator=(const FaultCatcher &) = delete;
  ~FaultCatcher();

private:
  SaveAndRestore<Handler> Activation;
  /// The stack on which the signal handler runs. It cannot use the GPU
  /// thread's, since the fault may be that that one is full.
  std::unique_ptr<char[]> Memory;
  stack_t FormerStack = {};
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_MACHINE_FAULTS_H
