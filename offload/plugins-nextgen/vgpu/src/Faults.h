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

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_FAULTS_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_FAULTS_H

#include <csignal>
#include <memory>

namespace llvm::omp::target::vgpu {

/// The host thread that makes one of these has its faults caught meanwhile.
class FaultCatcher {
public:
  FaultCatcher();
  FaultCatcher(const FaultCatcher &) = delete;
  FaultCatcher &operator=(const FaultCatcher &) = delete;
  ~FaultCatcher();

private:
  /// For the handler, since the fault may be that a stack is full.
  std::unique_ptr<char[]> Memory;
  stack_t FormerStack = {};
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_FAULTS_H
