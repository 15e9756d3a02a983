//===- Addresses.h - What an address belongs to -----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_ADDRESSES_H
#define OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_ADDRESSES_H

#include "MemoryMap.h"
#include "machine/Machine.h"

namespace llvm::omp::target::vgpu {

struct AddressOwner {
  /// The variable or the map's item, or empty.
  std::string Name;
  /// A line for a report, or empty.
  std::string Description;
};

/// Names the addresses of one launch.
class AddressBook {
public:
  AddressBook(const Machine &M, const MemoryMap &Map) : M(M), Map(Map) {}

  AddressOwner find(const char *Address) const;

private:
  const Machine &M;
  const MemoryMap &Map;
};

} // namespace llvm::omp::target::vgpu

#endif // OFFLOAD_PLUGINS_NEXTGEN_VGPU_CHECK_ADDRESSES_H
