//===- Options.h - Compiler and linker options ------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_OPENCL_LAYER_OPTIONS_H
#define OFFLOAD_OPENCL_LAYER_OPTIONS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace llvm::opencl {

inline constexpr StringLiteral NoOptimization = "-cl-opt-disable";
inline constexpr StringLiteral UniformGroups = "-cl-uniform-work-group-size";
inline constexpr StringLiteral RoundedDivision =
    "-cl-fp32-correctly-rounded-divide-sqrt";

/// The options of clCompileProgram and clBuildProgram. Only known ones reach
/// Clang, each as one argument.
struct CompileOptions {
  /// As in DeviceProfile, or zero for the default.
  unsigned LanguageVersion = 0;
  std::vector<std::string> ForClang;
  std::vector<std::string> ForDriver;

  /// \p DriverTakes is asked about what looks like a vendor's option.
  static Expected<CompileOptions>
  parse(StringRef Text, function_ref<bool(const std::string &)> DriverTakes);
};

struct LinkOptions {
  bool CreateLibrary = false;
  bool EnableLinkOptions = false;
  std::vector<std::string> ForDriver;

  static Expected<LinkOptions> parse(StringRef Text);
};

/// Whether \p Option lets the driver assume or change something. A program may
/// have it only if all of its code does.
bool isRelaxation(StringRef Option);

} // namespace llvm::opencl

#endif // OFFLOAD_OPENCL_LAYER_OPTIONS_H
