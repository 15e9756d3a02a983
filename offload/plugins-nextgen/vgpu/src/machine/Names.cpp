//===- Names.cpp - Symbols as the source spells them ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"

#include <mutex>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

/// After `_Q`, each part is a capital letter for its kind, and a name in lower
/// case: see flang/docs/BijectiveInternalNameUniquing.md.
static std::string demangleFortran(StringRef Rest) {
  if (Rest == "Qmain")
    return "main program";
  SmallVector<StringRef> Parts;
  while (!Rest.empty()) {
    const StringRef Name = Rest.drop_front().take_until(isUpper);
    const bool IsBlock = Rest.front() == 'B';
    if (!Name.empty() && !IsBlock)
      Parts.push_back(Name);
    Rest = Rest.drop_front(1 + Name.size());
  }
  return join(Parts, "::");
}

static std::string demangleAny(StringRef Symbol) {
  static const Regex &Kernel =
      *new Regex("^__omp_offloading_[0-9a-f]+_[0-9a-f]+_(.+)_l([0-9]+)");
  if (SmallVector<StringRef, 3> Parts; Kernel.match(Symbol, &Parts))
    return (demangleAny(Parts[1]) + " (line " + Parts[2] + ")").str();
  for (const StringRef Suffix : {".", "_omp_outlined"})
    if (const size_t Start = Symbol.find(Suffix); Start != 0)
      Symbol = Symbol.take_front(Start);
  return Symbol.consume_front("_Q") ? demangleFortran(Symbol)
                                    : demangle(Symbol);
}

StringRef omp::target::vgpu::getSourceName(StringRef Symbol) {
  static std::mutex Mutex;
  static StringMap<std::string> &Names = *new StringMap<std::string>;
  const std::lock_guard<std::mutex> Lock(Mutex);
  auto [Entry, IsNew] = Names.try_emplace(Symbol);
  if (IsNew)
    Entry->second = demangleAny(Symbol);
  return Entry->second;
}
