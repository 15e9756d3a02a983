//===- Globals.h - An image's variables -------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWER_GLOBALS_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWER_GLOBALS_H

#include "machine/Launch.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Memory.h"

namespace llvm::omp::target::vgpu {

class MemoryMap;

/// The variables of an image, laid out as the GPU has them, outside the code
/// that the host compiles. Shared ones get an offset in each team's memory.
class Globals {
public:
  /// With a \p Map, the variables get margins and are recorded in it.
  explicit Globals(MemoryMap *Map) : Map(Map) {}
  Globals(const Globals &) = delete;
  Globals &operator=(const Globals &) = delete;
  ~Globals();

  /// A function's address in an initializer, known once the code is compiled.
  struct Fixup {
    char *Address;
    std::string Function;
  };

  /// Take all variables out of \p M, and have its code use their addresses.
  Error extractFrom(Module &M);

  /// The memory of the variable \p Name, if the image exports it.
  std::optional<MutableArrayRef<char>> find(StringRef Name) const;

  bool contains(const char *Address) const {
    const auto *Start = static_cast<const char *>(Memory.base());
    return Address >= Start && Address < Start + GlobalSize;
  }

  ArrayRef<Fixup> getFixups() const { return Fixups; }

  /// One for each variable that the module defined, in their order.
  ArrayRef<Variable> getVariables() const { return Variables; }

  /// The size of all shared variables. Dynamic shared memory follows them.
  uint64_t getSharedSize() const { return SharedSize; }

private:
  void place(const GlobalVariable &Variable);
  char *getAddress(const GlobalVariable &Variable) const;
  uint64_t getSharedOffset(const GlobalVariable &Variable) const;
  std::optional<uint64_t> evaluate(const Constant &C, const DataLayout &DL);
  bool write(Constant &C, char *To, const DataLayout &DL);
  void rewriteUses(Function &F);

  MemoryMap *Map;
  std::vector<const char *> Recorded;
  sys::OwningMemoryBlock Memory;
  /// For each variable that the host can look up: its offset in Memory, and its
  /// size.
  StringMap<std::pair<uint64_t, uint64_t>> Exported;
  std::vector<Fixup> Fixups;
  std::vector<Variable> Variables;
  uint64_t GlobalSize = 0;
  uint64_t SharedSize = 0;

  /// Valid only during extractFrom.
  DenseMap<const GlobalVariable *, uint64_t> Offsets;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_LOWER_GLOBALS_H
