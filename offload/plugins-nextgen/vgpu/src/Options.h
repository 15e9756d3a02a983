//===- Options.h - Environment variables ------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_OPTIONS_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_OPTIONS_H

#include "llvm/Support/Error.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace llvm::omp::target::vgpu {

struct Options {
  /// LIBOMPTARGET_VGPU.
  bool Enabled = false;
  /// LIBOMPTARGET_VGPU_PTX.
  bool RunsPTX = false;
  /// LIBOMPTARGET_JIT_OPT_LEVEL, at which the back end makes that PTX.
  unsigned BackEndLevel = 3;
  /// LIBOMPTARGET_VGPU_SMS, or zero.
  unsigned NumProcessors = 0;
  static constexpr unsigned MaxProcessors = 4096;
  /// LIBOMPTARGET_VGPU_SEED. Without one, warps and lanes take turns in order.
  std::optional<uint64_t> Seed;
  /// LIBOMPTARGET_VGPU_STATS, or empty.
  std::string StatisticsFile;
  /// LIBOMPTARGET_VGPU_CHECK.
  bool Check = false;
  /// The path in LIBOMPTARGET_VGPU_SUPPRESSIONS, or empty.
  std::string SuppressionsFile;
  /// Whether a debugger is attached to the process.
  bool IsDebugged = false;
  /// LIBOMPTARGET_VGPU_DEVICES.
  unsigned NumDevices = 1;
  static constexpr unsigned MaxDevices = 16;
  /// LIBOMPTARGET_VGPU_MEMORY: the bytes that each device has.
  std::optional<uint64_t> MemorySize;
  /// HSA_XNACK and OMPX_APU_MAPS, with which an AMD GPU maps without copying.
  bool ZeroCopy = false;
  /// LIBOMPTARGET_JIT_REPLACEMENT_MODULE, or empty.
  std::string ReplacementModule;
  /// LIBOMPTARGET_JIT_PRE_OPT_IR_MODULE and its POST twin, where they are set.
  std::vector<std::string> ModuleCopies;

  /// Read the other variables only if LIBOMPTARGET_VGPU is on.
  static Expected<Options> fromEnvironment();
  /// Read them whatever it says.
  static Expected<Options> forEnabledDevice();
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_OPTIONS_H
